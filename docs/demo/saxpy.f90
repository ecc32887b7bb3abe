! y = a*x + y on the device. The host's x is overwritten before the kernel runs,
! so the sum is right only if the kernel used the device's copy.
program saxpy
  implicit none
  integer, parameter :: n = 1000
  real :: x(n), y(n), a
  integer :: i

  a = 2
  x = [(i, i = 1, n)]
  y = 1

  !$omp target data map(to: x)
  x = 0
  !$omp target teams distribute parallel do map(tofrom: y)
  do i = 1, n
    y(i) = a * x(i) + y(i)
  end do
  !$omp end target data

  print '(a, i0)', 'sum(y) = ', nint(sum(y))
  if (nint(sum(y)) /= n * (n + 2)) error stop 'wrong sum'
end program

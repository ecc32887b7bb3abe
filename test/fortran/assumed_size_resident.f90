! Legacy assumed-size dummies mapped by explicit sections: one is copied in, the other is found inside resident data.
program assumed_size_resident
  implicit none
  real(8) :: x(10), y(10)
  x = 2; y = 1
  !$omp target data map(tofrom: y)
  call axpy(6, x(3), y(3))
  if (any(y /= 1)) error stop 1
  !$omp end target data
  if (any(y /= [1, 1, 3, 3, 3, 3, 3, 3, 1, 1])) error stop 2
  if (any(x /= 2)) error stop 3
  print '(a)', 'PASS'
contains
  subroutine axpy(n, x, y)
    integer, intent(in) :: n
    real(8) :: x(*), y(*)
    integer :: i
    !$omp target map(to: x(1:n)) map(tofrom: y(1:n))
    do i = 1, n
      y(i) = y(i) + x(i)
      x(i) = 0
    end do
    !$omp end target
  end subroutine
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

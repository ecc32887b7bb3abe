! A routine that is also compiled for the device launches kernels, recursively, on automatic arrays.
module tree_sum
  implicit none
contains
  recursive integer function total(n) result(r)
    !$omp declare target
    integer, intent(in) :: n
    integer :: w(n), i
    r = 0
    if (n == 0) return
    w = n
    !$omp target teams distribute parallel do reduction(+: r)
    do i = 1, n
      r = r + w(i)
    end do
    r = r + total(n - 1)
  end function
end module
program recursive_launch
  use tree_sum
  if (total(4) /= 30) error stop 1
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

! Checks that a kernel loop and its callee may hold STOP and ERROR STOP guards that never fire.
module guarded
  implicit none
contains
  real function safe_root(x)
    !$omp declare target
    real, intent(in) :: x
    if (x < 0) error stop 'negative depth'
    safe_root = sqrt(x)
  end function
end module
program kernel_stop
  use guarded
  implicit none
  real :: depth(40)
  integer :: c
  depth = [(real(c*c), c = 1, 40)]
  !$omp target teams distribute parallel do map(tofrom: depth)
  do c = 1, 40
    if (depth(c) > 1e6) stop 1
    depth(c) = safe_root(depth(c))
  end do
  if (any(depth /= [(real(c), c = 1, 40)])) stop 1
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

! A declare target link array is reached both from the target region and from a device routine it calls.
module dtl_mod
  implicit none
  integer :: coef(4) = 0
  !$omp declare target link(coef)
contains
  integer function weight(k)
    !$omp declare target
    integer, intent(in) :: k
    weight = coef(k)
  end function
end module
program declare_target_link
  use dtl_mod
  implicit none
  integer :: direct, called
  coef = [3, 5, 7, 9]
  !$omp target map(to: coef) map(from: direct, called)
  direct = coef(2)
  coef(3) = 70
  called = weight(3) + weight(4)
  !$omp end target
  if (direct /= 5) error stop 1
  if (called /= 79) error stop 2
  if (coef(3) /= 7) error stop 3
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

! declare target module scalar, table and function: the device copies change only through target update.
module dte_mod
  implicit none
  integer :: gain = 2
  integer :: table(0:3) = [1, 2, 3, 4]
  !$omp declare target enter(gain, table)
contains
  integer function lookup(k)
    !$omp declare target
    integer, intent(in) :: k
    lookup = gain*table(k)
  end function
end module
program declare_target_enter
  use dte_mod
  implicit none
  integer :: r(0:3), k
  gain = 10; table = [5, 6, 7, 8]
  !$omp target update to(table(2:3))
  !$omp target map(from: r)
  do k = 0, 3
    r(k) = lookup(k)
  end do
  table(0) = 99
  !$omp end target
  if (any(r /= [2, 4, 14, 16])) error stop 1
  if (table(0) /= 5) error stop 2
  !$omp target update from(table(0:0), gain)
  if (any(table /= [99, 6, 7, 8]) .or. gain /= 2) error stop 3
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

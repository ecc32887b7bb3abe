! Under unified shared memory the device works on the host's own variables, declare target ones too.
module unified_data
  implicit none
  !$omp requires unified_shared_memory
  integer :: gain = 1, table(3) = 0
  !$omp declare target enter(gain)
  !$omp declare target link(table)
contains
  integer function scaled(k)
    !$omp declare target
    integer :: k
    scaled = gain*table(k)
  end function
end module
program unified_memory
  use unified_data
  implicit none
  integer :: r, own(2)
  gain = 6; table = 7; own = 1
  !$omp target map(to: r) map(close, to: own)
  r = scaled(2)
  gain = 0; own(1) = 9
  !$omp end target
  if (r /= 42 .or. gain /= 0) error stop 1
  if (own(1) /= 1) error stop 2
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

! omp_is_initial_device is false in a kernel and in the routines it calls, and true in the host fallback.
module queries
  use omp_lib
contains
  logical function on_host()
    !$omp declare target
    on_host = omp_is_initial_device()
  end function
end module
program device_queries
  use queries
  implicit none
  logical :: direct, called
  integer :: round
  do round = 1, 2
    !$omp target map(from: direct, called) if(round == 1)
    direct = omp_is_initial_device()
    called = on_host()
    !$omp end target
    if (direct .neqv. round == 2) error stop 1
    if (called .neqv. round == 2) error stop 2
  end do
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

! The threads of a teams loop that has a call do not share the index of a loop within it.
! Its addresses show that, whoever would win the race.
program repair_loop_indices_threads
  use omp_lib
  implicit none
  integer :: threads(64), row, k
  integer(8) :: places(64)
  !$omp target teams loop num_teams(1) thread_limit(2)
  do row = 1, 64
    do k = 1, 2
      call note(k, places(row), threads(row))
    end do
  end do
  if (any((threads /= threads(1)) .and. (places == places(1)))) error stop 1
  print '(a)', 'PASS'
contains
  subroutine note(k, place, thread)
    !$omp declare target
    integer :: k, thread
    integer(8) :: place
    place = loc(k)
    thread = omp_get_thread_num()
  end subroutine
end program

! RUN: %runs-on-cpu

! Checks a min reduction on a loop construct that is nested in a separate target teams, with a private temporary.
program teams_loop_min
  implicit none
  real(8) :: speed(0:9,0:19), step, best
  integer :: p, q
  speed = 4
  speed(7,13) = 0.25d0
  step = 50
  !$omp target teams map(to: speed) map(tofrom: step)
  !$omp loop reduction(min: step) private(best, p)
  do q = 0, 19
    best = huge(best)
    do p = 0, 9
      best = min(best, speed(p,q))
    end do
    step = min(step, best)
  end do
  !$omp end target teams
  if (step /= 0.25d0) stop 1
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

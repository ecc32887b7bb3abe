! Checks that a statement beside distribute parallel do in a one-team region runs exactly once.
program teams_counted_statement
  implicit none
  integer :: ring(0:24), p
  ring = 0
  !$omp target teams num_teams(1) map(tofrom: ring)
  ring(0) = ring(0) + 1
  !$omp distribute parallel do
  do p = 1, 24
    ring(p) = 3*p
  end do
  !$omp end target teams
  if (any(ring /= [1, (3*p, p = 1, 24)])) stop 1
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

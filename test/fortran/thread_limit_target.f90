! thread_limit bounds the team size, both on a bare target construct and on target teams with run-time values.
program thread_limit_target
  use omp_lib
  implicit none
  integer :: lim, nthreads, nteams
  lim = 2
  !$omp target teams num_teams(lim) thread_limit(lim - 1) map(from: nthreads, nteams)
  !$omp parallel num_threads(4)
  if (omp_get_team_num() == 0 .and. omp_get_thread_num() == 0) then
    nthreads = omp_get_num_threads(); nteams = omp_get_num_teams()
  end if
  !$omp end parallel
  !$omp end target teams
  if (nthreads /= 1 .or. nteams /= 2) error stop 1
  !$omp target thread_limit(lim) map(from: nthreads)
  !$omp parallel num_threads(4)
  if (omp_get_thread_num() == 0) nthreads = omp_get_num_threads()
  !$omp end parallel
  !$omp end target
  if (nthreads < 1 .or. nthreads > 2) error stop 2
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

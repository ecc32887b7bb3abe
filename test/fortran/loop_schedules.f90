! Every schedule of a combined loop runs each iteration once, with any number of teams, threads and iterations.
program loop_schedules
  use omp_lib
  implicit none
  integer :: hits(50), owner(50), teams, n, nt, i, round
  integer(8) :: j
  logical :: threaded
  do round = 0, 23
    nt = 1 + mod(round, 3)
    threaded = mod(round/3, 2) == 0
    n = merge(50, merge(0, merge(1, 17, round/6 == 2), round/6 == 1), round/6 == 0)
    hits = 0
    !$omp target teams distribute parallel do num_teams(nt) num_threads(3) if(parallel: threaded)
    do j = 1, n
      !$omp atomic
      hits(j) = hits(j) + 1
    end do
    call expect(1)
    !$omp target teams distribute parallel do num_teams(nt) num_threads(3) if(parallel: threaded) schedule(dynamic, 3)
    do i = n, 1, -1
      !$omp atomic
      hits(i) = hits(i) + 1
    end do
    call expect(2)
    !$omp target teams distribute parallel do num_teams(nt) num_threads(3) if(parallel: threaded) schedule(static, 3)
    do i = 1, n
      !$omp atomic
      hits(i) = hits(i) + 1
    end do
    call expect(3)
    !$omp target teams distribute parallel do num_teams(nt) num_threads(3) if(parallel: threaded) dist_schedule(static)
    do i = 1, n
      !$omp atomic
      hits(i) = hits(i) + 1
    end do
    call expect(4)
    !$omp target teams distribute parallel do num_teams(nt) num_threads(3) if(parallel: threaded) &
    !$omp& dist_schedule(static, 7) schedule(static, 2)
    do j = 1, n
      !$omp atomic
      hits(j) = hits(j) + 1
    end do
    call expect(5)
    !$omp target teams distribute parallel do num_teams(nt) num_threads(3) dist_schedule(static, 4) schedule(guided)
    do i = 1, n
      !$omp atomic
      hits(i) = hits(i) + 1
    end do
    call expect(6)
    !$omp target teams distribute parallel do simd num_teams(nt) num_threads(3) dist_schedule(static) schedule(static, 4)
    do i = 1, n
      hits(i) = hits(i) + 1
    end do
    call expect(7)
    !$omp target teams distribute num_teams(nt) dist_schedule(static)
    do i = 1, n
      !$omp atomic
      hits(i) = hits(i) + 1
    end do
    call expect(8)
    !$omp target teams distribute num_teams(nt)
    do i = 1, n
      !$omp atomic
      hits(i) = hits(i) + 1
    end do
    call expect(9)
    !$omp target teams distribute num_teams(nt) dist_schedule(static, 3)
    do i = 1, n
      !$omp atomic
      hits(i) = hits(i) + 1
    end do
    call expect(10)
  end do
  !$omp target teams distribute parallel do num_teams(2) dist_schedule(static, 4) map(from: teams, owner)
  do i = 1, 50
    owner(i) = omp_get_team_num()
    if (i == 1) teams = omp_get_num_teams()
  end do
  if (any(owner /= [(mod((i - 1)/4, teams), i = 1, 50)])) error stop 99
  print '(a)', 'PASS'
contains
  subroutine expect(times)
    integer :: times
    if (any(hits(:n) /= times) .or. any(hits(n+1:) /= 0)) then
      print *, 'loop', times, 'round', round, hits
      error stop 1
    end if
  end subroutine
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

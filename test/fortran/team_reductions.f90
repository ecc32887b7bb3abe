! Each team reduces into a copy of its own, whatever its region holds, also within a host parallel region.
program team_reductions
  use omp_lib
  implicit none
  integer :: total, teams, bins(3), sums(4), i, k, round
  real(8), allocatable :: peaks(:)
  do round = 1, 2
    total = 5
    !$omp target teams num_teams(2) reduction(+: total) map(from: teams) if(target: round == 1)
    if (omp_get_team_num() == 0) teams = omp_get_num_teams()
    do k = 1, 2000000
      call add_one(total)
    end do
    !$omp end target teams
    if (total /= 5 + 2000000*teams) error stop 1
    bins = 1; peaks = [0d0, 1d6]
    !$omp target teams distribute parallel do num_teams(2) reduction(+: bins) reduction(max: peaks) if(target: round == 1)
    do i = 1, 300
      bins(1 + mod(i, 3)) = bins(1 + mod(i, 3)) + 1
      peaks(1) = max(peaks(1), dble(i))
    end do
    if (any(bins /= 101) .or. any(peaks /= [300d0, 1d6])) error stop 2
  end do
  !$omp parallel do num_threads(3) private(total, i)
  do k = 1, 4
    total = 0
    !$omp target teams distribute num_teams(2) reduction(+: total)
    do i = 1, 10*k
      total = total + i
    end do
    !$omp target teams distribute parallel do num_teams(2) reduction(+: total)
    do i = 1, k
      total = total + 1000
    end do
    sums(k) = total
  end do
  if (any(sums /= [1055, 2210, 3465, 4820])) error stop 3
  print '(a)', 'PASS'
contains
  subroutine add_one(n)
    !$omp declare target
    integer, volatile :: n
    n = n + 1
  end subroutine
end program

! RUN: %runs-on-cpu
! Flang has no reduction of an allocatable for GPUs.

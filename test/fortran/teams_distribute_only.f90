! target teams distribute without parallel do: dist_schedule(static,2) deals chunks to the teams round-robin.
program teams_distribute_only
  use omp_lib
  implicit none
  integer :: owner(8), nt(8), src(8), i
  src = 1
  !$omp target teams distribute num_teams(2) dist_schedule(static, 2) map(from: owner, nt) map(to: src)
  do i = 1, 8
    owner(i) = src(i)*omp_get_team_num()
    nt(i) = omp_get_num_teams()
    src(i) = 0
  end do
  if (any(nt /= nt(1)) .or. nt(1) < 1 .or. nt(1) > 2) error stop 1
  if (any(owner /= [(mod((i - 1)/2, nt(1)), i = 1, 8)])) error stop 2
  if (any(src /= 1)) error stop 3
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

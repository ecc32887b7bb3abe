! A reduction on teams distribute, with no parallel inside, ends: on the device and in the host fallback.
program teams_reduction
  implicit none
  integer :: a(100), total, i, round
  a = [(i, i = 1, 100)]
  do round = 1, 2
    total = 0
    !$omp target teams distribute num_teams(2) reduction(+: total) map(tofrom: total) if(round == 1)
    do i = 1, 100
      total = total + a(i)
    end do
    if (total /= 5050) error stop 1
  end do
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

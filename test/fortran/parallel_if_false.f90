! A combined loop whose parallel part is switched off at run time still runs every iteration once.
program parallel_if_false
  implicit none
  integer :: hits(64), i, round
  hits = 0
  do round = 1, 2
    !$omp target teams distribute parallel do num_teams(2) num_threads(4) if(parallel: round == 1) map(tofrom: hits)
    do i = 1, 64
      hits(i) = hits(i) + 1
    end do
  end do
  if (any(hits /= 2)) error stop 1
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

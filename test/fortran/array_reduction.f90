! Histogram by whole-array reduction on a combined target construct; initial bin contents count exactly once.
program array_reduction
  implicit none
  integer :: bins(4), key(400), i
  key = [(mod(i, 4) + 1, i = 1, 400)]
  bins = [1, 2, 3, 4]
  !$omp target teams distribute parallel do num_teams(2) reduction(+: bins) map(to: key)
  do i = 1, 400
    bins(key(i)) = bins(key(i)) + 1
    key(i) = 0
  end do
  if (any(bins /= [101, 102, 103, 104])) error stop 1
  if (any(key == 0)) error stop 2
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

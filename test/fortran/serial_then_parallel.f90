! A team's first thread computes a local value that the threads of its inner loops then share.
program serial_then_parallel
  implicit none
  integer :: grid(70, 5), total(5), row, i, base, s
  !$omp target teams distribute private(base, s) map(from: grid, total)
  do row = 1, 5
    base = 100*row
    s = 0
    !$omp parallel do reduction(+: s)
    do i = 1, 70
      grid(i, row) = base + i
      s = s + i*row
    end do
    total(row) = s + grid(70, row)
  end do
  do row = 1, 5
    if (any(grid(:, row) /= [(100*row + i, i = 1, 70)])) error stop 1
    if (total(row) /= 2485*row + 100*row + 70) error stop 2
  end do
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

! Checks that variables declared in a BLOCK inside a kernel belong to each team or thread that runs it.
program block_locals
  implicit none
  integer :: tally(8), cell(2000), t, p
  tally = 0
  !$omp target teams distribute num_teams(2) map(tofrom: tally)
  do t = 1, 8
    block
      integer :: acc
      acc = t
      !$omp parallel do reduction(+: acc)
      do p = 1, 1000
        acc = acc + t
      end do
      tally(t) = acc
    end block
  end do
  if (any(tally /= [(1001*t, t = 1, 8)])) stop 1
  !$omp target teams distribute parallel do map(from: cell)
  do t = 1, 2000
    block
      integer :: pad(200), j
      do j = 1, 200
        pad(j) = t
      end do
      cell(t) = sum(pad)
    end block
  end do
  if (any(cell /= [(200*t, t = 1, 2000)])) stop 1
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

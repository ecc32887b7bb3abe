! The index of a plain loop is private to each team, and to each thread of a teams loop.
! No race has to be lost to see it: the original, which defaultmap brings back, keeps its value.
program repair_loop_indices
  implicit none
  integer :: cells(8), row, j, k, early, step, kept
  integer(8) :: wide
  cells = 0; j = -1; k = -1; early = -1; step = -1; wide = -1; kept = 3
  !$omp target teams num_teams(4) defaultmap(tofrom: scalar)
  do step = 1, 2
    !$omp distribute
    do row = 1, 8
      do j = 1, 3
        do wide = 1, 5
          cells(row) = cells(row) + 1
        end do
      end do
      do early = 1, 100
        if (early == row) exit
      end do
      cells(row) = cells(row) + early
    end do
  end do
  !$omp end target teams
  if (any(cells /= [(30 + 2*row, row = 1, 8)])) error stop 1
  if (step /= -1 .or. j /= -1 .or. wide /= -1 .or. early /= -1) error stop 2

  cells = 0
  !$omp target teams loop defaultmap(tofrom: scalar)
  do row = 1, 8
    do k = 1, 500
      call count_one(cells(row), k)
    end do
  end do
  if (any(cells /= 500) .or. k /= -1) error stop 3

  !$omp target teams num_teams(1) shared(kept) map(tofrom: kept)
  cells(1) = kept
  do kept = 1, 6
    cells(2) = kept
  end do
  !$omp end target teams
  if (cells(1) /= 3 .or. cells(2) /= 6 .or. kept /= 7) error stop 4
  print '(a)', 'PASS'
contains
  subroutine count_one(n, k)
    !$omp declare target
    integer :: n, k
    if (k == n + 1) n = n + 1
  end subroutine
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

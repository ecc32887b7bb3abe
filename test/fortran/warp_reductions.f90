! Reductions of values and of arrays, in teams that end within a warp.
! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
module sums
  implicit none
  integer, parameter :: n = 300, whole = n*(n + 1)/2
contains
  ! Some lanes reach the shuffles long after others: they poll, allocate or wait for a lock.
  subroutine latecomers(m)
    integer :: m, i, k, top, seen, total, bins(m)
    top = 0; seen = 0; total = 0; bins = 0
    !$omp target parallel do map(top, seen) reduction(+: total, bins)
    do i = 1, 100
      do k = 1, mod(i, 7)*3
        !$omp atomic
        top = max(top, k)
      end do
      if (mod(i, 9) == 0) then
        !$omp critical
        seen = seen + 1
        !$omp end critical
      end if
      bins = bins(m:1:-1) + i
      total = total + i
    end do
    if (top /= 18 .or. seen /= 11 .or. total /= 5050 .or. any(bins /= 5050)) error stop 'latecomers'
  end subroutine

  subroutine values(threads, is_parallel)
    integer, value :: threads
    logical, value :: is_parallel
    real(8) :: highest
    real :: product
    complex(8) :: total
    complex :: turn
    integer(2) :: short
    logical :: all_below, any_is
    integer :: i
    highest = -1
    product = 3
    total = (1, 1)
    turn = 1
    short = 0
    all_below = .true.
    any_is = .false.
    !$omp target teams distribute parallel do num_teams(3) num_threads(threads) &
    !$omp if(parallel: is_parallel) reduction(max: highest) reduction(*: product, turn) &
    !$omp reduction(+: total, short) reduction(.and.: all_below) reduction(.or.: any_is)
    do i = 1, n
      highest = max(highest, real(mod(7*i, 101), 8))
      if (mod(i, 50) == 0) product = product*2
      if (i <= 5) turn = turn*(0, 1)
      total = total + cmplx(i, -2*i, 8)
      short = short + 2_2
      all_below = all_below .and. i < n
      any_is = any_is .or. i == 77
    end do
    if (highest /= 100 .or. product /= 192 .or. turn /= (0, 1)) error stop 1
    if (total /= cmplx(1 + whole, 1 - 2*whole, 8) .or. short /= 2*n) error stop 2
    if (all_below .or. .not. any_is) error stop 3
  end subroutine

  subroutine arrays(threads, strided)
    integer, value :: threads
    integer :: strided(:, :), table(2, 3), bins(50), i
    complex :: waves(2)
    logical :: hit(3)
    real(8), allocatable :: lowest(:)
    table = 1
    bins = 0
    waves = 0
    hit = .false.
    allocate (lowest(0:4), source=1d9)
    !$omp target teams distribute parallel do thread_limit(threads) &
    !$omp reduction(+: table, bins, waves, strided) reduction(.or.: hit) reduction(min: lowest)
    do i = 1, n
      table(mod(i, 2) + 1, mod(i, 3) + 1) = table(mod(i, 2) + 1, mod(i, 3) + 1) + 1
      bins(mod(i, 50) + 1) = bins(mod(i, 50) + 1) + 1
      waves(2) = waves(2) + cmplx(1, i)
      strided(2, 2) = strided(2, 2) + i
      hit(2) = hit(2) .or. i == n
      lowest(mod(i, 5)) = min(lowest(mod(i, 5)), real(i, 8))
    end do
    if (any(table /= 51) .or. any(bins /= 6) .or. any(waves /= [(0, 0), cmplx(n, whole)])) error stop 4
    if (any(hit .neqv. [.false., .true., .false.]) .or. any(lowest /= [5, 1, 2, 3, 4])) error stop 5
  end subroutine

  ! The teams have copies of their own here, and the innermost regions have one thread.
  subroutine levels(threads)
    integer, value :: threads
    integer :: totals(3), inner(2), count, i, j, k
    totals = 0
    !$omp target teams distribute num_teams(2) reduction(+: totals)
    do k = 1, 3
      totals(3) = totals(3) + 1
      !$omp parallel do num_threads(threads) reduction(+: totals) private(inner, count)
      do j = 1, 40
        inner = 0
        count = 0
        !$omp parallel do reduction(+: inner, count)
        do i = 1, 3
          inner(2) = inner(2) + i
          count = count + 1
        end do
        totals(1) = totals(1) + inner(2)
        totals(2) = totals(2) + count
      end do
    end do
    if (any(totals /= [720, 360, 3])) error stop 6
  end subroutine
end module

program warp_reductions
  use sums
  implicit none
  integer, parameter :: counts(*) = [1, 5, 33, 70]
  integer :: grid(4, 4), t
  grid = 0
  do t = 1, size(counts)
    call values(counts(t), .true.)
    call arrays(counts(t), grid(1:3:2, 2:4:2))
    call levels(counts(t))
  end do
  call values(64, .false.)
  call latecomers(5)
  if (grid(3, 4) /= 4*whole .or. sum(grid) /= 4*whole) error stop 7
  print '(a)', 'PASS'
end program

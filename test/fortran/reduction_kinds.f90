! Reductions of every operator and of several types, over awkward numbers of teams and threads.
program reduction_kinds
  implicit none
  integer, parameter :: n = 777, shapes(2, 4) = reshape([1, 1, 3, 5, 2, 33, 7, 100], [2, 4])
  integer :: round, teams, threads, i, j, total, top, bits, rows(3), plain
  integer(8) :: product
  integer(2) :: short
  real :: low
  real(8) :: area
  complex(8) :: z
  logical :: all_true, any_true
  do round = 1, size(shapes, 2)
    teams = shapes(1, round); threads = shapes(2, round)
    total = 1; top = -5; bits = 0; product = 3; short = 0; low = 1e9; area = 0.5d0; z = (1, 1)
    all_true = .true.; any_true = .false.
    !$omp target teams distribute parallel do simd num_teams(teams) thread_limit(threads) &
    !$omp& reduction(+: total, short, area, z) reduction(max: top) reduction(min: low) reduction(ieor: bits) &
    !$omp& reduction(*: product) reduction(.and.: all_true) reduction(.or.: any_true)
    do i = 1, n
      total = total + i
      short = short + 1_2
      area = area + 0.25d0*i
      z = z + cmplx(i, -1, 8)
      top = max(top, mod(7*i, 500))
      low = min(low, real(abs(i - 300) + 2))
      bits = ieor(bits, i)
      if (mod(i, 100) == 0) product = product*2
      all_true = all_true .and. i /= 400
      any_true = any_true .or. i == n
    end do
    if (total /= 1 + n*(n + 1)/2 .or. short /= n .or. area /= 0.5d0 + n*(n + 1)/8d0) error stop 1
    if (z /= cmplx(1 + n*(n + 1)/2, 1 - n, 8) .or. top /= 499 .or. low /= 2 .or. bits /= 1) error stop 2
    if (product /= 384 .or. all_true .or. .not. any_true) error stop 3

    call histogram

    ! Each team reduces several times, also within a nested region.
    !$omp target teams distribute num_teams(teams) thread_limit(threads) private(plain) map(from: rows)
    do j = 1, 3
      plain = j
      !$omp parallel reduction(+: plain)
      !$omp do
      do i = 1, 50
        block
          integer :: inner, k
          inner = 0
          !$omp parallel do reduction(+: inner)
          do k = 1, i
            inner = inner + j
          end do
          plain = plain + inner
        end block
      end do
      !$omp end parallel
      !$omp parallel sections reduction(+: plain)
      !$omp section
      plain = plain + 10000
      !$omp section
      plain = plain + 20000
      !$omp end parallel sections
      rows(j) = plain
    end do
    if (any(rows /= [(30000 + 1276*j, j = 1, 3)])) error stop 5
  end do
  print '(a)', 'PASS'
contains
  subroutine histogram
    integer, parameter :: width = 5
    integer :: counts(width), k
    counts = 1
    !$omp target teams distribute parallel do num_teams(teams) thread_limit(threads) reduction(+: counts)
    do k = 1, 20*width
      counts(1 + mod(k, width)) = counts(1 + mod(k, width)) + 1
    end do
    !$omp target parallel do num_threads(threads) reduction(+: counts)
    do k = 1, 5*width
      counts(1 + mod(k, width)) = counts(1 + mod(k, width)) + 1
    end do
    if (any(counts /= 26)) error stop 4
  end subroutine
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

! Worksharing loops, barriers and the constructs for one thread, in teams of many sizes and in both modes.
module sharing
  use omp_lib
  implicit none
  integer, parameter :: n = 101
contains
  ! Orphaned: it binds to whichever parallel region calls it.
  subroutine shares(a, b, counts)
    !$omp declare target
    integer :: a(n), b(n), counts(8), i
    !$omp do
    do i = 1, n
      a(i) = i
    end do
    ! Each iteration reads what another thread wrote, after the loop's barrier.
    !$omp do schedule(static, 3)
    do i = 1, n
      b(i) = a(n + 1 - i)
    end do
    !$omp do schedule(dynamic, 4)
    do i = n, 1, -2
      a(i) = b(n + 1 - i) + 1000
    end do
    !$omp end do nowait
    !$omp barrier
    !$omp single
    counts(1) = counts(1) + 1
    !$omp end single
    if (counts(1) /= 1) counts(8) = 1
    !$omp masked
    counts(2) = counts(2) + 1
    counts(3) = omp_get_num_threads()
    !$omp end masked
    !$omp critical (tally)
    counts(4) = counts(4) + 1
    !$omp end critical (tally)
    !$omp sections
    !$omp section
    counts(5) = counts(5) + 1
    !$omp section
    counts(6) = counts(6) + 1
    !$omp end sections
    !$omp do ordered schedule(static, 1)
    do i = 1, 9
      !$omp ordered
      counts(7) = 10*counts(7) + i
      !$omp end ordered
    end do
  end subroutine
end module

program worksharing
  use sharing
  implicit none
  integer :: a(n), b(n), counts(8), threads, round, i, j, k, last, grid(7, 5), owners(n, 2), bad
  integer, parameter :: sizes(5) = [1, 2, 5, 33, 70]
  integer(1) :: tiny
  do round = 1, size(sizes)
    threads = sizes(round)
    counts = 0
    !$omp target parallel num_threads(threads)
    call shares(a, b, counts)
    !$omp end target parallel
    call expect
    counts = 0
    !$omp target thread_limit(70)
    a(1) = -1
    !$omp parallel num_threads(threads)
    call shares(a, b, counts)
    !$omp end parallel
    !$omp end target
    call expect
  end do
  threads = 1
  counts = 0
  !$omp target
  call shares(a, b, counts)
  !$omp end target
  call expect

  ! A variable that the target captures by copy is still one variable to the threads.
  k = 1; bad = 0; j = 5
  !$omp target map(tofrom: bad) map(from: a, last, grid, owners)
  !$omp parallel num_threads(6)
  !$omp single
  k = k + 41
  !$omp end single
  if (k /= 42) bad = 1
  !$omp do linear(j: 3)
  do i = 1, n
    a(i) = j
    j = j + 3
  end do
  !$omp do collapse(2) lastprivate(last)
  do k = 1, 5
    do i = 7, 1, -1
      grid(i, k) = 10*i + k
      last = grid(i, k)
    end do
  end do
  !$omp do schedule(static, 4)
  do i = 1, n
    owners(i, 1) = omp_get_thread_num() - mod((i - 1)/4, omp_get_num_threads())
  end do
  !$omp do schedule(static)
  do i = 1, n
    owners(i, 2) = omp_get_thread_num()
  end do
  if (j /= 5 + 3*n) bad = 2
  !$omp end parallel
  !$omp end target
  if (bad /= 0) error stop 10
  if (any(a /= [(2 + 3*i, i = 1, n)])) error stop 11
  if (last /= 15 .or. any(grid /= reshape([((10*i + k, i = 1, 7), k = 1, 5)], [7, 5]))) error stop 12
  if (any(owners(:, 1) /= 0) .or. any(owners(2:, 2) < owners(:n - 1, 2))) error stop 13

  j = 3
  !$omp target map(tofrom: j) map(from: a)
  !$omp parallel do simd linear(j: 2)
  do i = 1, n
    a(i) = j
    j = j + 2
  end do
  !$omp end target
  if (j /= 3 + 2*n .or. any(a /= [(1 + 2*i, i = 1, n)])) error stop 15

  ! This loop has more iterations than its own type can count.
  k = 0
  !$omp target teams distribute parallel do reduction(+: k)
  do tiny = -100_1, 100_1
    k = k + 1
  end do
  if (k /= 201) error stop 14
  print '(a)', 'PASS'
contains
  subroutine expect
    if (any(b /= [(n + 1 - i, i = 1, n)])) error stop 1
    if (any(a /= [(i + 1000*mod(i, 2), i = 1, n)])) error stop 2
    if (counts(3) < 1 .or. counts(3) > threads) error stop 3
    if (any(counts /= [1, 1, counts(3), counts(3), 1, 1, 123456789, 0])) error stop 4
  end subroutine
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

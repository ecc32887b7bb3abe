! Atomic updates and captures in a kernel, of integers, reals and complex numbers.
program atomics
  implicit none
  integer, parameter :: n = 300
  integer :: ticket, mine, seen(n), top, i
  real(8) :: total
  complex(4) :: narrow
  complex(8) :: wide, before, sums(n)
  ticket = 0; seen = 0; top = 0; total = 0; narrow = 0; wide = 0
  !$omp target teams distribute parallel do private(mine, before) map(tofrom: ticket, top, total, narrow, wide)
  do i = 1, n
    !$omp atomic capture
    ticket = ticket + 1
    mine = ticket
    !$omp end atomic
    seen(mine) = seen(mine) + 1
    !$omp atomic
    top = max(top, i)
    !$omp atomic
    total = total + 0.5d0
    !$omp atomic
    narrow = narrow + (1, 2)
    !$omp atomic capture
    before = wide
    wide = wide + (1d0, 2d0)
    !$omp end atomic
    sums(i) = before
  end do
  if (any(seen /= 1) .or. top /= n .or. total /= n/2) error stop 1
  if (narrow /= cmplx(n, 2*n) .or. wide /= cmplx(n, 2*n)) error stop 2
  if (sum(sums) /= (1, 2)*(n*(n - 1)/2)) error stop 3
  !$omp target map(tofrom: wide) map(from: before)
  !$omp atomic write
  wide = (5d0, 6d0)
  !$omp atomic read
  before = wide
  !$omp end target
  if (before /= (5, 6)) error stop 4
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

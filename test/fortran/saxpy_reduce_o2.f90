! saxpy on assumed-shape dummies plus sum/min/logical reductions over two teams; map(to:) input is clobbered on the device only.
program saxpy_reduce_o2
  implicit none
  integer, parameter :: n = 1000
  real :: x(n), y(n), lo
  real(8) :: total
  logical :: positive
  integer :: k
  x = [(real(k), k = 1, n)]; y = 1
  call kernel(2.0, x, y, total, lo, positive)
  if (any(y /= [(2.0*k + 1, k = 1, n)])) error stop 1
  if (total /= 5d0 + n*(n + 1) + n) error stop 2
  if (lo /= 3 .or. .not. positive) error stop 3
  if (any(x /= [(real(k), k = 1, n)])) error stop 4
  print '(a)', 'PASS'
contains
  subroutine kernel(a, x, y, total, lo, positive)
    real, value :: a
    real :: x(:), y(:), lo
    real(8) :: total
    logical :: positive
    integer :: i
    total = 5; lo = huge(lo); positive = .true.
    !$omp target teams distribute parallel do num_teams(2) map(to: x) map(tofrom: y) &
    !$omp& reduction(+: total) reduction(min: lo) reduction(.and.: positive)
    do i = 1, size(x)
      y(i) = a*x(i) + y(i)
      x(i) = -1
      total = total + y(i)
      lo = min(lo, y(i))
      positive = positive .and. y(i) > 0
    end do
  end subroutine
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

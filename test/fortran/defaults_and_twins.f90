! defaultmap, one variable in two clauses, and two dummies that are the same array.
program defaults_and_twins
  implicit none
  integer :: a(6), k
  real(10) :: e(3)
  logical(1) :: f
  integer, allocatable :: b(:)
  a = 1; k = 2; e = 1; f = .false.
  !$omp target defaultmap(tofrom: scalar) map(to: a) map(from: a) map(e(2:3))
  k = k + a(1); a(2) = 5; e(3) = 7; f = .true.
  !$omp end target
  if (k /= 3 .or. a(2) /= 5 .or. e(3) /= 7 .or. .not. f) error stop 1
  b = [1, 2]
  !$omp target map(from: b) map(to: b)
  b(1) = b(2) + 1
  !$omp end target
  if (any(b /= [3, 2])) error stop 3
  call twins(a, a)
  if (a(6) /= 6) error stop 2
  print '(a)', 'PASS'
contains
  subroutine twins(x, y)
    integer, target :: x(:), y(:)
    !$omp target
    x(6) = y(2) + 1
    !$omp end target
  end subroutine
end program

! RUN: %runs-on-cpu

! Optional allocatable, value, zero-size and character arguments are present in a kernel exactly when given.
program optional_kinds
  implicit none
  integer, allocatable :: a(:)
  integer :: z(0)
  a = [1,2]
  if (f() /= 0) error stop 1
  if (f(a) /= 2) error stop 2
  if (f(v=5) /= 5) error stop 3
  if (f(n=0, e=z) /= 100) error stop 4
  if (f(c='abc') /= 1000) error stop 5
  print '(a)', 'PASS'
contains
  integer function f(x, v, n, e, c)
    integer, allocatable, optional :: x(:)
    integer, value, optional :: v
    integer, optional :: n, e(0)
    character(*), optional :: c
    integer :: r
    r = 0
    !$omp target map(r)
    if (present(v)) r = r + v
    if (present(e)) r = r + 100
    if (present(c)) then
      if (c(3:3) == 'c') r = r + 1000
    end if
    !$omp end target
    if (present(x)) then
    !$omp target map(r)
    r = r + x(2)
    !$omp end target
    end if
    f = r
  end function
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

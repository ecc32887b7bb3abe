! Allocatable components of a nested derived type, each with its own map type and non-unit lower bounds.
program dtype_alloc_members
  implicit none
  type :: field
    integer :: n
    real(8), allocatable :: v(:)
  end type
  type :: state
    integer :: step
    type(field) :: rho, mom
  end type
  type(state) :: s
  integer :: i
  allocate(s%rho%v(-2:5), s%mom%v(-2:5))
  s%rho%v = 3; s%mom%v = 1; s%step = 9; s%rho%n = 8; s%mom%n = 8
  !$omp target map(to: s%rho%v) map(tofrom: s%mom%v, s%step)
  do i = lbound(s%mom%v, 1), ubound(s%mom%v, 1)
    s%mom%v(i) = s%mom%v(i) + i*s%rho%v(i)
    s%rho%v(i) = 0
  end do
  s%step = s%step + 1
  !$omp end target
  if (any(s%mom%v /= [(1 + 3*i, i = -2, 5)])) error stop 1
  if (s%step /= 10 .or. s%mom%n /= 8 .or. s%rho%n /= 8) error stop 2
  if (any(s%rho%v /= 3)) error stop 3
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

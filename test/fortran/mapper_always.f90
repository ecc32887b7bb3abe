! The always modifier on a map clause also applies to the components that a user-defined mapper expands to.
program mapper_always
  implicit none
  type :: vec
    integer, allocatable :: v(:)
  end type
  !$omp declare mapper(deep: vec :: z) map(z%v)
  type(vec) :: x
  integer :: seen
  allocate(x%v(4), source=1)
  !$omp target data map(mapper(deep), to: x)
  x%v(2) = 7
  !$omp target map(always, mapper(deep), to: x) map(from: seen)
  seen = x%v(2)
  x%v(3) = -1
  !$omp end target
  !$omp end target data
  if (seen /= 7) error stop 1
  if (x%v(3) /= 1) error stop 2
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

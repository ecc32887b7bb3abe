! A named mapper with a pointer component drives enter data, update and exit data; afterwards nothing stays mapped.
program mapper_enter_exit
  use omp_lib
  use iso_c_binding
  implicit none
  type :: vec
    integer :: n
    integer, pointer :: v(:) => null()
  end type
  !$omp declare mapper(deep: vec :: z) map(z%n, z%v)
  type(vec) :: x
  integer :: i
  x%n = 6; allocate(x%v(6)); x%v = 1
  !$omp target enter data map(mapper(deep), to: x)
  x%v = 50
  !$omp target map(mapper(deep), tofrom: x)
  do i = 1, x%n
    x%v(i) = x%v(i) + i
  end do
  !$omp end target
  if (any(x%v /= 50)) error stop 1
  !$omp target exit data map(mapper(deep), from: x)
  if (any(x%v /= [(1 + i, i = 1, 6)])) error stop 2
  if (omp_target_is_present(c_loc(x%v(1)), omp_get_default_device()) /= 0) error stop 3
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

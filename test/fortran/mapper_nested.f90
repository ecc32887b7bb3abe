! Named mappers within mappers, over a section of an array, with update and delete.
module shapes
  implicit none
  type :: leaf
    integer :: n
    real, allocatable :: v(:)
  end type
  type :: tree
    integer :: tag
    type(leaf) :: left
    type(leaf), allocatable :: more(:)
  end type
end module
program mapper_nested
  use shapes
  use omp_lib
  use iso_c_binding
  implicit none
  !$omp declare mapper(lm: leaf :: l) map(l%n, l%v)
  !$omp declare mapper(tm: tree :: t) map(t%tag) map(mapper(lm), tofrom: t%left) map(mapper(lm), tofrom: t%more)
  type(tree), target :: f(4)
  integer :: i
  do i = 1, 4
    f(i)%tag = i; allocate(f(i)%left%v(2), source=1.0*i); allocate(f(i)%more(2))
    allocate(f(i)%more(2)%v(3), source=10.0*i)
  end do
  !$omp target enter data map(mapper(tm), to: f(2:3))
  f(3)%more(2)%v = 0; f(2)%left%v = 0
  !$omp target map(mapper(tm), tofrom: f(2:3))
  f(2)%left%v(2) = f(3)%more(2)%v(3) + f(2)%left%v(1)
  f(3)%tag = merge(-1, 33, allocated(f(3)%more(1)%v))
  !$omp end target
  if (f(2)%left%v(2) /= 0 .or. f(3)%tag /= 3) error stop 1
  !$omp target map(always, mapper(tm), from: f(2:3))
  !$omp end target
  if (f(2)%left%v(2) /= 32 .or. f(3)%tag /= 33) error stop 2
  !$omp target exit data map(mapper(tm), delete: f(2:3))
  if (omp_target_is_present(c_loc(f(3)%more(2)%v), 0) /= 0 .or. omp_target_is_present(c_loc(f(2)%tag), 0) /= 0) error stop 3
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

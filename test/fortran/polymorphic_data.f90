! A class() array moves whole elements of its dynamic type.
program polymorphic_data
  implicit none
  type :: base
    integer :: a
  end type
  type, extends(base) :: wide
    integer :: b(3)
  end type
  class(base), allocatable :: x(:)
  integer :: i
  allocate(x(4), source=wide(1, [2, 2, 2]))
  !$omp target map(tofrom: x)
  do i = 1, 4
    x(i)%a = i
  end do
  !$omp end target
  if (any(x%a /= [1, 2, 3, 4])) error stop 1
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

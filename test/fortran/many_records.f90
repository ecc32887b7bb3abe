! A mapper over more records than a member index can count leaves the reference counts right.
program many_records
  use omp_lib
  use iso_c_binding
  implicit none
  type :: item
    integer :: a, b, c
  end type
  !$omp declare mapper(ends: item :: z) map(z%a, z%c)
  type(item), allocatable, target :: items(:)
  integer :: i
  allocate(items(70000))
  do i = 1, size(items)
    items(i) = item(i, -1, 0)
  end do
  !$omp target teams distribute parallel do map(mapper(ends), tofrom: items)
  do i = 1, size(items)
    items(i)%c = 2*items(i)%a; items(i)%b = 0
  end do
  if (any(items%c /= 2*items%a) .or. any(items%b /= -1)) error stop 1
  if (omp_target_is_present(c_loc(items(1)%a), 0) /= 0) error stop 2
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

! ompx_hold keeps a record's members through a delete, and they still come back.
program hold_members
  implicit none
  type :: trio
    integer :: a, b, c
  end type
  type(trio) :: t
  t = trio(1, 2, 3)
  !$omp target data map(ompx_hold, tofrom: t%a, t%c)
  t%a = -1
  !$omp target exit data map(delete: t%a, t%c)
  !$omp target map(present, alloc: t%a, t%c)
  t%c = t%a + t%c
  !$omp end target
  !$omp end target data
  if (t%a /= 1 .or. t%c /= 4) error stop 1
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

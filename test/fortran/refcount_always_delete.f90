! Reference counts on an allocatable: nested enter data does not copy, always does, release keeps it, delete removes it.
program refcount_always_delete
  use omp_lib
  use iso_c_binding
  implicit none
  integer, allocatable, target :: a(:)
  integer :: seen, dev
  dev = omp_get_default_device()
  allocate(a(5), source=1)
  !$omp target enter data map(to: a)
  a = 2
  !$omp target enter data map(to: a)
  !$omp target enter data map(to: a)
  !$omp target map(from: seen)
  seen = a(3)
  !$omp end target
  if (seen /= 1) error stop 1
  !$omp target map(always, to: a) map(from: seen)
  seen = a(3); a(3) = 9
  !$omp end target
  if (seen /= 2) error stop 2
  !$omp target exit data map(from: a)
  if (a(3) /= 2) error stop 3
  if (omp_target_is_present(c_loc(a), dev) == 0) error stop 4
  !$omp target exit data map(delete: a)
  if (omp_target_is_present(c_loc(a), dev) /= 0) error stop 5
  if (a(3) /= 2) error stop 6
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

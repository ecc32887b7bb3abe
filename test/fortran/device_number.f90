! Every device chosen by a run-time device(n) keeps its own copy of the same array.
program device_number
  use omp_lib
  implicit none
  integer :: a(3), d
  if (omp_get_num_devices() < 2) error stop 9
  do d = 0, omp_get_num_devices() - 1
    a = 100*d
    !$omp target enter data map(to: a) device(d)
  end do
  a = -1
  do d = 0, omp_get_num_devices() - 1
    !$omp target device(d)
    a(2) = a(2) + d + 1
    !$omp end target
  end do
  if (any(a /= -1)) error stop 1
  do d = 0, omp_get_num_devices() - 1
    !$omp target update from(a) device(d)
    if (any(a /= [100*d, 101*d + 1, 100*d])) error stop 2
    !$omp target exit data map(delete: a) device(d)
  end do
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

! Asynchronous pipeline: enter data, kernel, update and exit data, all nowait and ordered only by depend.
program nowait_data_pipeline
  implicit none
  integer :: a(64), b(64), i
  a = 3; b = 0
  !$omp target enter data map(to: a) map(alloc: b) nowait depend(out: a)
  !$omp target nowait depend(inout: a)
  do i = 1, 64
    b(i) = a(i) + i
    a(i) = 0
  end do
  !$omp end target
  !$omp target update from(b) nowait depend(inout: a)
  !$omp target exit data map(delete: a, b) nowait depend(inout: a)
  !$omp taskwait
  if (any(b /= [(3 + i, i = 1, 64)])) error stop 1
  if (any(a /= 3)) error stop 2
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

! Deferred kernels ordered by depend; each captures the loop counter's value at the time it is created.
program nowait_kernel_chain
  implicit none
  integer :: a(16), s, i
  a = 0
  !$omp target data map(tofrom: a)
  do s = 1, 5
    !$omp target nowait depend(inout: a)
    do i = 1, 16
      a(i) = 10*a(i) + s
    end do
    !$omp end target
  end do
  !$omp taskwait
  if (any(a /= 0)) error stop 1
  !$omp end target data
  if (any(a /= 12345)) error stop 2
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

! As threads.f90, where the reader is a deferred target.
! RUN: %same-result-linked
program deferred
  use elsewhere
  ! On the CPU device, only another thread of a team runs such a kernel later.
  !$omp parallel num_threads(2)
  !$omp single
  call beside_a_task(shared_data)
  !$omp end single
  !$omp end parallel
  if (shared_data(2) /= 5) error stop 1
  print '(a)', 'PASS'
contains
  subroutine beside_a_task(x)
    integer :: x(2), seen
    ! REMARK: remark: 'x' keeps its copy back: the construct is deferred by 'nowait'
    !$omp target map(tofrom: x) map(from: seen) nowait
    seen = x(1)
    call linger
    !$omp end target
    call write_meanwhile(x)
    !$omp taskwait
  end subroutine
end program

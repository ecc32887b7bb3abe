! While a kernel reads an array, another thread writes to the device's copy and
! releases it. The reader then holds the last count, and owes the copy back.
! RUN: %same-result-linked
program threads
  use elsewhere
  call beside_a_thread(shared_data)
  if (shared_data(2) /= 5) error stop 1
  print '(a)', 'PASS'
contains
  subroutine beside_a_thread(x)
    integer :: x(2), seen
    !$omp parallel sections num_threads(2)
    ! REMARK: remark: 'x' keeps its copy back: a construct of another thread or task
    !$omp target map(tofrom: x) map(from: seen)
    seen = x(1)
    call linger
    !$omp end target
    !$omp section
    call write_meanwhile(x)
    !$omp end parallel sections
  end subroutine
end program

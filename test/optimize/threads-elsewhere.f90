! As threads.f90, where nothing in this file shows that there are threads.
! RUN: %same-result-linked
subroutine reader
  use elsewhere
  integer :: seen
  ! REMARK: remark: 'shared_data' keeps its copy back: threads in another file
  !$omp target map(tofrom: shared_data) map(from: seen)
  seen = shared_data(1)
  call linger
  !$omp end target
end subroutine

program threads_elsewhere
  use elsewhere
  external :: reader
  call beside_a_writer(reader)
  if (shared_data(2) /= 5) error stop 1
  print '(a)', 'PASS'
end program

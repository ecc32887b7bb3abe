! A descriptor that is passed by value says what the mapped one said: for an array that is not
! allocated or has no elements, for a section, and within a data region.
! RUN: %same-result
program unallocated
  integer, allocatable :: none(:), empty(:), shifted(:), resident(:)
  integer, pointer :: nowhere(:) => null()
  logical :: seen(5)
  allocate (empty(0), shifted(-2:7), resident(3))
  shifted = 4
  ! REMARK-DAG: remark: the descriptor of 'none' is passed by value
  ! REMARK-DAG: remark: the descriptor of 'empty' is passed by value
  ! REMARK-DAG: remark: the descriptor of 'nowhere' is passed by value
  ! REMARK-DAG: remark: the descriptor of 'shifted(3:5)' is passed by value
  !$omp target map(from: seen) map(to: shifted(3:5))
  seen(1) = .not. allocated(none)
  seen(2) = allocated(empty) .and. size(empty) == 0
  seen(3) = .not. associated(nowhere)
  seen(4) = lbound(shifted, 1) == -2 .and. shifted(3) == 4
  shifted(4) = 0
  !$omp end target
  if (shifted(4) /= 4) error stop 1

  resident = 6
  !$omp target data map(to: resident)
  resident = -1
  ! REMARK-DAG: remark: the descriptor of 'resident' is passed by value
  !$omp target
  seen(5) = resident(3) == 6
  !$omp end target
  !$omp end target data
  if (.not. all(seen)) error stop 2
  print '(a)', 'PASS'
end program

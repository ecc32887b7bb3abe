! A descriptor on the device carries what one construct did to the next.
! RUN: %same-result
program resident
  implicit none
  integer, target :: a(2) = 1, b(2) = 2
  integer :: seen
  !$omp target enter data map(to: a, b)
  call reassociated
  call refreshed
  call copied_back
  print '(a)', 'PASS'
contains
  subroutine reassociated
    integer, pointer :: p(:)
    p => a
    !$omp target data map(to: p)
    ! REMARK: remark: the descriptor of 'p' stays mapped: the kernel may change it
    !$omp target
    p => b
    !$omp end target
    ! REMARK: remark: the descriptor of 'p' stays mapped: another kernel may change it
    !$omp target map(from: seen)
    seen = p(1)
    !$omp end target
    !$omp end target data
    if (seen /= 2) error stop 1
  end subroutine

  ! Each kernel gets it afresh from the host, so none sees the device's copy.
  subroutine refreshed
    integer, pointer :: q(:)
    q => a
    !$omp target data map(to: q)
    q => b
    ! REMARK: remark: the descriptor of 'q' is passed privately
    !$omp target map(from: seen)
    seen = q(1)
    !$omp end target
    nullify (q)
    ! REMARK: remark: the descriptor of 'q' is passed privately
    !$omp target map(tofrom: seen)
    if (associated(q)) seen = 0
    !$omp end target
    q => a
    !$omp end target data
    if (seen /= 2) error stop 2
  end subroutine

  ! The kernel's map is what gives the device's descriptor its bounds.
  subroutine copied_back
    integer, allocatable :: late(:)
    !$omp target enter data map(to: late)
    allocate (late(4))
    ! REMARK: remark: the descriptor of 'late' stays mapped: it may be resident, and is copied back
    !$omp target map(from: late)
    late(4) = 3
    !$omp end target
    !$omp target exit data map(from: late)
    if (size(late) /= 4 .or. late(4) /= 3) error stop 3
  end subroutine
end program

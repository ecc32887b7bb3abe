! A descriptor on the device carries what one construct did to the next.
! RUN: %same-result
program resident
  implicit none
  type holder
    integer, allocatable :: x(:)
  end type
  type(holder) :: record
  integer, target :: a(2) = 1, b(2) = 2
  integer :: seen
  !$omp target enter data map(to: a, b)
  call reassociated
  call refreshed
  call copied_back
  call in_part(record)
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
    ! REMARK: remark: the descriptor of 'q' is passed by value
    !$omp target map(from: seen)
    seen = q(1)
    !$omp end target
    nullify (q)
    ! REMARK: remark: the descriptor of 'q' is passed by value
    !$omp target map(tofrom: seen)
    if (associated(q)) seen = 0
    !$omp end target
    q => a
    !$omp end target data
    if (seen /= 2) error stop 2
  end subroutine

  ! The resident descriptor never gets its bounds, so it must not come back.
  subroutine copied_back
    integer, allocatable :: late(:)
    !$omp target enter data map(to: late)
    allocate (late(4))
    ! REMARK: remark: the descriptor of 'late' is passed by value
    !$omp target map(from: late)
    late(4) = 3
    !$omp end target
    !$omp target exit data map(from: late)
    if (size(late) /= 4 .or. late(4) /= 3) error stop 3
  end subroutine

  ! An implicit map finds data of which only a later part is on the device. An
  ! attach entry would not, so the usual entries must refresh the descriptor.
  subroutine in_part(h)
    type(holder) :: h
    !$omp target enter data map(alloc: h%x)
    allocate (h%x(4), source=7)
    call send(h%x(3))
    h%x = 0
    ! REMARK: remark: the descriptor of 'h' stays mapped, and is sent only when it changes
    !$omp target map(from: seen)
    seen = size(h%x) + h%x(4)
    !$omp end target
    if (seen /= 11) error stop 4
  end subroutine

  subroutine send(tail)
    integer :: tail(2)
    !$omp target enter data map(to: tail)
  end subroutine
end program

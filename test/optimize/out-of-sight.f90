! Another file makes a descriptor resident, or writes to a kernel's data.
! RUN: %same-result-linked
program out_of_sight
  use elsewhere
  implicit none
  integer, pointer :: local(:), passed(:)
  integer :: seen

  call repoint(local)
  ! REMARK: remark: the descriptor of 'local' stays mapped: code out of sight may have made it resident
  !$omp target map(from: seen)
  seen = local(1)
  !$omp end target
  if (seen /= 2) error stop 1

  call repoint_exported
  ! REMARK: remark: the descriptor of 'exported' stays mapped: another file may have made it resident
  !$omp target map(from: seen)
  seen = exported(1)
  !$omp end target
  if (seen /= 2) error stop 2

  call repoint(passed)
  call look(passed)
  if (seen /= 2) error stop 3
  call hand_over
  print '(a)', 'PASS'
contains
  subroutine look(dummy)
    integer, pointer :: dummy(:)
    ! REMARK: remark: the descriptor of 'dummy' stays mapped: it belongs to other code, which may have made it resident
    !$omp target map(from: seen)
    seen = dummy(1)
    !$omp end target
  end subroutine

  subroutine hand_over
    integer :: y(2)
    y = 0
    ! REMARK: remark: 'y' keeps its copy back: its address may escape in the kernel
    !$omp target
    call overwrite(y)
    !$omp end target
    if (any(y /= 9)) error stop 4
  end subroutine
end program

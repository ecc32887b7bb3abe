! Another file makes a descriptor resident, or writes to a kernel's data.
! RUN: %same-result-linked
program out_of_sight
  use elsewhere
  implicit none
  integer, pointer :: local(:)
  integer :: seen

  call repoint(local)
  ! REMARK: remark: the descriptor of 'local' is passed by value
  !$omp target map(from: seen)
  seen = local(0)
  !$omp end target
  if (seen /= 2) error stop 1

  ! The first kernel has the value, and still refreshes what the second reads.
  call repoint(exported)
  ! REMARK: remark: the descriptor of 'exported' is passed by value
  !$omp target map(from: seen)
  seen = exported(0)
  !$omp end target
  !$omp target map(tofrom: seen)
  seen = seen + last_exported()
  !$omp end target
  if (seen /= 4) error stop 2

  ! The other file reaches this one only while it is mapped.
  linked => second
  ! REMARK: remark: the descriptor of 'linked' stays mapped, {{.*}}: another file may have made it resident
  !$omp target map(from: seen)
  seen = linked(2) + first_linked()
  !$omp end target
  if (seen /= 4) error stop 3
  call hand_over
  print '(a)', 'PASS'
contains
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

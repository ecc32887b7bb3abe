! A function that names a declare-target descriptor sees the device's own, which
! the kernel's map must therefore fill and attach.
! RUN: %same-result
module table
  integer, allocatable :: values(:)
  !$omp declare target(values)
contains
  integer function last()
    !$omp declare target
    last = -1
    if (allocated(values)) last = values(size(values))
  end function
end module

program declare_target
  use table
  integer :: seen
  allocate (values(3))
  values = [4, 5, 6]
  ! REMARK: remark: the descriptor of 'values' stays mapped, and is sent only when it changes: it is declare target
  !$omp target map(to: values) map(from: seen)
  seen = last()
  !$omp end target
  if (seen /= 6) error stop 1
  print '(a)', 'PASS'
end program

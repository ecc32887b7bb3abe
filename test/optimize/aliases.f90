! When two maps are of one array, the first does the copy back for both.
! RUN: %same-result
module kernels
contains
  subroutine read_first(in, out)
    integer, target :: in(4), out(4)
    ! REMARK: remark: 'in' keeps its copy back: it may share storage with 'out'
    !$omp target map(tofrom: in, out)
    out(1) = in(2) + 1
    !$omp end target
  end subroutine

  subroutine written_first(out, in)
    integer, target :: in(4), out(4)
    ! REMARK: remark: 'in' is not copied back
    !$omp target map(tofrom: out, in)
    out(1) = in(2) + 2
    !$omp end target
  end subroutine

  subroutine without_target(in, out)
    integer :: in(:), out(:)
    ! REMARK: remark: 'in' keeps its copy back: it may share storage with 'out'
    !$omp target map(tofrom: in, out)
    out(1) = in(2) + 3
    !$omp end target
  end subroutine
end module

program aliases
  use kernels
  integer, target :: x(4) = 10, y(4) = 0
  integer, allocatable :: own(:)
  integer, pointer :: p(:)
  call read_first(x, x)
  if (x(1) /= 11) error stop 1
  call written_first(x, x)
  if (x(1) /= 12) error stop 2
  call without_target(x, x)
  if (x(1) /= 13) error stop 3

  p => x
  ! REMARK: remark: 'x' keeps its copy back: it may share storage with 'p'
  !$omp target map(tofrom: x) map(to: p)
  p(1) = x(2) + 4
  !$omp end target
  if (x(1) /= 14) error stop 4

  ! Two variables that are no pointers are apart, in whichever order.
  own = x
  ! REMARK: remark: 'own' is not copied back
  !$omp target map(tofrom: own, y)
  y(1) = own(1)
  !$omp end target
  if (y(1) /= 14) error stop 5
  print '(a)', 'PASS'
end program

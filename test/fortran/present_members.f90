! `present` on members is about what was there before the construct.
! RUN: %runs-on-cpu
! RUN: %run not --crash %t members 2>&1 | FileCheck %s
! RUN: %run not --crash %t whole 2>&1 | FileCheck %s
! CHECK: 'present' map type modifier does not exist
program present_members
  implicit none
  type pair
    integer :: a, b
    integer, pointer :: p(:) => null()
  end type
  type(pair) :: r
  character(8) :: which
  call get_command_argument(1, which)
  r%a = 1
  if (which == '') then
    !$omp target enter data map(to: r)
  end if
  if (which /= 'whole') then
    !$omp target map(present, to: r%a, r%b)
    r%b = r%a + 1
    !$omp end target
  end if
  if (which /= 'members') then
    !$omp target map(present, to: r) map(to: r%p)
    r%a = r%b + 1
    !$omp end target
  end if
  !$omp target exit data map(from: r)
  if (r%a == 3) print '(a)', 'PASS'
end program

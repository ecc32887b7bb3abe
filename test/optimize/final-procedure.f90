! On the CPU device, flang's runtime calls a type's procedures, which may write anything in reach.
! RUN: env FERRY_OPTIONS=--optimize %offload-flang -O2 %s -o %t && %run %t | grep -x PASS
module guards
  implicit none
  type link
    integer, pointer :: cells(:) => null()
  end type
  type guard
    type(link), pointer :: next => null()
  contains
    final :: finish
  end type
contains
  subroutine finish(g)
    !$omp declare target
    type(guard) :: g
    if (associated(g%next)) g%next%cells(1) = 42
  end subroutine

  subroutine work(a)
    !$omp declare target
    integer, target :: a(4)
    type(link), target :: middle
    type(guard) :: g
    middle%cells => a
    g%next => middle
  end subroutine
end module

program main
  use guards
  integer, target :: a(4)
  a = 1
  !$omp target map(tofrom: a)
  call work(a)
  !$omp end target
  if (a(1) /= 42) error stop
  print '(a)', 'PASS'
end program

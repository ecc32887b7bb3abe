! Two names for one array stay two names for it in an optimised kernel.
! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
module aliases
  implicit none
  integer, parameter :: n = 8
contains
  subroutine target_and_pointer(a, p, seen)
    integer, target :: a(:)
    integer, pointer :: p(:)
    integer :: seen
    !$omp target map(from: seen)
    a(1) = 1
    p(1) = 2
    seen = a(1)
    !$omp end target
  end subroutine

  subroutine two_targets(a, b, seen)
    integer, target :: a(:), b(:)
    integer :: seen
    !$omp target map(from: seen)
    a(1) = 1
    b(1) = 2
    seen = a(1)
    a(2:n) = b(1:n - 1)
    !$omp end target
  end subroutine

  subroutine overlap_with_pointer(a, p)
    integer, target :: a(:)
    integer, pointer :: p(:)
    !$omp target
    a(2:n) = p(1:n - 1)
    !$omp end target
  end subroutine

  subroutine associated_section(a, k, seen)
    integer :: a(n), k, seen
    associate (section => a(k:n))
      !$omp target map(from: seen)
      a(1) = 1
      section(1) = 2
      seen = a(1)
      a(2:n) = section(1:n - 1)
      !$omp end target
    end associate
  end subroutine

  subroutine associated_element(a, k, seen)
    integer :: a(:), k, seen
    associate (element => a(k))
      !$omp target map(from: seen) map(a) map(element)
      a(1) = 1
      element = 2
      seen = a(1)
      !$omp end target
    end associate
  end subroutine

  ! The region runs in place, and the host's accesses around it must see its own.
  subroutine on_the_host(a, seen)
    integer :: a(:), seen
    a(1) = 1
    !$omp target if(.false.)
    a(1) = a(1) + 1
    !$omp end target
    seen = a(1)
  end subroutine
end module

program repair_aliases
  use aliases
  implicit none
  integer, target :: a(n)
  integer, pointer :: p(:)
  integer :: seen, i, wrong
  integer, volatile :: one = 1
  wrong = 0
  p => a

  call target_and_pointer(a, p, seen)
  call check(seen == 2, 'a target and a pointer')
  a = [(10*i, i=1, n)]
  call two_targets(a, a, seen)
  call check(seen == 2, 'two targets')
  call check(all(a == [2, 2, (10*i, i=2, n - 1)]), 'two targets that overlap')
  a = [(10*i, i=1, n)]
  call overlap_with_pointer(a, p)
  call check(all(a == [10, (10*i, i=1, n - 1)]), 'a target that overlaps a pointer')
  a = [(10*i, i=1, n)]
  call associated_section(a, one, seen)
  call check(seen == 2, 'an associated section')
  call check(all(a == [2, 2, (10*i, i=2, n - 1)]), 'an associated section that overlaps')
  call associated_element(a, one, seen)
  call check(seen == 2, 'an associated element')
  call on_the_host(a, seen)
  call check(seen == 2, 'the host around a region')
  if (wrong > 0) error stop 1
  print '(a)', 'PASS'
contains
  subroutine check(holds, what)
    logical :: holds
    character(*) :: what
    if (holds) return
    print '(2a)', 'wrong: ', what
    wrong = wrong + 1
  end subroutine
end program

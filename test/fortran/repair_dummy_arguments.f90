! An absent argument stays absent in every construct, and an assumed-rank one is mapped whole.
module dummies
  use omp_lib
  use iso_c_binding
  implicit none
  type leaf
    integer, allocatable :: a(:)
  end type
  type tree
    integer :: n
    integer, allocatable :: a(:)
    type(leaf), allocatable :: many(:)
  end type
contains
  logical function is_there(x)
    type(*), target :: x
    is_there = omp_target_is_present(c_loc(x), omp_get_default_device()) /= 0
  end function

  integer function unnamed(a, p, s, r, c, text, scalar) result(seen)
    integer, allocatable, optional :: a(:), scalar
    integer, pointer, optional :: p(:, :)
    integer, optional :: s(0:)
    type(tree), optional :: r
    class(tree), optional :: c
    character(*), optional :: text
    seen = 0
    !$omp target map(seen)
    if (present(a)) then; seen = seen + 1; a(2) = a(2) + 1; end if
    if (present(p)) then; seen = seen + 2; p(2, 2) = p(2, 2) + 1; end if
    if (present(s)) then; seen = seen + 4; s(1) = s(1) + 1; end if
    if (present(r)) then; seen = seen + 8; r%many(1)%a(1) = r%a(1) + r%n; end if
    if (present(c)) then; seen = seen + 16; c%many(1)%a(1) = c%a(1) + c%n; end if
    if (present(text)) then; seen = seen + 32; text(1:1) = 'T'; end if
    if (present(scalar)) then; seen = seen + 64; scalar = 9; end if
    !$omp end target
  end function

  integer function named(a, p, s, r) result(seen)
    integer, allocatable, optional :: a(:)
    integer, pointer, optional :: p(:, :)
    integer, optional :: s(0:)
    type(tree), optional :: r
    seen = 0
    !$omp target enter data map(to: a(2:3), p, s, r%many(1)%a)
    !$omp target update to(a(2:3), p(:, 2), s(1:1), r%many(1)%a)
    !$omp target data map(a(2:3), p, s, r%many(1)%a)
    !$omp target map(present, tofrom: a(2:3), p, s(1:1)) map(seen) nowait
    if (present(a)) then; seen = seen + 1; a(2) = a(2) + 1; end if
    if (present(p)) then; seen = seen + 2; p(2, 2) = p(2, 2) + 1; end if
    if (present(s)) then; seen = seen + 4; s(1) = s(1) + 1; end if
    !$omp end target
    !$omp taskwait
    !$omp end target data
    !$omp target data use_device_addr(p, s)
    if (present(p)) seen = seen + 8
    !$omp target has_device_addr(s) map(seen)
    if (present(s)) seen = seen + 16 * min(s(0), 1)
    !$omp end target
    !$omp end target data
    !$omp target update from(p, s)
    !$omp target exit data map(from: a(2:3)) map(delete: p, s) map(release: r%many(1)%a)
  end function

  subroutine enter(x)
    type(*), optional :: x(..)
    !$omp target enter data map(to: x)
  end subroutine
  subroutine fetch(x)
    integer :: x(..)
    !$omp target update from(x)
  end subroutine
  subroutine leave(x)
    integer, allocatable :: x(..)
    !$omp target exit data map(from: x)
  end subroutine
  subroutine within(x, last)
    integer, pointer :: x(..)
    integer :: last
    !$omp target data map(x)
    if (.not. is_there(last)) error stop 20
    !$omp end target data
  end subroutine
  subroutine twice(x)
    integer :: x(:, :)
    !$omp target update to(x)
    !$omp target
    x(4, 3) = x(1, 1) + 70
    !$omp end target
  end subroutine
end module

program repair_dummy_arguments
  use dummies
  implicit none
  integer, allocatable :: a(:), scalar
  integer, allocatable, target :: x(:, :)
  integer, pointer :: p(:, :)
  integer :: s(3), one
  type(tree) :: r, c
  character(5) :: text

  allocate(a(4), p(2, 2), scalar, r%a(1), source=1)
  allocate(r%many(1)); allocate(r%many(1)%a(1), source=0)
  r%n = 5; c = r; s = 1; text = 'text'
  if (unnamed(a, p, s, r, c, text, scalar) /= 127 .or. unnamed() /= 0) error stop 1
  if (unnamed(p=p, c=c) /= 18 .or. unnamed(s=s) /= 4) error stop 2
  if (a(2) /= 2 .or. p(2, 2) /= 3 .or. s(2) /= 3 .or. text /= 'Text' .or. scalar /= 9) error stop 3
  if (r%many(1)%a(1) /= 6 .or. c%many(1)%a(1) /= 6) error stop 4
  if (named() /= 0) error stop 5
  if (named(a, p, s, r) /= 31) error stop 6
  if (a(2) /= 3 .or. p(2, 2) /= 4 .or. s(2) /= 4) error stop 7
  if (is_there(a(2)) .or. is_there(p(1, 1)) .or. is_there(s(1))) error stop 8

  allocate(x(4, 3), source=1)
  call enter(); call enter(x)
  if (.not. is_there(x(4, 3))) error stop 9
  call twice(x)
  x = 0
  call fetch(x(4:1:-3, 2:3))
  if (x(4, 3) /= 71 .or. sum(x) /= 74) error stop 10
  call leave(x)
  if (sum(x) /= 82 .or. is_there(x(1, 1))) error stop 11
  p => x(2:3, :)
  call within(p, x(3, 3))
  call enter(one)
  if (.not. is_there(one) .or. is_there(x(3, 3))) error stop 12
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

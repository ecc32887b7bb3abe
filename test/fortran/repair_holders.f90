! A clause on a component leaves the rest of its record alone, a map of a record
! leaves the targets of its pointers alone, and no descriptor outlives its
! routine on the device.
! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
module holders
  use omp_lib
  use iso_c_binding
  implicit none
  type holder
    integer :: n = 0
    integer, allocatable :: a(:), b(:)
    integer, pointer :: p(:) => null()
    type(holder), pointer :: next => null()
  end type
contains
  logical function is_present(address)
    type(c_ptr) :: address
    is_present = omp_target_is_present(address, 0) /= 0
  end function

  subroutine record_with_a_descriptor
    type(holder), pointer :: r
    allocate (r)
    r = holder(4, [1, 1], [2, 2])
    !$omp target map(from: r%a)
    r%a = 3
    !$omp end target
    !$omp target data map(from: r%b)
    r%n = r%n + 1
    !$omp end target data
    if (r%n /= 5 .or. any(r%a /= 3)) error stop 1
    !$omp target enter data map(to: r)
    !$omp target enter data map(to: r%a)
    r%n = 6
    !$omp target update from(r%a)
    !$omp target exit data map(delete: r%a)
    if (r%n /= 6 .or. .not. is_present(c_loc(r))) error stop 2
    !$omp target exit data map(delete: r)
  end subroutine

  subroutine siblings_without_a_clause
    type(holder) :: r
    r = holder(4, [0, 0], [1, 2])
    !$omp target map(from: r%a)
    r%a(1) = r%n
    r%a(2) = r%b(2)
    r%n = 7
    !$omp end target
    if (any(r%a /= [4, 2]) .or. r%n /= 7) error stop 3
  end subroutine

  subroutine pointers_are_not_followed
    type(holder), pointer :: ring
    integer, target :: x(2)
    allocate (ring)
    ring = holder(0, [1], [2], x, ring)
    x = 8
    !$omp target enter data map(to: ring)
    if (is_present(c_loc(x))) error stop 4
    !$omp target enter data map(to: x)
    !$omp target exit data map(release: ring)
    if (.not. is_present(c_loc(x))) error stop 5
    !$omp target exit data map(release: x)
    ! But a kernel with no clause gets those that it names.
    !$omp target
    ring%p(1) = ring%p(2) + ring%a(1)
    !$omp end target
    if (x(1) /= 9) error stop 6
  end subroutine

  subroutine enter_local(r)
    type(holder) :: r
    integer, pointer :: p(:)
    allocate (p(2), source=1)
    !$omp target enter data map(to: p)
    r%p => p
  end subroutine

  subroutine enter_component(this)
    class(holder) :: this
    !$omp target enter data map(to: this%a)
  end subroutine

  subroutine enter_both(r)
    type(holder) :: r
    call enter_local(r)
    call enter_component(r)
  end subroutine

  ! Its array lies where those routines had their descriptors.
  subroutine reuse_the_stack(x)
    integer :: x(2), w(2000)
    w = 1
    !$omp target map(to: w)
    x(1) = x(1) + sum(w)
    !$omp end target
    !$omp target update from(x)
  end subroutine

  subroutine deferred(this, k)
    class(holder) :: this
    integer, value :: k
    !$omp target nowait
    this%a(1) = k
    !$omp end target
  end subroutine
end module

program repair_holders
  use holders
  implicit none
  type(holder) :: r, several(8)
  integer :: k
  call record_with_a_descriptor
  call siblings_without_a_clause
  call pointers_are_not_followed
  r%a = [2, 2]
  call enter_both(r)
  call reuse_the_stack(r%p)
  call reuse_the_stack(r%a)
  if (r%p(1) /= 2001 .or. r%a(1) /= 2002) error stop 7
  several = holder(0, [0], [0])
  do k = 1, 8
    call deferred(several(k), k)
  end do
  !$omp taskwait
  if (any([(several(k)%a(1) /= k, k = 1, 8)])) error stop 8
  print '(a)', 'PASS'
end program

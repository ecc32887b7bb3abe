! Bringing an array back leaves its descriptor as the host has it, though the
! host has swapped, moved or allocated it since it was sent.
! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
module store
  integer, allocatable :: kept(:)
  !$omp declare target(kept)
end module

program host_descriptors
  use store
  use omp_lib
  use iso_c_binding
  implicit none
  type holder
    integer :: n
    integer, pointer :: p(:), q(:)
  end type
  integer, target :: x(4), y(6)
  call swapped
  call moved
  call components
  call allocated_again
  call deleted_component
  call other_default_device
  print '(a)', 'PASS'
contains
  logical function is_present(address)
    type(c_ptr) :: address
    is_present = omp_target_is_present(address, 0) /= 0
  end function

  subroutine swapped
    integer, pointer :: old(:), new(:)
    x = 0
    y = 0
    old => x
    new => y
    !$omp target data map(tofrom: old, new)
    !$omp target
    new(1) = 1
    old(2) = 2
    !$omp end target
    old => y
    new => x
    !$omp target update from(old)
    if (.not. associated(old, y) .or. size(old) /= 6 .or. y(1) /= 1) error stop 1
    !$omp end target data
    if (.not. associated(old, y) .or. .not. associated(new, x) .or. x(2) /= 2) error stop 2
  end subroutine

  subroutine moved
    integer, allocatable :: a(:), b(:), spare(:)
    allocate (a(3), b(5), source=0)
    !$omp target enter data map(to: a, b)
    !$omp target
    a(3) = 3
    b(5) = 5
    !$omp end target
    call move_alloc(a, spare)
    call move_alloc(b, a)
    call move_alloc(spare, b)
    !$omp target exit data map(from: a, b)
    if (size(a) /= 5 .or. size(b) /= 3) error stop 3
    if (a(5) /= 5 .or. b(3) /= 3) error stop 4
  end subroutine

  subroutine components
    type(holder) :: h
    h%p => x
    h%q => y
    !$omp target enter data map(to: h, h%p, h%q)
    !$omp target map(to: h%q)
    h%q(6) = 6
    !$omp end target
    h%p => y
    h%q => x
    !$omp target exit data map(from: h%p, h%q)
    if (.not. associated(h%p, y) .or. .not. associated(h%q, x) .or. y(6) /= 6) error stop 5
  end subroutine

  subroutine allocated_again
    integer, allocatable :: other(:)
    integer :: step
    do step = 1, 2
      allocate (kept(100), source=step)
      !$omp target enter data map(to: kept)
      !$omp target
      kept(50) = 10*kept(50)
      !$omp end target
      !$omp target exit data map(from: kept)
      if (kept(50) /= 10*step) error stop 6
      deallocate (kept)
      if (step == 1) allocate (other(100), source=-1)
    end do
  end subroutine

  subroutine deleted_component
    type(holder), target :: h
    h%p => x
    !$omp target enter data map(to: h)
    !$omp target enter data map(to: h%p)
    !$omp target enter data map(to: x)
    !$omp target exit data map(delete: h%p)
    if (.not. is_present(c_loc(h)) .or. is_present(c_loc(x))) error stop 7
    !$omp target exit data map(release: h)
    if (is_present(c_loc(h))) error stop 8
  end subroutine

  ! The host is the one other device that every machine has.
  subroutine other_default_device
    !$omp target data map(tofrom: x)
    !$omp target
    x(1) = 9
    !$omp end target
    call omp_set_default_device(omp_get_initial_device())
    !$omp end target data
    if (x(1) /= 9 .or. is_present(c_loc(x))) error stop 9
  end subroutine
end program

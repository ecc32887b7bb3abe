! Components below arrays of records are mapped without a clause, and updated, at every depth.
! The CPU device can follow a host pointer, so each kernel also checks that it does not.
module nested_types
  implicit none
  type leaf
    integer :: k = 0
    integer, allocatable :: a(:), unused(:), s
    character(:), allocatable :: text
  end type
  type, extends(leaf) :: twig
    integer :: more(40) = 7
  end type
  type tree
    integer :: n = 0
    type(leaf), allocatable :: many(:), one, none(:)
    type(leaf) :: in, fixed(0:1, -1:1)
    class(leaf), allocatable :: any
    real(8), allocatable :: grid(:, :)
    integer :: last = 0
  end type
  type node
    integer :: v = 0
    type(node), allocatable :: next
    type(node), pointer :: back
  end type
  type view
    integer, pointer :: p(:)
  end type
  !$omp declare mapper(view :: v) map(v, v%p)
  type views
    type(view), allocatable :: all(:)
  end type
contains
  recursive integer function total(n) result(sum)
    !$omp declare target
    type(node) :: n
    sum = n%v
    n%v = -n%v
    if (allocated(n%next)) sum = sum + total(n%next)
  end function
  subroutine bump(t)
    !$omp declare target
    type(tree) :: t
    t%many(1)%a(1) = t%many(1)%a(1) + t%n
  end subroutine
  subroutine fill(l, value)
    type(leaf) :: l
    integer :: value
    l%k = value
    allocate(l%a(-1:4), l%s, source=value)
    l%text = 'text'
  end subroutine
  subroutine method(this)
    class(tree) :: this
    integer(8) :: at
    !$omp target map(from: at)
    at = loc(this%many(2)%a)
    this%many(2)%a(0) = this%n + this%fixed(1, 1)%a(1)
    !$omp end target
    if (at == loc(this%many(2)%a)) error stop 20
  end subroutine
  subroutine strided(row)
    type(leaf) :: row(2:)
    !$omp target
    row(3)%a(2) = row(2)%s + 100
    !$omp end target
    !$omp target data map(to: row(3)%a)
    row(3)%a(2) = 0
    !$omp target update from(row(3)%a)
    !$omp end target data
  end subroutine
  subroutine enter(row)
    type(leaf) :: row(:)
    !$omp target enter data map(to: row)
  end subroutine
end module

program repair_nested_components
  use nested_types
  use omp_lib
  use iso_c_binding
  implicit none
  type(tree), target :: w
  type(leaf), target :: row(3)
  type(node), target :: list
  type(views) :: seen
  type(tree), allocatable :: forest(:)
  integer, target :: shown(3) = 5
  integer(8) :: at(5)
  integer :: i, j, sum
  logical :: empty

  allocate(w%many(3), w%one, w%grid(3, 4))
  allocate(twig :: w%any)
  do i = 1, 2
    call fill(w%many(i), i)
  end do
  call fill(w%one, 3); call fill(w%in, 4); call fill(w%any, 5)
  do j = -1, 1
    do i = 0, 1
      call fill(w%fixed(i, j), 10 * i + j)
    end do
  end do
  w%n = 1000; w%grid = 2

  ! Plain fields travel beside the components.
  !$omp target
  w%last = w%n + w%in%a(1)
  !$omp end target
  if (w%last /= 1004) error stop 1

  !$omp target map(from: at, empty)
  at(1) = loc(w%many(2)%a); at(2) = loc(w%one%s); at(3) = loc(w%fixed(1, 1)%a)
  at(4) = loc(w%any%a); at(5) = loc(w%many(1)%text)
  w%many(2)%a(4) = w%one%s + w%fixed(1, 1)%a(-1) + w%any%a(0) + int(w%grid(3, 4))
  w%many(1)%text(4:4) = 'T'
  w%many(3)%k = lbound(w%many(1)%a, 1)
  w%any%a(1) = 55
  empty = .not. (allocated(w%none) .or. allocated(w%many(3)%a))
  !$omp end target
  if (any(at == [loc(w%many(2)%a), loc(w%one%s), loc(w%fixed(1, 1)%a), loc(w%any%a), loc(w%many(1)%text)])) error stop 2
  if (w%many(2)%a(4) /= 21 .or. w%many(1)%text /= 'texT' .or. w%many(3)%k /= -1 .or. .not. empty) error stop 3
  if (w%any%a(1) /= 55) error stop 4

  ! A routine's uses count, and a recursive type is mapped to its end. Its pointer is not followed.
  list%v = 1; allocate(list%next); list%next%v = 2; allocate(list%next%next); list%next%next%v = 3
  list%next%back => list
  !$omp target map(from: sum)
  sum = total(list)
  call bump(w)
  !$omp end target
  if (sum /= 6 .or. list%next%next%v /= -3 .or. w%many(1)%a(1) /= 1001) error stop 5

  ! Other kinds of variable, a declared mapper, and components that a clause names.
  do i = 1, 3
    call fill(row(i), i)
  end do
  allocate(seen%all(2)); seen%all(1)%p => null(); seen%all(2)%p => shown
  !$omp target map(from: at)
  at(1) = loc(row(2)%a); at(2) = loc(seen%all(2)%p)
  row(2)%a(1) = seen%all(2)%p(3)
  !$omp end target
  if (at(1) == loc(row(2)%a) .or. at(2) == loc(shown) .or. row(2)%a(1) /= 5) error stop 6
  call strided(row(1:3:2))
  if (row(3)%a(2) /= 101) error stop 7
  call method(w)
  if (w%many(2)%a(0) /= 1011) error stop 8
  !$omp target map(from: at) map(w%in, w%many)
  at(1) = loc(w%in%a); at(2) = loc(w%many(1)%a)
  w%in%a(2) = w%many(1)%a(2)
  !$omp end target
  if (at(1) == loc(w%in%a) .or. at(2) == loc(w%many(1)%a) .or. w%in%a(2) /= 1) error stop 9

  ! Resident components are neither sent nor fetched, until an update asks for it.
  w%many(1)%a = 1; w%many(2)%a = 2
  !$omp target enter data map(to: w%n, w%many, w%fixed)
  do i = 1, 2
    !$omp target enter data map(to: w%many(i)%a)
  end do
  !$omp target enter data map(to: w%fixed(0, 1)%a)
  w%many(1)%a = -1; w%many(2)%a = -2; w%many(1:2)%k = 8; w%fixed(0, 1)%a = 40
  !$omp target update to(w%many(1)%a(2:3), w%many(2)%k, w%fixed(0, 1)%a) from(w%n)
  do j = 1, 2
    !$omp target teams distribute parallel do
    do i = -1, 4
      w%many(2)%a(i) = w%many(2)%a(i) + w%many(1)%a(i) + w%many(2)%k + w%many(1)%k + w%fixed(0, 1)%a(i)
    end do
  end do
  if (any(w%many(2)%a /= -2)) error stop 10
  !$omp target update from(w%many(2)%a(1:4), w%many(1)%a)
  if (any(w%many(2)%a /= [-2, -2, 102, 98, 98, 102]) .or. w%many(1)%k /= 8) error stop 11
  if (any(w%many(1)%a /= [1, 1, 1, -1, -1, 1])) error stop 12
  !$omp target exit data map(release: w%fixed(0, 1)%a)
  do i = 1, 2
    !$omp target exit data map(release: w%many(i)%a)
  end do
  !$omp target exit data map(release: w%n, w%many, w%fixed)
  if (is_there(c_loc(w%many)) .or. is_there(c_loc(w%many(2)%a)) .or. is_there(c_loc(w%n))) error stop 13

  ! Only a section is resident, through a dummy. A component that is allocated anew has its new bounds.
  call enter(row(2:3))
  row(2)%a(1) = 0
  do i = 1, 2
    deallocate(row(3)%unused, stat=j); allocate(row(3)%unused(i:2 * i), source=i)
    !$omp target
    row(2)%a(1) = row(2)%a(1) + ubound(row(3)%unused, 1) * row(3)%unused(2 * i)
    !$omp end target
  end do
  !$omp target update from(row(2)%a)
  if (row(2)%a(1) /= 15 .or. is_there(c_loc(row(1)))) error stop 16

  ! An update below two arrays leaves them alone.
  allocate(forest(2)); allocate(forest(2)%many(2))
  call fill(forest(2)%many(1), 1); call fill(forest(2)%many(2), 2)
  !$omp target enter data map(to: forest(2)%many(1)%a, forest(2)%many(2)%a)
  forest(2)%n = 9; forest(2)%many(2)%a = 0; forest(2)%many(1)%a = 6
  !$omp target update from(forest(2)%many(2)%a(0:1)) to(forest(2)%many(1)%a)
  forest(2)%many(1)%a = 0
  !$omp target update from(forest(2)%many(1)%a)
  if (any(forest(2)%many(2)%a /= [0, 2, 2, 0, 0, 0]) .or. forest(2)%n /= 9) error stop 14
  if (any(forest(2)%many(1)%a /= 6)) error stop 15
  print '(a)', 'PASS'
contains
  logical function is_there(address)
    type(c_ptr), value :: address
    is_there = omp_target_is_present(address, omp_get_default_device()) /= 0
  end function
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

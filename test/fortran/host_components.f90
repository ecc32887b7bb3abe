! Copying a record back, or only naming it with `from`, leaves its pointer and
! allocatable components as the host has them.
! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
program host_components
  use omp_lib
  use iso_c_binding
  implicit none
  type holder
    integer :: n = 0
    integer, pointer :: p(:) => null(), q(:) => null(), spare(:) => null()
  end type
  type tile
    integer :: n = 0
    integer, allocatable :: a(:)
  end type
  type chunk
    integer :: n = 0
    type(holder) :: pairs(2)
    type(tile), allocatable :: tiles(:)
  end type
  integer, target :: x(4), y(6)
  call every_way_back
  call allocated_again
  call at_depth
  call neighbours
  call strided
  call extended
  call changed_during_a_kernel
  call bare_pointer
  print '(a)', 'PASS'
contains
  subroutine every_way_back
    type(holder) :: h
    integer :: way
    do way = 1, 8
      h = holder(0, x, y, x)
      !$omp target data map(tofrom: h) if(way == 8)
      !$omp target enter data map(to: h)
      !$omp target enter data map(to: h%p, h%q)
      !$omp target
      h%n = way
      !$omp end target
      h = holder(0, y, x, y)
      select case (way)
      case (1)
        !$omp target update from(h)
      case (2)
        !$omp target update from(h%n)
      case (3)
        !$omp target update from(h) nowait
      case (4)
        !$omp target map(always, from: h)
        !$omp end target
      case (5)
        !$omp target
        h%n = way
        !$omp end target
        h%n = way
      case (6)
        !$omp target nowait
        h%n = way
        !$omp end target
        !$omp taskwait
        h%n = way
      end select
      !$omp taskwait
      if (way < 7 .and. h%n /= way) error stop 1
      call expect_swapped(h, 10 + way)
      !$omp target exit data map(release: h%p, h%q)
      !$omp target exit data map(from: h)
      !$omp end target data
      if (h%n /= way) error stop 2
      call expect_swapped(h, 20 + way)
    end do
  end subroutine

  subroutine expect_swapped(h, code)
    type(holder) :: h
    integer :: code
    if (.not. (associated(h%p, y) .and. associated(h%q, x) .and. associated(h%spare, y))) error stop code
  end subroutine

  ! The device gives the new array the address of the old one.
  subroutine allocated_again
    type(tile) :: t
    integer, allocatable :: other(:)
    integer :: step
    !$omp target enter data map(to: t)
    do step = 1, 2
      allocate (t%a(100), source=step)
      !$omp target
      t%a(50) = 10*t%a(50)
      !$omp end target
      if (t%a(50) /= 10*step .or. t%a(1) /= step) error stop 3
      deallocate (t%a)
      if (step == 1) allocate (other(100), source=-1)
    end do
    !$omp target exit data map(from: t)
    if (allocated(t%a)) error stop 4
  end subroutine

  subroutine at_depth
    type(chunk) :: c
    integer, allocatable :: spare(:)
    allocate (c%tiles(3))
    allocate (c%tiles(1)%a(2), c%tiles(2)%a(3), c%tiles(3)%a(4), source=0)
    c%pairs = holder(0, x, y, x)
    !$omp target data map(tofrom: c)
    !$omp target
    c%tiles(3)%a(4) = 7
    c%tiles(3)%n = 8
    c%pairs(2)%n = 9
    !$omp end target
    call move_alloc(c%tiles(2)%a, spare)
    call move_alloc(c%tiles(3)%a, c%tiles(2)%a)
    call move_alloc(spare, c%tiles(3)%a)
    c%pairs(2) = holder(0, y, x, y)
    !$omp end target data
    if (size(c%tiles(2)%a) /= 4 .or. size(c%tiles(3)%a) /= 3) error stop 5
    if (c%tiles(2)%a(4) /= 7 .or. c%tiles(3)%n /= 8 .or. c%pairs(2)%n /= 9) error stop 6
    call expect_swapped(c%pairs(2), 7)
  end subroutine

  ! The runtime holds an array of records as one allocation.
  subroutine neighbours
    type(tile) :: tiles(5)
    integer, allocatable :: spare(:)
    integer :: way, i
    do way = 1, 4
      do i = 1, 5
        tiles(i) = tile(0, spread(i, 1, i))
      end do
      !$omp target enter data map(to: tiles)
      call move_alloc(tiles(1)%a, spare)
      call move_alloc(tiles(5)%a, tiles(1)%a)
      call move_alloc(spare, tiles(5)%a)
      call touch(tiles(3), way)
      if (any(tiles(1)%a /= 5) .or. any(tiles(5)%a /= 1)) error stop 40 + way
      !$omp target exit data map(from: tiles)
      if (way < 3 .and. tiles(3)%n /= way) error stop 33
    end do
  end subroutine

  subroutine touch(t, way)
    type(tile) :: t
    integer :: way
    select case (way)
    case (1)
      !$omp target
      t%n = way
      !$omp end target
    case (2)
      !$omp target map(tofrom: t) nowait
      t%n = way
      !$omp end target
      !$omp taskwait
    case (3)
      !$omp target update from(t%n)
    case (4)
      !$omp target data map(tofrom: t)
      !$omp end target data
    end select
  end subroutine

  ! These records lie further apart than they are long.
  subroutine strided
    type outer
      type(holder) :: inner
      integer(8) :: between(7)
    end type
    type(outer), target :: all(3)
    type(holder), pointer :: inners(:)
    integer :: i
    all = outer(holder(0, x, y, x), 0)
    inners => all%inner
    !$omp target data map(tofrom: inners)
    !$omp target
    do i = 1, 3
      inners(i)%n = i
    end do
    !$omp end target
    all(3)%inner = holder(0, y, x, y)
    !$omp end target data
    if (any(all%inner%n /= [1, 2, 3])) error stop 8
    call expect_swapped(all(3)%inner, 9)
  end subroutine

  subroutine extended
    type, extends(tile) :: marked
      integer :: marks(5) = 3
    end type
    class(tile), allocatable :: grid(:, :), one
    integer :: i
    allocate (marked :: grid(3, 2), one)
    do i = 1, 3
      grid(i, 1)%a = [i]
      grid(i, 2)%a = [i, -i]
    end do
    one%a = [4]
    !$omp target map(tofrom: grid, one)
    grid(3, 2)%n = grid(2, 2)%a(2) + one%a(1)
    grid(2, 1)%a(1) = 20
    !$omp end target
    if (grid(3, 2)%n /= 2 .or. grid(2, 1)%a(1) /= 20) error stop 31
    select type (grid)
    type is (marked)
      if (any(grid%marks(5) /= 3)) error stop 32
    end select
  end subroutine

  ! The kernel is long, so that the host is all but sure to act while it runs.
  subroutine changed_during_a_kernel
    type(holder) :: h
    real(8) :: start
    integer :: i
    h = holder(1, y, x, x)
    !$omp target nowait map(tofrom: h%n)
    do i = 1, 3000000
      h%n = mod(h%n*31 + i, 1009)
    end do
    !$omp end target
    start = omp_get_wtime()
    do while (omp_get_wtime() < start + 0.005)
    end do
    h%spare => y
    !$omp taskwait
    call expect_swapped(h, 10)
  end subroutine

  ! A record that is on the device only for a pointer goes with that pointer.
  subroutine bare_pointer
    type(holder), target :: h
    h%q => x
    !$omp target enter data map(to: h%q)
    !$omp target enter data map(to: h%q)
    !$omp target exit data map(delete: h%q)
    !$omp target map(tofrom: h)
    h%n = 5
    !$omp end target
    if (h%n /= 5) error stop 30
  end subroutine
end program

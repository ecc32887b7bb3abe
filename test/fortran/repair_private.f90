! private and firstprivate on a plain target and on combined constructs, and copyprivate.
module presets
  implicit none
  type pair
    integer :: low, high
  end type
  type preset
    integer :: start = 9
    integer, allocatable :: list(:)
  end type
contains
  ! No directive marks this routine for the device.
  subroutine broadcast(total)
    integer :: total, scalar, fixed(3)
    integer, allocatable :: grown(:)
    type(preset) :: record
    !$omp parallel private(scalar, fixed, grown, record) reduction(+: total) num_threads(4)
    !$omp single
    allocate(grown(2))
    scalar = 5; fixed(3) = 3; grown(2) = 4
    !$omp end single copyprivate(scalar, fixed, grown)
    total = total + scalar + fixed(3) + grown(2) + record%start
    !$omp end parallel
  end subroutine
  subroutine defer(got)
    integer :: got(8), fixed(4), i
    integer, allocatable :: grown(:)
    type(pair) :: record
    character(12) :: text
    allocate(grown(3))
    record = pair(2, 3); text = achar(3)
    !$omp target teams distribute parallel do private(fixed, grown) firstprivate(record, text) map(from: got) nowait
    do i = 1, 8
      fixed(4) = record%low; grown(3) = size(grown)
      got(i) = fixed(4) + grown(3) + ichar(text(1:1))
    end do
  end subroutine
  subroutine defer_record(got)
    integer :: got(8), i
    type(preset) :: record
    allocate(record%list(5))
    !$omp target teams distribute parallel do private(record) map(tofrom: got) nowait
    do i = 1, 8
      got(i) = merge(size(record%list), 0, allocated(record%list))
    end do
  end subroutine
end module

program repair_private
  use presets
  implicit none
  type(preset) :: fresh
  type(pair) :: limits, spare
  integer :: table(0:2), work(4), bias, temporary, got(8), i
  integer, allocatable :: grown(:)
  table = [1, 2, 3]; work = -1; bias = 10; temporary = -1; limits = pair(4, 5); spare = pair(-1, -1)
  grown = [6, 7]

  ! The copies start from the host's values, even where the device has older ones.
  call make_resident(table, limits)
  table(0) = 100; limits%low = 40
  !$omp target firstprivate(table, bias, limits, grown) private(work, temporary, spare) map(from: got)
  work(4) = table(0); temporary = bias; spare = limits
  got(1) = work(4) + temporary + spare%low + grown(2)
  table(1) = 0; bias = 0; limits%high = 0; grown(1) = 0
  !$omp end target
  if (got(1) /= 157) error stop 1
  if (any(table /= [100, 2, 3]) .or. bias /= 10 .or. limits%high /= 5 .or. grown(1) /= 6) error stop 2
  if (any(work /= -1) .or. temporary /= -1 .or. spare%low /= -1) error stop 3

  !$omp target teams distribute parallel do firstprivate(table, bias, limits) map(from: got) nowait
  do i = 1, 8
    table(1) = i
    got(i) = table(1)*table(2) + bias + limits%high
  end do
  table(2) = 0; bias = 0
  !$omp taskwait
  if (any(got /= [(3*i + 15, i = 1, 8)])) error stop 4

  fresh%start = 0
  !$omp target teams distribute parallel do private(fresh) map(from: got)
  do i = 1, 8
    got(i) = merge(0, fresh%start, allocated(fresh%list))
  end do
  !$omp target private(fresh) map(tofrom: got)
  got(1) = got(1) + fresh%start
  !$omp end target
  if (got(1) /= 18 .or. any(got(2:) /= 9) .or. fresh%start /= 0) error stop 5

  fresh%list = [1, 2]
  !$omp target teams distribute parallel do private(fresh) map(from: got)
  do i = 1, 8
    fresh%list(2) = i
    got(i) = fresh%start + size(fresh%list) + fresh%list(2)
  end do
  if (any(got /= [(11 + i, i = 1, 8)]) .or. fresh%list(2) /= 2) error stop 6

  ! The argument is a constant in read-only memory, so a copy back would crash.
  call use_as_scratch([1, 2, 3, 4])
  if (any(got /= [(2*i, i = 1, 8)])) error stop 7
  call strings('hello')
  call shapes(got(::2), 4)
  call components
  call broadcasts
  call time_loop
  call optionals(3, .true.)
  call optionals()

  ! The originals are gone when the kernel runs.
  call defer(got)
  call overwrite_stack
  !$omp taskwait
  if (any(got /= 8)) error stop 8
  call defer_record(got)
  call overwrite_stack
  !$omp taskwait
  if (any(got /= 5)) error stop 9
  print '(a)', 'PASS'
contains
  subroutine strings(assumed)
    character(*) :: assumed
    character(12) :: long, own
    character(2) :: pairs(3)
    long = 'abcdefghijkl'; own = 'x'; pairs = ['ab', 'cd', 'ef']
    !$omp target firstprivate(assumed, long, pairs) private(own) map(from: got)
    own = long
    got(1) = ichar(own(12:12)) + ichar(assumed(2:2)) + ichar(pairs(3)(2:2))
    assumed(1:1) = 'z'; pairs(1) = 'zz'
    !$omp end target
    if (got(1) /= 108 + 101 + 102 .or. own /= 'x' .or. pairs(1) /= 'ab') error stop 10
  end subroutine
  ! Only a part of one original is resident, and another is a dangling pointer.
  subroutine shapes(assumed, n)
    integer :: assumed(-1:), n, automatic(2:n), sizes(4), i
    integer, allocatable :: partly(:), never(:)
    integer, pointer :: dangling(:), freed(:)
    allocate(partly(0:5), freed(3))
    dangling => freed
    deallocate(freed)
    !$omp target data map(partly(2:3))
    !$omp target teams distribute parallel do private(assumed, automatic, partly, never, dangling) map(from: sizes)
    do i = 1, 4
      assumed(2) = ubound(assumed, 1); automatic(n) = size(automatic); partly(5) = ubound(partly, 1)
      dangling => null()
      sizes(i) = merge(0, assumed(2) + automatic(n) + partly(5), allocated(never))
    end do
    !$omp target private(assumed, automatic, partly, never) map(tofrom: sizes)
    assumed(2) = ubound(assumed, 1); automatic(n) = size(automatic); partly(5) = ubound(partly, 1)
    sizes(1) = sizes(1) + merge(0, assumed(2) + automatic(n) + partly(5), allocated(never))
    !$omp end target
    !$omp end target data
    if (any(sizes /= [20, 10, 10, 10])) error stop 11
  end subroutine
  subroutine components
    type(preset) :: one, several(2)
    one%list = [1, 2, 3]; several(2)%list = [4, 5]
    !$omp target private(one, several) map(from: got)
    one%list(3) = one%start; several(2)%list(2) = size(several(2)%list)
    got(1) = one%list(3) + several(2)%list(2)
    !$omp end target
    if (got(1) /= 11 .or. one%list(3) /= 3) error stop 12
    !$omp target teams distribute parallel do firstprivate(one) map(from: got)
    do i = 1, 8
      one%list(1) = i
      got(i) = one%list(1)*one%list(3)
    end do
    if (got(8) /= 24 .or. one%list(1) /= 1) error stop 14
    !$omp target firstprivate(several) map(from: got)
    several(2)%list(1) = 10*several(2)%list(2)
    got(1) = several(2)%list(1) + several(2)%start
    !$omp end target
    if (got(1) /= 59 .or. several(2)%list(1) /= 4) error stop 16
  end subroutine
  subroutine optionals(first, own)
    integer, optional :: first
    logical, optional :: own
    !$omp target teams distribute parallel do firstprivate(first) private(own) map(from: got)
    do i = 1, 8
      got(i) = merge(10, 0, present(own))
      if (present(first)) got(i) = got(i) + first
    end do
    !$omp target firstprivate(first) map(tofrom: got)
    if (present(first)) got(1) = got(1) + first
    !$omp end target
    if (got(1) /= merge(16, 0, present(first))) error stop 17
  end subroutine
  subroutine broadcasts
    integer :: total
    total = 0
    !$omp target map(tofrom: total)
    call broadcast(total)
    !$omp end target
    if (total /= 4*(5 + 3 + 4 + 9)) error stop 13
  end subroutine
  ! Together the copies are larger than a GPU's heap.
  subroutine time_loop
    type(preset) :: large
    integer :: step
    allocate(large%list(2**20))
    do step = 1, 4
      !$omp target private(large) map(from: got) nowait
      got(1) = size(large%list)
      !$omp end target
    end do
    !$omp taskwait
    if (got(1) /= 2**20) error stop 15
  end subroutine
  subroutine overwrite_stack
    integer, volatile :: junk(4000)
    junk = -1
  end subroutine
  subroutine make_resident(array, record)
    integer :: array(3)
    type(pair) :: record
    !$omp target enter data map(to: array, record)
  end subroutine
  subroutine use_as_scratch(scratch)
    integer :: scratch(4), i
    !$omp target teams distribute parallel do private(scratch) map(from: got)
    do i = 1, 8
      scratch(3) = i
      got(i) = scratch(3)
    end do
    !$omp target private(scratch) map(tofrom: got)
    scratch(1) = 2
    do i = 1, 8
      got(i) = got(i)*scratch(1)
    end do
    !$omp end target
  end subroutine
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

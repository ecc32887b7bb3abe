! Each routine makes one mistake unless `fixed` is set. Inputs/expect.py reads the marks.
! RUN: ferry --sanitize %flang %{flang-device} %s -o %t && %expect %t %s
module mistakes
  use omp_lib
  use iso_c_binding
  implicit none
  logical :: fixed
  real :: gain = 1
  !$omp declare target enter(gain)
  type pair
    integer :: steps = 0
    real, pointer :: a(:) => null(), b(:) => null()
  end type
contains
  subroutine require(holds)
    logical :: holds
    if (.not. holds) error stop 'wrong result'
  end subroutine

  subroutine add_one(v)
    real :: v(:)
    integer :: i
    !$omp target teams distribute parallel do num_teams(1)
    do i = 1, size(v)
      v(i) = v(i) + 1  !! element: note a kernel wrote !! lost: note a kernel wrote
    end do
  end subroutine

  subroutine host_reads(way)
    character(*) :: way
    real, allocatable :: heat(:), copy(:)
    character(200) :: line
    logical :: even(8)
    even = reshape([logical ::], [8], pad=[.false., .true.])
    allocate (heat(8), source=0.0)
    !$omp target data map(to: heat)  !! element: note element 8 of its 8
    call add_one(heat)
    !$omp target update from(heat(1:7))
    !$omp target update from(heat(8:8)) if(fixed)
    select case (way)
    case ('element')
      call require(heat(8) == 1)  !! element: stale-on-host 'heat' !! element: note from(heat)
    case ('intrinsic')
      call require(norm2(heat) > 2.8)  !! intrinsic: stale-on-host 'heat'
    case ('packed')
      copy = pack(heat, even)  !! packed: stale-on-host 'heat'
    case ('unpacked')
      copy = unpack([1., 1., 1., 1.], .not. even, heat)  !! unpacked: stale-on-host 'heat'
    case ('masked')
      call require(sum(heat, mask=even) == 4)  !! masked: stale-on-host 'heat'
    case ('constructor')
      copy = [heat(5:), heat(:4)]  !! constructor: stale-on-host 'heat'
    case ('appended')
      copy = [heat(:4), heat(8)]  !! appended: stale-on-host 'heat'
    case ('output')
      write (line, *) heat(2::2)  !! output: stale-on-host 'heat'
    case ('assignment')
      copy = heat  !! assignment: stale-on-host 'heat'
    case ('threads')
      !$omp parallel num_threads(3)
      call require(heat(6 + omp_get_thread_num()) == 1)  !! threads: stale-on-host 'heat'
      !$omp end parallel
    case ('section')
      call require(total(heat(2::2)) == 4)
    end select
    !$omp end target data
  end subroutine

  real function total(v)
    real :: v(4)
    total = v(1) + v(2) + v(3) + v(4)  !! section: stale-on-host 'heat' !! dropped: stale-on-host 'heat'
  end function

  subroutine dropped_section
    real :: heat(8)
    heat = 0
    !$omp target data map(to: heat)
    call add_one(heat)
    !$omp target update from(heat) if(fixed)
    !$omp end target data
    call require(total(heat(2::2)) == 4)  !! dropped: note back before this call
  end subroutine

  subroutine kernel_reads(way)
    character(*) :: way
    real :: table(4), got
    character(8) :: line
    line = '1 2 3 4'
    table = 9
    !$omp target data map(to: table)
    select case (way)
    case ('written')
      table(4) = 4  !! written: note the host wrote
    case ('input')
      read (line, *) table  !! input: note the host wrote
    case ('item')
      read (line(7:), *) table(4)  !! item: note the host wrote
    case ('random')
      call random_number(table)  !! random: note the host wrote
    end select
    !$omp target update to(table) if(fixed)
    !$omp target map(from: got)  !! written: note target update to(table)
    got = table(4)  !! written: stale-on-device 'table' !! input: stale-on-device 'table' !! item: stale-on-device 'table' !! random: stale-on-device 'table'
    !$omp end target
    !$omp end target data
    call require(got <= 4)
  end subroutine

  real function amplified(x)
    !$omp declare target
    real :: x
    amplified = gain*x  !! global: stale-on-device 'gain'
  end function

  subroutine global
    real :: x
    x = 2
    gain = 3
    !$omp target update to(gain) if(fixed)
    !$omp target map(x)
    x = amplified(x)
    !$omp end target
    call require(x == 6)
  end subroutine

  subroutine letter
    character(7) :: word
    word = 'planets'
    !$omp target data map(to: word)
    !$omp target map(word)
    word(7:7) = '!'
    !$omp end target
    call require(word(1:6) == 'planet')
    !$omp target update from(word) if(fixed)
    call require(word(7:7) == '!')  !! letter: stale-on-host 'word'
    !$omp end target data
  end subroutine

  subroutine unsent
    real :: a(4)
    a = 1
    !$omp target data map(from: a)  !! unsent: note was mapped here
    !$omp target update to(a) if(fixed)
    !$omp target
    a(2) = a(2) + 1  !! unsent: uninitialized 'a'
    !$omp end target
    !$omp end target data
  end subroutine

  subroutine boundary
    real :: a(4)
    integer :: first
    a = 1
    first = merge(1, 2, fixed)
    !$omp target map(from: a)  !! boundary: note garbage
    a(first:) = 2
    !$omp end target
    call require(a(1) == 2)  !! boundary: uninitialized 'a'
  end subroutine

  subroutine scratch
    type(c_ptr) :: block
    real, pointer :: p(:)
    real :: got
    logical :: writes
    writes = fixed
    block = omp_target_alloc(16_c_size_t, omp_get_default_device())
    call c_f_pointer(block, p, [4])
    !$omp target has_device_addr(p) map(from: got)
    if (writes) p(3) = 1
    got = p(3)  !! scratch: uninitialized omp_target_alloc
    !$omp end target
    call omp_target_free(block, omp_get_default_device())
  end subroutine

  subroutine lose(way)
    character(*) :: way
    real :: a(4), got
    a = 1
    !$omp target data map(to: a)
    call add_one(a)
    !$omp target update from(a) if(fixed)
    !$omp end target data
    if (way == 'lost') call require(a(1) == 2)  !! lost: lost-write 'a'
    !$omp target map(to: a) map(from: got)
    got = a(1)  !! resent: lost-write 'a'
    !$omp end target
  end subroutine

  subroutine overwrite_device
    real :: a(4)
    a = 1
    !$omp target data map(tofrom: a)
    call add_one(a)
    !$omp target update from(a) if(fixed)
    a(1) = 7
    !$omp target update to(a)  !! overwrite_device: overwrite 'a'
    !$omp end target data
    call require(a(2) == 2)
  end subroutine

  subroutine overwrite_host
    type(pair) :: state
    !$omp target data map(tofrom: state)  !! overwrite_host: overwrite 'state'
    state%steps = 1  !! overwrite_host: note the host wrote
    !$omp target update to(state%steps) if(fixed)
    !$omp end target data
    call require(state%steps == 1)
  end subroutine

  subroutine outside(first, last)
    integer, value :: first, last
    real :: a(100000)
    a = 0
    if (fixed) first = 50000
    if (fixed) last = 50009
    !$omp target map(a(50000:50009))  !! past: note 1 element past !! far: note 49999 elements before
    a(first) = 1  !! before: out-of-section 'a' !! far: out-of-section 'a'
    a(last) = 1  !! past: out-of-section 'a'
    !$omp end target
  end subroutine

  subroutine touch(state)
    type(pair) :: state
    !$omp declare target
    state%b(2) = 3  !! unattached: host-pointer 'state' !! swapped: stale-on-device 'state'
  end subroutine

  subroutine pointers(way)
    character(*) :: way
    type(pair) :: state
    real, pointer :: other(:)
    allocate (state%a(4), other(4), source=0.0)
    state%b => other
    !$omp target enter data map(to: state)
    !$omp target enter data map(to: state%a)
    !$omp target enter data map(to: state%b) if(fixed .or. way == 'swapped')
    if (way == 'swapped') state%b => state%a  !! swapped: note the host wrote
    !$omp target enter data map(to: state%b) if(fixed)
    !$omp target map(alloc: state)
    call touch(state)
    !$omp end target
    !$omp target exit data map(delete: state%a)
    state%b => other
    !$omp target exit data map(delete: state%b)
    !$omp target exit data map(delete: state)
  end subroutine

  subroutine device_address
    real, target :: a(4)
    real, pointer :: p(:)
    a = 1
    p => a
    !$omp target data map(to: a)
    !$omp target data use_device_addr(a) if(.not. fixed)
    call c_f_pointer(c_loc(a), p, [4])
    !$omp end target data
    call require(p(2) == 1)  !! device_address: device-pointer 'a'
    !$omp end target data
  end subroutine

  subroutine absent
    real :: a(4)
    !$omp target data map(alloc: a) if(fixed)
    !$omp target map(present, alloc: a)  !! absent: not-present 'a'
    a = 1
    !$omp end target
    !$omp end target data
  end subroutine

  subroutine free_early(way)  !! automatic: freed-while-mapped 'work'
    character(*) :: way
    real, allocatable :: work(:)
    allocate (work(4))
    !$omp target enter data map(alloc: work)  !! deallocated: note was mapped here
    !$omp target exit data map(delete: work) if(fixed)
    if (way == 'deallocated') deallocate (work)  !! deallocated: freed-while-mapped 'work'
    if (way == 'regrown') work = [1, 2, 3, 4, 5]  !! regrown: freed-while-mapped 'work'
  end subroutine

  subroutine on_stack
    real :: work(4)
    !$omp target enter data map(alloc: work)
    !$omp target exit data map(delete: work) if(fixed)
  end subroutine  !! on_stack: freed-while-mapped 'work'

  subroutine race(way)
    character(*) :: way
    real :: a(4), b(4)
    a = 1
    !$omp target data map(alloc: b)
    !$omp target map(to: a) nowait depend(out: b)  !! changed: note 'nowait'
    b = a
    !$omp end target
    ! Neither of these waits for it.
    !$omp parallel num_threads(2)
    !$omp barrier
    !$omp end parallel
    !$omp task depend(in: a) if(.false.)
    !$omp end task
    if (fixed) then
      !$omp task depend(in: b) if(.false.)
      !$omp end task
    end if
    select case (way)
    case ('changed')
      a(1) = 2  !! changed: not-waited-for 'a'
    case ('fetched')
      !$omp target update from(b)  !! fetched: not-waited-for 'b'
    case ('rival')
      !$omp target nowait
      b(1) = b(2)  !! rival: not-waited-for 'b'
      !$omp end target
    end select
    !$omp taskwait
    !$omp end target data
  end subroutine

  subroutine unordered(way)
    character(*) :: way
    real :: a(4), got
    a = 1
    !$omp target data map(to: a) if(way /= 'consumer')
    select case (way)
    case ('consumer')
      !$omp target map(from: a) nowait
      a = 2
      !$omp end target
    case ('sending')
      a = 2
      !$omp target update to(a) nowait
    end select
    if (fixed) then
      !$omp taskwait
    end if
    !$omp target map(to: a) map(from: got)
    got = a(2)  !! consumer: not-waited-for 'a' !! sending: not-waited-for 'a'
    !$omp end target
    !$omp end target data
  end subroutine

  ! The input restores what the host had, which a kernel has changed since.
  subroutine restart
    real :: a(4)
    character(8) :: line
    line = '1 1 1 1'
    a = 1
    !$omp target data map(to: a)
    !$omp target
    a = 2
    !$omp end target
    read (line, *) a
    !$omp target update to(a) if(fixed)
    !$omp target
    a(1) = a(2)  !! restart: stale-on-device 'a'
    !$omp end target
    !$omp end target data
  end subroutine

  subroutine other_device
    real :: a(4)
    a = 1
    !$omp target data map(to: a) device(1)
    !$omp target map(a) device(0)
    a = 2
    !$omp end target
    !$omp target update to(a) device(1) if(fixed)
    !$omp target device(1)
    a(1) = a(2)  !! other_device: stale-on-device 'a'
    !$omp end target
    !$omp end target data
  end subroutine

  subroutine result
    real :: s
    !$omp target map(from: s) nowait
    s = 1
    !$omp end target
    if (fixed) then
      !$omp taskwait
    end if
    call require(s == 1)  !! result: not-waited-for 's'
  end subroutine
end module

program main
  use mistakes
  implicit none
  character(20) :: way
  call get_command_argument(1, way)
  fixed = command_argument_count() > 1
  print '(a)', 'start'
  select case (way)
  case ('element', 'intrinsic', 'output', 'assignment', 'threads', 'section', 'packed', &
        'unpacked', 'masked', 'constructor', 'appended')
    call host_reads(way)
  case ('written', 'input', 'item', 'random')
    call kernel_reads(way)
  case ('dropped'); call dropped_section
  case ('global'); call global
  case ('letter'); call letter
  case ('unsent'); call unsent
  case ('boundary'); call boundary
  case ('scratch'); call scratch
  case ('lost', 'resent'); call lose(way)
  case ('overwrite_device'); call overwrite_device
  case ('overwrite_host'); call overwrite_host
  case ('before'); call outside(49999, 50009)
  case ('far'); call outside(1, 50009)
  case ('past'); call outside(50000, 50010)
  case ('unattached', 'swapped'); call pointers(way)
  case ('device_address'); call device_address
  case ('absent'); call absent
  case ('automatic', 'deallocated', 'regrown'); call free_early(way)
  case ('on_stack'); call on_stack
  case ('changed', 'fetched', 'rival'); call race(way)
  case ('consumer', 'sending'); call unordered(way)
  case ('restart'); call restart
  case ('other_device'); call other_device
  case ('result'); call result
  case default; error stop 'no such case'
  end select
  print '(a)', 'PASS'
end program

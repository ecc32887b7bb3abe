! RUN: env FERRY_OPTIONS=--check %offload-flang -S -emit-llvm -O0 %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s
! RUN: env FERRY_OPTIONS=--check %offload-flang -S -emit-llvm -O2 -g %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s

module kernels
contains
  subroutine locals(n)
    real :: a(100), s
    real, allocatable :: heap(:)
    allocate(heap(n))
    ! warning: the kernel writes 'a' and the host reads it on line @+6, but 'to' copies nothing back; map it 'tofrom' [lost-write]
    ! warning: writes 'heap' and the host reads it on line @+7
    !$omp target teams distribute parallel do map(to: a, heap)
    do i = 1, n
      a(i) = 1
      heap(i) = 2
    end do

    if (a(1) /= 1) stop 1
    print *, sum(heap)
    s = 0
    ! warning: writes 's'
    !$omp target map(to: s)
    !$omp parallel do reduction(+: s)
    do i = 1, n
      s = s + 1
    end do
    !$omp end target
    print *, s
  end subroutine

  subroutine assumed_shape(a, b)
    real :: a(:), b(:)
    ! warning: writes 'a'
    !$omp target map(to: a) map(from: b)
    a(1) = 1
    b(1) = 1
    !$omp end target
    print *, a(1)
  end subroutine

  subroutine read_by_caller(a)
    real :: a(:)
    ! warning: writes 'a'
    !$omp target teams distribute parallel do map(to: a)
    do i = 1, size(a)
      a(i) = 1
    end do
  end subroutine

  subroutine show(a)
    real :: a(100)
    print *, a
  end subroutine

  subroutine fetch(a)
    real :: a(100)
    !$omp target update from(a)
  end subroutine

  subroutine held_on_the_device()
    real :: a(100), b(100)
    !$omp target data map(to: a)
    ! warning: writes 'a' ... the map on line @-2 keeps it on the device; add 'target update from' after the kernel
    !$omp target
    a(1) = 1
    !$omp end target
    !$omp end target data
    call show(a)
    !$omp target enter data map(to: b)
    ! warning: writes 'b' ... the map on line @-2 keeps it
    !$omp target map(tofrom: b)
    b(1) = 1
    !$omp end target
    !$omp target exit data map(delete: b)
    print *, maxval(b)
  end subroutine

  subroutine brought_back()
    real :: a(100), b(100), c(100), d(100), e(100)
    !$omp target data map(tofrom: a)
    !$omp target map(to: a)
    a(1) = 1
    !$omp end target
    !$omp end target data
    !$omp target enter data map(to: b, c, d, e)
    !$omp target map(to: b, c, d) map(always, from: e)
    b(1) = 1
    c(1) = 1
    d(1) = 1
    e(1) = 1
    !$omp end target
    !$omp target update from(b)
    !$omp target exit data map(from: c)
    call fetch(d)
    print *, a, b, c, d, e
  end subroutine

  subroutine another_section_is_held(n)
    real :: a(100)
    !$omp target data map(to: a(1:n))
    !$omp target map(tofrom: a(n + 1:100))
    do i = n + 1, 100
      a(i) = 1
    end do
    !$omp end target
    !$omp end target data
    print *, a
  end subroutine

  subroutine components(n)
    type record
      real :: x(10), y(10)
    end type
    type(record) :: r
    ! warning: writes 'r%y'
    !$omp target teams distribute parallel do map(to: r%x, r%y)
    do i = 1, n
      r%y(i) = r%x(i)
    end do
    print *, r%x, r%y
    !$omp target teams distribute parallel do map(from: r%x) map(to: r%y)
    do i = 1, n
      r%x(i) = r%y(i)
    end do
    print *, r%x, r%y
  end subroutine

  subroutine two_allocatables()
    real, allocatable :: a(:), b(:)
    allocate(a(100), b(100))
    a = [(i, i = 1, 100)]
    b = a
    ! warning: writes 'a'
    !$omp target teams distribute parallel do map(to: a) map(from: b)
    do i = 1, 100
      a(i) = 1
      b(i) = 1
    end do
    b = a
  end subroutine

  subroutine other_elements(n, dummy)
    real :: interior(100), dummy(:)
    real, allocatable :: heap(:), first(:)
    allocate(heap(n), first(n))
    ! warning: writes 'first'
    !$omp target map(to: heap, first, dummy)
    heap(1) = 1
    first(1) = 1
    dummy(2) = 1
    !$omp end target
    !$omp target teams distribute parallel do map(to: interior)
    do i = 2, n
      interior(i) = 1
    end do
    print *, heap(2), first(1), dummy(3), interior(1)
  end subroutine

  subroutine scratch_data(flag)
    real :: unread(100), assigned(100), looped(100), half(100), other(100)
    logical :: flag
    !$omp target teams distribute parallel do map(to: unread, assigned, looped, half)
    do i = 1, 50
      unread(i) = 1
      assigned(i) = 1
      looped(i) = 1
      half(i) = 1
    end do
    assigned = 0
    do i = 1, 100
      looped(i) = 0
    end do
    print *, assigned, looped, half(51), half(60:70)
    do i = 51, 100
      if (half(i) /= 0) stop 1
    end do
    if (flag) then
      !$omp target map(to: other)
      other(1) = 1
      !$omp end target
    else
      print *, other
    end if
  end subroutine
end module

program main
  use kernels
  type box
    integer :: n
    real, pointer :: p(:)
  end type
  real :: x(100), passed(100)
  real, allocatable :: heap(:)
  type(box) :: b
  allocate(heap(100), b%p(100))
  x = 0
  heap = 0
  ! warning: writes 'x' and the host reads it on line @+7
  ! warning: writes 'heap' and the host reads it on line @+8
  ! warning: writes 'b%p' and the host reads it on line @+9
  !$omp target map(to: x, heap, b%p)
  do i = 1, 100
    x(i) = 1
    heap(i) = 1
    b%p(i) = 1
  end do
  !$omp end target
  print *, x
  if (any(heap /= 1)) stop 1
  print *, b%p(3)
  call read_by_caller(passed)
  print *, passed(7)
end program

! RUN: env FERRY_OPTIONS=--check %offload-flang --offload-host-only -S -emit-llvm -O0 %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s
! RUN: env FERRY_OPTIONS=--check %offload-flang --offload-host-only -S -emit-llvm -O2 -g %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s

! The host reads inside a data region, which copies back only when it ends.
module regions
  type state
    integer :: turns
    real, allocatable :: u(:), v(:)
  end type
  type pair
    real, allocatable :: u(:), v(:)
    real :: f(10), g(10)
  end type
  real, allocatable :: heap(:, :)
contains
  subroutine own_kernels(dummy, shaped, s, n)
    real :: local(0:99), dummy(n), shaped(:), total
    real, pointer :: aimed(:)
    type(state) :: s
    allocate(aimed(n))
    !$omp target data map(tofrom: local, dummy, aimed, total) map(from: shaped, heap, s%u)
    ! warning: the kernel writes 'local' and the host reads it on line @+4, but the map on line @-3 keeps it on the device until its region ends; add 'target update from' before the read [lost-write]
    ! warning: writes 'aimed'
    !$omp target teams distribute parallel do
    do i = 1, 99
      local(i) = 1; aimed(i) = 1
    end do
    x = local(5) + aimed(5)
    ! warning: writes 'dummy(1:n)'
    ! warning: writes 'shaped'
    !$omp target teams distribute parallel do map(tofrom: dummy(1:n))
    do i = 1, n
      dummy(i) = 1; shaped(i) = 1
    end do
    x = dummy(1) + sum(shaped)
    ! warning: writes 'heap'
    ! warning: writes 's%u'
    !$omp target teams distribute parallel do collapse(2)
    do j = 1, n
      do i = 1, n
        heap(i, j) = 1; s%u(i) = 1
      end do
    end do
    x = sum(heap(1:n, 1:n)) + s%u(2)
    ! warning: writes 'total'
    !$omp target teams distribute parallel do reduction(+: total)
    do i = 1, n
      total = total + 1
    end do
    print *, total, x
    !$omp end target data
  end subroutine

  subroutine near_misses(n)
    real :: updated(100), forced(100), beside(100), after(100), unwritten(100), set(100)
    !$omp target data map(tofrom: updated, forced, beside, after, unwritten, set)
    !$omp target teams distribute parallel do map(always, from: forced)
    do i = 1, 50
      updated(i) = unwritten(i); forced(i) = 1; beside(i) = 1; after(i) = 1; set(i) = 1
    end do
    !$omp target update from(updated)
    set(1) = 2
    print *, updated(1), forced(1), beside(51), unwritten(1), set(1)
    !$omp end target data
    print *, after(1)
  end subroutine

  subroutine step(v, n)
    real :: v(n)
    ! warning: the kernel writes 'heat' and the host reads it on line ... until its region ends
    !$omp target teams distribute parallel do
    do i = 1, n
      v(i) = v(i) + 1
    end do
  end subroutine

  subroutine smooth(v)
    real :: v(:)
    ! warning: the kernel writes 'model%v' and the host reads it
    !$omp target teams distribute parallel do map(tofrom: v)
    do i = 1, size(v)
      v(i) = v(i) / 2
    end do
  end subroutine

  subroutine advance(s)
    type(state) :: s
    call smooth(s%v)
  end subroutine

  subroutine fill(v)
    real :: v(100)
    !$omp target teams distribute parallel do
    do i = 1, 100
      v(i) = 1
    end do
  end subroutine

  subroutine fetch(v)
    real :: v(100)
    !$omp target update from(v)
  end subroutine

  subroutine callers()
    real, allocatable :: heat(:)
    real :: fetched(100), loose(100), after(100)
    type(state) :: model
    allocate(heat(100), model%v(100), source=0.0)
    !$omp target data map(tofrom: heat, fetched, after, model%v)
    do k = 1, 10
      call step(heat, 100)
      call step(heat, 100)
    end do
    x = heat(5)
    call advance(model)
    x = model%v(1)
    call fill(fetched)
    call fetch(fetched)
    call fill(loose)
    x = fetched(1) + loose(1)
    call fill(after)
    !$omp end target data
    print *, after(1), x
  end subroutine

  subroutine sized(x, n)
    real :: x(n)
    !$omp target teams distribute parallel do map(tofrom: x(1:n))
    do i = 1, n
      x(i) = 1
    end do
  end subroutine

  subroutine ten(x)
    real :: x(10)
    !$omp target teams distribute parallel do
    do i = 1, 10
      x(i) = 1
    end do
  end subroutine

  subroutine shaped_fill(x)
    real :: x(:)
    !$omp target teams distribute parallel do
    do i = 1, size(x)
      x(i) = 1
    end do
  end subroutine

  subroutine other_elements(n)
    real :: a(100), c(10,10), b(100), e(100), h(100)
    type(pair) :: s, r, w
    ! The region holds other data than the kernel gets.
    !$omp target data map(a(51:100))
    call sized(a, 50)
    print *, a(1)
    !$omp end target data
    !$omp target data map(c(:,1))
    call sized(c(1,2), 10)
    print *, c(1,2)
    !$omp end target data
    !$omp target data map(s%g)
    call sized(s%f, 10)
    print *, s%f(1)
    !$omp end target data
    !$omp target data map(w%f)
    call sized(w%g, 10)
    print *, w%g(1)
    !$omp end target data
    ! The host reads elements that the kernel does not write.
    !$omp target data map(b)
    call sized(b, 10)
    print *, b(50)
    !$omp end target data
    !$omp target data map(e)
    call shaped_fill(e(1:10))
    print *, e(50)
    !$omp target teams distribute parallel do
    do i = 1, 99, 2
      e(i) = 1
    end do
    print *, e(52)
    !$omp end target data
    !$omp target data map(h(1:n))
    call ten(h(91))
    print *, h(91)
    !$omp end target data
    allocate(r%u(10), r%v(10))
    !$omp target data map(r)
    call shaped_fill(r%u)
    !$omp target update from(r)
    print *, r%u(1)
    !$omp end target data
  end subroutine

  subroutine components
    type pair
      real :: x, f
    end type
    type(pair) :: a(5)
    !$omp target data map(a)
    !$omp target
    do i = 1, 5
      a(i)%f = 7
    end do
    !$omp end target
    print *, a%x, sum(a%x), a(2)%x
    ! warning: the kernel writes 'a' and the host reads it on line @+5
    !$omp target
    do i = 1, 5
      a(i)%x = 7
    end do
    !$omp end target
    print *, a(2)%x
    !$omp end target data
  end subroutine

  subroutine halo(n)
    real :: u(0:n+1, 0:n+1), v(0:101), w(0:101,0:101)
    !$omp target data map(u, v, w)
    !$omp target teams distribute parallel do collapse(2)
    do j = 1, n
      do i = 1, n
        u(i,j) = 1
      end do
    end do
    print *, u(0,0), u(n+1,1)
    !$omp target teams distribute parallel do
    do i = 1, n
      v(i) = 1
    end do
    print *, v(n+1), v(0)
    !$omp target teams distribute parallel do collapse(2)
    do j = 1, 100
      do i = 1, 100
        w(i,j) = 1
      end do
    end do
    print *, w(0,5), sum(w(0,:))
    print *, v(0:n+1:n+1), w(:, 0:101:101)
    !$omp end target data
  end subroutine
end module

program entered
  real :: a(100)
  !$omp target enter data map(to: a)
  do k = 1, 10
    call first(a)
    call second(a)
  end do
  print *, a(1)
  !$omp target exit data map(from: a)
  call elsewhere()
contains
  subroutine first(x)
    real :: x(100)
    ! warning: the kernel writes 'a' and the host reads it on line @-7, but the map on line @-12 keeps it on the device; add
    !$omp target
    x(1) = 1
    !$omp end target
  end subroutine

  subroutine second(x)
    real :: x(100)
    !$omp target
    x(2) = x(1)
    !$omp end target
  end subroutine
end program

! RUN: env FERRY_OPTIONS=--check %offload-flang -S -emit-llvm -O0 %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s
! RUN: env FERRY_OPTIONS=--check %offload-flang -S -emit-llvm -O2 -g %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s

module kernels
contains
  subroutine locals(n)
    real :: a(100), s
    real, allocatable :: heap(:)
    allocate(heap(n))
    a = 1
    heap = 1
    ! warning: the kernel reads 'a' on line @+2 before it writes it, but 'from' copies nothing to the device; map it 'tofrom' [uninitialized-read]
    !$omp target map(from: a)
    do i = 1, 100
      a(i) = a(i) + 1
    end do
    !$omp end target
    ! warning: reads 'heap' ... 'alloc' copies nothing to the device; map it 'to'
    !$omp target teams distribute parallel do map(alloc: heap) map(from: a)
    do i = 1, n
      a(i) = heap(i)
    end do
    s = 0
    ! warning: reads 's'
    !$omp target map(from: s)
    !$omp parallel do reduction(+: s)
    do i = 1, n
      s = s + 1
    end do
    !$omp end target
    print *, a, s
  end subroutine

  subroutine written_first(flag)
    real :: a(100), scratch(100)
    logical :: flag
    !$omp target map(from: a) map(alloc: scratch)
    do i = 1, 100
      scratch(i) = i
      a(i) = scratch(i)
    end do
    !$omp end target
    !$omp target map(from: a)
    do i = 1, 100
      if (i > 1) scratch(i) = a(i - 1)
      a(i) = i
    end do
    !$omp end target
    ! The inner loop does not turn until a(1) is written.
    !$omp target map(from: a)
    do k = 1, 100
      s = 1
      do i = 1, k - 1
        s = s + a(i)
      end do
      a(k) = s
    end do
    !$omp end target
  end subroutine

  subroutine present_already()
    real :: a(100), b(100)
    !$omp target enter data map(to: b)
    !$omp target data map(to: a)
    !$omp target map(from: a) map(alloc: b)
    a(1) = a(1) + b(1)
    !$omp end target
    !$omp end target data
  end subroutine

  subroutine mapped_by_caller(a)
    real :: a(:)
    !$omp target map(alloc: a)
    a(1) = a(1) + 1
    !$omp end target
  end subroutine

  subroutine not_mapped_by_caller(a)
    real :: a(:)
    ! warning: reads 'a'
    !$omp target map(from: a)
    a(1) = a(1) + 1
    !$omp end target
  end subroutine

  subroutine load(a)
    real :: a(100)
    !$omp target enter data map(to: a)
  end subroutine
end module

program main
  use kernels
  type record
    real :: x(10), y(10)
  end type
  real :: x(100), held(100), passed(100), loaded(100)
  real, allocatable :: heap(:)
  real, target :: aliased(100)
  real, pointer :: alias(:)
  type(record) :: r
  allocate(heap(100))
  x = 1
  ! warning: reads 'x'
  ! warning: reads 'heap'
  !$omp target teams distribute parallel do map(from: x, heap)
  do i = 1, 100
    x(i) = 2 * x(i)
    heap(i) = 2 * heap(i)
  end do
  ! warning: reads 'r%y'
  !$omp target map(to: r%x) map(from: r%y)
  r%y(1) = r%y(1) + r%x(1)
  !$omp end target
  !$omp target map(to: r%x) map(from: r%y)
  r%y(k) = r%x(k)
  !$omp end target
  ! A map that comes later does not help.
  !$omp target enter data map(to: x)

  !$omp target data map(held)
  call mapped_by_caller(held)
  !$omp end target data
  call not_mapped_by_caller(passed)
  call load(loaded)
  alias => aliased
  !$omp target enter data map(to: alias)
  !$omp target map(alloc: loaded, aliased)
  loaded(1) = loaded(1) + aliased(1)
  !$omp end target
end program

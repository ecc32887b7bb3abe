! RUN: env FERRY_OPTIONS=--check %offload-flang --offload-host-only -S -emit-llvm -O0 %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s
! RUN: env FERRY_OPTIONS=--check %offload-flang --offload-host-only -S -emit-llvm -O2 -g %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s

! Every array is named as it is where the loop is.
module weather
  type base
    real, allocatable :: inherited(:)
  end type
  type, extends(base) :: fields
    integer :: turns
    real, allocatable :: u(:), v(:)
    real :: fixed(100)
  end type
  type world
    type(fields) :: now, parts(3)
  end type
  real, allocatable :: forcing(:)
  real, pointer :: aimed(:)
  real :: dt
contains
  subroutine relax(v, w)
    real :: v(:), w(:)
    ! remark: 'state%u' is copied on every turn of the loop ... put 'target data map(tofrom: state%u)' around the loop [repeated-copy]
    ! remark: 'state%v' is copied
    ! remark: 'state%inherited' is copied
    ! remark: 'plain' is copied
    ! remark: 'forcing' is copied
    ! remark: 'earth%now%u' is copied
    ! remark: 'earth%now%v' is copied
    ! remark: 'earth%parts(2)%u' is copied
    ! remark: 'passed' is copied
    ! remark: 'forcing' is copied
    ! remark: 'hosted' is copied
    ! remark: 'own' is copied
    ! remark: 'forcing' is copied
    !$omp target teams distribute parallel do
    do i = 1, size(v)
      v(i) = v(i) + dt * w(i) * forcing(i)
    end do
  end subroutine

  subroutine scale(x, n)
    real :: x(n), work(100)
    real, save :: kept(100)
    ! remark: 'state%fixed' is copied ... 'target data map(tofrom: state%fixed)'
    ! remark: argument 1 of the call on line ... is copied ... put a 'target data' that maps it 'tofrom' around the loop
    ! remark: 'work' of 'scale' is copied ... declare it where the loop can name it
    ! remark: 'kept' of 'scale' is copied
    !$omp target teams distribute parallel do map(tofrom: x(1:n))
    do i = 1, n
      x(i) = 2 * x(i) + work(i) + kept(i)
    end do
  end subroutine

  subroutine advance(f)
    type(fields) :: f
    call relax(f%u, f%v)
  end subroutine

  subroutine by_record(f)
    type(fields) :: f
    ! remark: 'other%u' is copied
    ! remark: 'other%v' is copied
    !$omp target teams distribute parallel do
    do i = 1, 100
      f%u(i) = f%v(i)
    end do
  end subroutine

  subroutine one_level(state, other)
    type(fields) :: state, other
    real :: plain(100), columns(100, 2), shared(100), first
    common /block/ first, shared
    do k = 1, state%turns
      call relax(state%u, state%v)
      call relax(state%inherited, plain)
      call by_record(other)
      state%turns = k
    end do
    do k = 1, 10
      call scale(state%fixed, 100)
      call bump(columns(:, 1))
      columns(1, 2) = k
      call scale(shared, 100)
    end do
  end subroutine

  subroutine two_levels(passed)
    type(world) :: earth
    real :: passed(:)
    do k = 1, 10
      call advance(earth%now)
      call relax(earth%parts(2)%u, passed)
    end do
  end subroutine

  subroutine with_internal()
    real :: hosted(100), own(100)
    do k = 1, 10
      call inner(own)
    end do
  contains
    subroutine inner(x)
      real :: x(100)
      call relax(hosted, x)
    end subroutine
  end subroutine

  subroutine whole_record(f)
    type(fields) :: f
    type(base) :: b
    do k = 1, 10
      ! remark: 'b' is copied ... 'target data map(tofrom: b)'
      ! remark: 'f%u(1:10)' is copied ... 'target data map(to: f%u(1:10))'
      !$omp target map(b) map(to: f%u(1:10))
      b%inherited(1) = f%u(1)
      !$omp end target
    end do
  end subroutine

  subroutine through_pointers(maybe)
    real, optional :: maybe(:)
    ! remark: 'aimed' is copied
    ! remark: 'forcing' is copied
    ! remark: 'given' is copied
    !$omp target
    aimed(1) = forcing(1)
    if (present(maybe)) maybe(1) = 1
    !$omp end target
  end subroutine

  subroutine with_optional()
    real, allocatable :: given(:)
    allocate(given(100))
    do k = 1, 10
      call through_pointers(given)
      dt = dt / 2
    end do
  end subroutine

  subroutine bump(x)
    real :: x(100)
    ! remark: 'loose' is copied
    ! remark: 'columns(...)' is copied
    !$omp target
    x(1) = x(1) + 1
    !$omp end target
  end subroutine

  subroutine needs_its_copies(f, columns)
    type(fields) :: f
    real :: held(100), loose(100), columns(100, 10)
    !$omp target data map(held)
    do k = 1, 10
      call bump(held)
      call bump(loose)
      call bump(f%fixed)
      f%fixed(2) = k
      call bump(columns(:, k))
    end do
    !$omp end target data
  end subroutine
end module

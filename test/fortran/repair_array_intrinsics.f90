! Array syntax and the intrinsics give the host's answers in a device routine, at
! any level of optimisation. Nothing here is constant, and `d` makes a DIM= that
! flang cannot write out as a loop.
module exercises
  implicit none
  type notes
    real(8) :: values(3000)
    integer :: lines(3000), count = 0
  end type
  type pair
    integer :: key
    real :: weight
  end type
contains
  subroutine note(log, line, values)
    !$omp declare target
    type(notes) :: log
    integer :: line
    real(8) :: values(:)
    log%values(log%count + 1:log%count + size(values)) = values
    log%lines(log%count + 1:log%count + size(values)) = line
    log%count = log%count + size(values)
  end subroutine

  subroutine reducing(log, d, k, x, s, z, m)
    !$omp declare target
    type(notes) :: log
    integer :: d, k(:, :)
    real(8) :: x(3, 4)
    real :: s(:, :)
    complex(8) :: z(3, 4)
    logical :: m(3, 4)
    complex(8) :: w(12)
    call note(log, 1, [real(8) :: sum(k), sum(x, m), sum(s, 1), sum(x, d), sum(k, d, m), sum(k(:, :0)), sum(s(1, :), d - 1)])
    call note(log, 2, [real(8) :: product(k(1, :)), product(x, 2, m), product(s, d), product(k, d, m)])
    call note(log, 3, [real(8) :: maxval(k), minval(x, m), maxval(s, 1), maxval(x, d, m), minval(k, d), minval(s(:, :0), d)])
    call note(log, 4, [real(8) :: count(m), count(m, 1), count(m, d, 8), norm2(x), norm2(s), norm2(x, 1), norm2(s, d)])
    call note(log, 5, merge(1d0, 0d0, [any(m), all(m), any(m, 1), any(k > 3, d), all(k > -4, d), parity(m), parity(m, d)]))
    call note(log, 6, [real(8) :: iall(k), iany(k, m), iparity(k), iall(k, d, m), iany(k, 1), iparity(int(k, 8), 2)])
    w = [sum(z), product(z, m), sum(z, d), product(z, d), dot_product(z(1, :), z(2, :)), cmplx(product(cmplx(z), d), kind=8)]
    call note(log, 7, [real(w), aimag(w), dot_product(x(:, 1), k(:, 2)), merge(1d0, 0d0, dot_product(m(1, :), m(2, :)))])
  end subroutine

  subroutine locating(log, d, k, x, s, z, m)
    !$omp declare target
    type(notes) :: log
    integer :: d, k(0:, -1:)
    real(8) :: x(3, 4)
    real :: s(:, :)
    complex(8) :: z(3, 4)
    logical :: m(3, 4)
    character(2) :: words(3)
    words = ['b', 'c', 'a']//achar(64 + d)
    call note(log, 8, [real(8) :: maxloc(k), minloc(x, m), maxloc(s, 1), minloc(k, d, m), maxloc(x(:, :0)), maxloc(words)])
    call note(log, 9, [real(8) :: maxloc(k/3, back=.true.), minloc(aint(x), m, back=d > 1), maxloc(k/3, 2, kind=8, back=.true.), &
                                  minloc(s, k > 99, back=.true.), minloc(s(2, :), 1, back=.true.)])
    call note(log, 10, [real(8) :: findloc(k/3, 1), findloc(k/3, 1, back=.true.), findloc(k, 99), findloc(x, x(2, 3), d), &
                                   findloc(aint(s), 1, m), findloc(m, .false., 1), findloc(z, z(3, 2)), findloc(words, 'cB ')])
  end subroutine

  subroutine rearranging(log, d, k, x, s, z, m)
    !$omp declare target
    type(notes) :: log
    integer :: d, k(:, :)
    real(8) :: x(3, 4)
    real :: s(:, :)
    complex(8) :: z(3, 4)
    logical :: m(3, 4)
    type(pair) :: pairs(3), moved(6)
    call note(log, 11, [real(8) :: matmul(x, transpose(s)), matmul(transpose(k), k(:, 1)), matmul(x(:, 1), x), &
                                   aimag(matmul(z, x(1, :))), transpose(x)])
    call note(log, 12, [real(8) :: reshape(k, [2, 6]), reshape(x, [4, 4], x(:, 1)), reshape(s, [2, 3, 3], s(1, :), [3, 1, d])])
    call note(log, 13, [real(8) :: cshift(k(1, :), -5), cshift(x, 1, 2), cshift(s, k(:, 1), d), cshift(k, -d, d - 1)])
    call note(log, 14, [real(8) :: eoshift(k(1, :), 1), eoshift(x, -1, 7d0, 2), eoshift(s, k(:, 1), s(:, 2), d), eoshift(k, d, dim=d)])
    call note(log, 15, [real(8) :: spread(x(1, 1), 1, d), spread(k(:, 1), 2, 2), spread(s, d, 2), spread(k, 3, -d)])
    call note(log, 16, [real(8) :: pack(k, m), pack(x, d > 1), pack(s(1, :), m(1, :), s(2, :)), unpack([x], m, 0d0), &
                                   aimag(unpack([z], .not. m, z)), merge(k, -k, m)])
    pairs%key = k(:, 1)
    pairs%weight = s(:, 2)
    moved = [cshift(pairs, d), pack(pairs, m(:, 1), pairs)]
    call note(log, 17, [real(8) :: moved%key, moved%weight, shape(k), lbound(s), ubound(s, d)])
  end subroutine

  function ramp(n) result(r)
    !$omp declare target
    integer :: n, i
    real(8) :: r(n)
    r = [(i*0.5d0, i = 1, n)]
  end function

  function evens(k) result(r)
    !$omp declare target
    integer :: k(:)
    integer, allocatable :: r(:)
    r = pack(k, mod(k, 2) == 0)
  end function

  elemental real(8) function cube(x)
    !$omp declare target
    real(8), intent(in) :: x
    cube = x**3
  end function

  subroutine double(v, n)
    !$omp declare target
    integer :: n
    real(8) :: v(n)
    v = 2*v
  end subroutine

  integer function extents(a)
    !$omp declare target
    real(8) :: a(..)
    extents = sum(shape(a)) + sum(lbound(a)) + size(a)
  end function

  subroutine assigning(log, d, k, x, m)
    !$omp declare target
    type(notes) :: log
    integer :: d, k(:, :), i, j
    real(8) :: x(3, 4), work(d + 1, 2*d)
    real(8), target :: flat(12)
    real(8), pointer :: view(:, :)
    logical :: m(3, 4)
    work = x
    where (m)
      work = work(3:1:-1, :)
    elsewhere (work > 1)
      work = cube(work)
    elsewhere
      work = sum(work)
    end where
    forall (i = 1:3, j = 1:3, i /= j) work(i, j) = work(j, i)
    forall (i = 1:3) work(i, :i) = work(4 - i, 2:i + 1)
    forall (i = 1:2)
      where (work(i, :) > 0) work(i + 1, :) = -work(i, :)
    end forall
    forall (i = 1:2) work(modulo(int(work(1:2, i)) + [0, 0], 1) + [1, 3], i) = work(1:2, i + 1)
    work([3, 1], 4) = work([1, 2], 4)
    call double(work(2, :), 4)
    work(:, 1) = matmul(work(:, :3), work(:, 1))
    flat = [work]
    view(0:1, 2:4) => flat(::2)
    call note(log, 18, [real(8) :: work, view(1, :), ramp(d + 3), evens(k(2, :)), extents(work)])
  end subroutine

  subroutine computing(log, k, x, s)
    !$omp declare target
    type(notes) :: log
    integer :: k(:)
    real(8) :: x(:)
    real :: s(:)
    call note(log, 19, [real(8) :: modulo(x, 0.7d0), modulo(s, -0.7), modulo(k, 3), mod(x, 0.7d0), dim(x, 1d0), sign(s, -s), &
                                   nint(x), ceiling(s), floor(x), anint(s), max(x, 0d0, -x/2), dprod(s, s), k**abs(k), s**k])
    call note(log, 20, [real(8) :: erfc_scaled(x), erfc_scaled(9*abs(x) + 20), erfc_scaled(s), sind(x), atan2d(x, 1d0), cospi(s), &
                                   hypot(x, 2d0), log_gamma(abs(x) + 1), exponent(x), nearest(s, 1.0)])
    call note(log, 21, [real(8) :: ishft(k, 2), ishftc(k, 3, 8), popcnt(k), leadz(k), trailz(k), ibits(k, 1, 3), ieor(k, 5), &
                                   dshiftl(k, k, 3), merge_bits(k, 7, 3), maskr(abs(k))])
  end subroutine

  subroutine exercise(log, d)
    !$omp declare target
    type(notes) :: log
    integer :: d, k(3, 4), i
    real(8) :: x(3, 4)
    real :: s(6, 4)
    complex(8) :: z(3, 4)
    logical :: m(3, 4)
    k = reshape([(modulo(7*i + d, 13) - 5, i = 1, 12)], shape(k))
    x = k*0.37d0 + 0.11d0
    s = reshape([(modulo(5*i, 23)*0.25 - 2.125, i = 1, 24)], shape(s))
    z = cmplx(x, k/4d0, 8)
    m = modulo(k, 3) /= 0
    call reducing(log, d, k, x, s(::2, :), z, m)
    call locating(log, d, k, x, s(::2, :), z, m)
    call rearranging(log, d, k, x, s(::2, :), z, m)
    call assigning(log, d, k, x, m)
    call computing(log, k(1, :), x(2, :), s(3, :))
  end subroutine
end module

program repair_array_intrinsics
  use exercises
  implicit none
  type(notes) :: got, want
  real :: turn(2, 2), points(2, 500)
  integer :: d, i
  d = 2
  call exercise(want, d)
  !$omp target map(tofrom: got)
  call exercise(got, d)
  !$omp end target
  if (got%count /= want%count .or. want%count < 500) error stop 1
  do i = 1, want%count
    if (abs(got%values(i) - want%values(i)) <= 1d-5*(1d-2 + abs(want%values(i)))) cycle
    print *, 'note', want%lines(i), 'value', i - findloc(want%lines, want%lines(i), 1) + 1, got%values(i), want%values(i)
    d = 0
  end do
  if (d == 0) error stop 2

  ! Each thread has temporaries of its own.
  turn = reshape([0, 1, -1, 0], [2, 2])
  points = reshape([(i, i = 1, 1000)], [2, 500])
  !$omp target teams distribute parallel do
  do i = 1, 500
    points(1:2, i) = matmul(turn, points(1:2, i))
    where (points(1:2, i) < 0) points(1:2, i) = points(2:1:-1, i) + 1
  end do
  if (any(points(1, :) /= [(2*i, i = 1, 500)] .or. points(2, :) /= points(1, :) - 1)) error stop 3
  print '(a)', 'PASS'
end program

! A GPU's code is lowered alike at every level, and optimising all of it is slow.
! DEFINE: %{flang} = ferry --simulate flang -fopenmp -module-dir %t.modules -O0 %s -o %t
! RUN: %{flang} --offload-arch=sm_90 && %run %t | grep -x PASS
! RUN: %{flang} --offload-arch=gfx90a && %run %t | grep -x PASS

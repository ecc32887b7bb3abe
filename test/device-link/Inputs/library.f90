! Prints what the Fortran library computes. A kernel must print what the host does.
module exercises
  implicit none
  type bag
    real, allocatable :: things(:)
    integer :: mark = 3
  end type
  type crate
    type(bag) :: bags(2)
    type(crate), pointer :: next => null()
  end type
contains
  subroutine printing(n)
    !$omp declare target
    integer, intent(in) :: n
    integer :: i
    real :: zero
    zero = n - 5
    print *
    print *, n, -n, int(n, 1), int(-n, 2), -huge(0_8) - n/5, n > 0, n < 0, logical(n > 0, 8)
    print *, 'one', 'two', n, 'three', '', n
    print *, 0.5, 1.0, 100.0, 0.1, 0.01, 1e5, 1e6, 1e7, -1.5e-20, zero, -zero, 1e38, 1e-37, 1/3.0
    print *, 0.1d0, 1d14, 1d15, 1d16, 1d-300, huge(0d0), tiny(0d0), 1/3d0, 123456.789d0
    print *, 1/zero, -1/zero, zero/zero
    print *, (1.5, -2.0), cmplx(1d-30, n/3d0, 8), (cmplx(i/7.0, -i/3.0), i = 1, n)
    print *, repeat('0123456789', 4*n), n, repeat('x', 77), 'yz'
    print *, [(i*1000003, i = 1, 4*n)], [(i > 2, i = 1, n)], ['ab', 'cd']
    write (*, *) (1.25*10.0**(2*i), 0.5d0**(7*i), i = -n, n)
  end subroutine

  subroutine assigning(n, a)
    !$omp declare target
    integer, intent(in) :: n
    integer, intent(inout) :: a(:, :)
    integer, allocatable :: grown(:), moved(:)
    integer, pointer :: p(:), q(:)
    character(:), allocatable :: text
    character(4) :: words(3)
    character(3), allocatable :: short(:)
    integer :: i, status
    a = n
    a(1, :) = [(i, i = 1, size(a, 2))]
    a(2, :) = a(1, size(a, 2):1:-1)
    a(1, 2:) = a(1, :size(a, 2) - 1)
    print *, a
    print *, size(a, n - 3), lbound(a, n - 4), ubound(a), transfer(real(n), 1), transfer(a(1, :2), [1_2]), transfer(a, 1_8, 2)
    call double(a(2, :), size(a, 2))
    grown = a(2, :)
    grown = [grown, n]
    grown = grown(2:)
    print *, lbound(grown), grown
    allocate (grown(2), stat=status)
    print *, status /= 0, size(grown)
    call move_alloc(grown, moved)
    deallocate (grown, stat=status)
    print *, status /= 0, allocated(grown), moved
    allocate (grown(-1:n - 2), source=7)
    print *, lbound(grown), grown
    allocate (p(n))
    p = grown
    q => p(2:)
    print *, associated(q, p), associated(q, p(2:)), q
    deallocate (p)
    words = 'ab'
    words(2:) = ['longer', 'x     ']
    short = words
    text = trim(words(1))//'-'//adjustr(words(3))//adjustl('  z')
    print *, words, '|', short, '|', text, len(text)
    print *, words(1) < words(2), text == 'ab', index(text, 'x'), scan(text, 'xz', .true.), verify(text, 'ab')
  end subroutine

  subroutine double(v, n)
    !$omp declare target
    integer :: n, v(n)
    v = 2*v
  end subroutine

  subroutine records(n)
    !$omp declare target
    integer, intent(in) :: n
    type(crate) :: first, second
    type(bag), allocatable :: many(:)
    print *, allocated(first%bags(2)%things), associated(first%next), first%bags(2)%mark
    allocate (first%bags(2)%things(n), source=1.5)
    second = first
    first%bags(2)%things = 2
    allocate (many(2))
    print *, second%bags(2)%things, many%mark, allocated(many(2)%things)
    many = first%bags
    many = many(2:1:-1)
    print *, many(1)%things, allocated(many(2)%things)
  end subroutine

  subroutine reducing(a, x)
    !$omp declare target
    integer, intent(in) :: a(:, :)
    real(8), intent(in) :: x
    print *, sum(a), sum(a, mask=a > 4), sum(a, 1), sum(a, 2), sum(a(2, :), 1), sum(a(:, :0))
    print *, sum(a/2.0), sum(a/4d0, 2), sum(cmplx(a, 1)), sum(cmplx(a, -a, 8), 2), sum(int(a, 8)*2_8**33)
    print *, product(a(1, :)), maxval(a), minval(a, 1), maxval(real(a)), minval(a(:, :0))
    print *, count(a > 4), any(a > 9), all(a > 1), dot_product(a(1, :), a(2, :)), dot_product(a(1, :), a(2, :)/2.0)
    print *, mod(x*1d17, 7d0), modulo(-x, 2d0), mod(real(x), 2.0), exponent(x), fraction(x), scale(x, 3)
    print *, spacing(x), rrspacing(real(x)), set_exponent(x, -2), nearest(x, -1.0), nint(x), nint(-x, 8), x**a(1, 3)
  end subroutine
end module

program library
  use exercises
  implicit none
  integer :: n, a(3, 4)
  type pair
    integer :: first, second
  end type
  type(pair), allocatable :: here(:), there(:)
  complex :: total
  n = 5
  !$omp target map(from: a)
  call printing(n)
  call assigning(n, a)
  call records(n)
  call reducing(a, n + 0.5d0)
  !$omp end target

  ! The descriptors of mapped records name the host's description of the type.
  allocate (here(2), there(2))
  here = pair(1, 2)
  !$omp target map(here, there)
  there = here
  !$omp end target
  total = 0
  !$omp target teams distribute parallel do map(total)
  do n = 1, 200
    !$omp atomic
    total = total + (1.0, 2.0)
  end do
  print *, there, total
end program

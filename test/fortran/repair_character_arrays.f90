! Arrays of strings and their sections move exactly their bytes, whatever gives their length.
program repair_character_arrays
  implicit none
  type list
    character(3) :: fixed(4)
    character(3), allocatable :: some(:)
  end type
  character(3) :: grid(3, 2), a(4), b(4), c(4)
  character(2, kind=4) :: wide(3)
  character(3), allocatable :: codes(:)
  character(:), allocatable :: word, words(:)
  character(4), allocatable :: four
  type(list) :: l
  integer :: i

  grid = 'old'; wide = 4_'ab'; a = 'old'; codes = a; words = a; word = 'word'; four = 'four'; l = list(a, a)
  !$omp target
  grid(3, 2)(3:3) = 'D'; wide(3)(2:2) = 4_'B'; codes(4)(3:3) = 'D'; words(4)(3:3) = 'D'
  word(4:4) = 'D'; four(4:4) = 'R'; l%fixed(4)(3:3) = 'D'; l%some(4)(3:3) = 'D'
  !$omp end target
  if (any([grid(3, 2), codes(4), words(4)(1:3), l%fixed(4), l%some(4)] /= 'olD')) error stop 1
  if (wide(3) /= 4_'aB' .or. word /= 'worD' .or. four /= 'fouR') error stop 2

  !$omp target map(grid(2:3, 2), wide(2:2), codes(2:3), words(2:3), l%fixed(2:3), l%some(2:3))
  do i = 2, 3
    grid(i, 2) = 'new'; codes(i) = 'new'; words(i)(1:3) = 'new'; l%fixed(i) = 'new'; l%some(i) = 'new'
  end do
  wide(2) = 4_'cd'
  !$omp end target
  if (any(grid(:, 2) /= ['old', 'new', 'new']) .or. any(wide /= [4_'ab', 4_'cd', 4_'aB'])) error stop 3
  call expect(codes, 'olD', 4); call expect(words, 'olD', 5)
  call expect(l%fixed, 'olD', 6); call expect(l%some, 'olD', 7)

  !$omp target data map(to: grid, l%some)
  grid = '...'; l%some = '...'
  !$omp target update from(grid(2, 1:2), l%some(2:3))
  !$omp end target data
  if (any([grid] /= ['...', 'old', '...', '...', 'new', '...'])) error stop 8
  if (any(l%some /= ['...', 'new', 'new', '...'])) error stop 9

  b = a; c = a; codes = a
  call dummies(a, b, c, codes, 4, wide(1))
  call expect(a, 'olD', 10); call expect(b, 'olD', 11); call expect(c, 'olD', 12); call expect(codes, 'olD', 13)
  if (wide(1) /= 4_'aZ') error stop 14
  print '(a)', 'PASS'
contains
  subroutine expect(x, last, code)
    character(*) :: x(:), last
    integer :: code
    if (x(1) /= 'old' .or. any(x(2:3) /= 'new') .or. x(4) /= last) error stop code
  end subroutine
  subroutine dummies(a, b, c, d, n, w)
    integer :: n, i
    character(*) :: a(4), b(n), c(:)
    character(3) :: d(n)
    character(*, kind=4) :: w
    !$omp target
    a(4)(3:3) = 'D'; b(4)(3:3) = 'D'; c(4)(3:3) = 'D'; d(4)(3:3) = 'D'; w(2:2) = 4_'Z'
    !$omp end target
    !$omp target data map(to: a, b, c, d)
    !$omp target map(a(2:3), b(2:3), c(2:3), d(2:3))
    do i = 2, 3
      a(i)(1:3) = 'new'; b(i)(1:3) = 'new'; c(i)(1:3) = 'new'; d(i) = 'new'
    end do
    !$omp end target
    !$omp target update from(a(2:3), b(2:3), c(2:3), d(2:3))
    !$omp end target data
  end subroutine
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

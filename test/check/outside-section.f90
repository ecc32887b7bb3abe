! RUN: env FERRY_OPTIONS=--check %offload-flang --offload-host-only -S -emit-llvm -O0 %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s
! RUN: env FERRY_OPTIONS=--check %offload-flang --offload-host-only -S -emit-llvm -O2 -g %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s

module loops
  type state
    integer :: n
    real :: fixed(100), other(100)
    real, allocatable :: u(:, :)
  end type
  type particle
    real :: x, v
  end type
  real, allocatable :: heap(:)
  real, pointer :: aimed(:)
contains
  subroutine locals()
    integer, parameter :: n = 100
    real :: a(n), b(-5:n), c(10, 20)
    real, allocatable :: d(:)
    type(particle) :: ps(n)
    ! warning: the kernel writes 'a' on line @+2 at subscript 100, but its map has only 1:99; widen the section, or narrow the loop [outside-section]
    !$omp target teams distribute parallel do map(a(1:n - 1))
    do i = 1, n
      a(i) = 1
    end do
    ! warning: reads 'b' on line @+2 at subscript -1, but its map has only 0:100
    !$omp target teams distribute parallel do map(to: b(0:n))
    do i = n, 1, -1
      a(i) = b(i - 2) + b(i)
    end do
    ! warning: 'c' ... at subscript 11 of dimension 2, but its map has only 1:10
    !$omp target teams distribute parallel do collapse(2) map(c(:, 1:10))
    do j = 1, 11
      do i = 1, 10
        c(i, j) = 1
      end do
    end do
    ! warning: 'c' ... at subscript 6 of dimension 1, but its map has only 1:5
    !$omp target map(c(1:5, 2))
    do i = 1, 6
      c(i, 2) = 1
    end do
    !$omp end target
    ! warning: 'c' ... at subscript 11 of dimension 2
    !$omp target map(c(:, 1:10))
    do j = 1, 11
      do i = 1, 10
        c(i, j) = 1
      end do
    end do
    !$omp end target
    ! warning: 'a' ... at subscript 101, but its map has only 1:100
    !$omp target teams distribute parallel do
    do i = 1, n
      a(i + 1) = 1
    end do
    ! warning: 'ps' ... at subscript 100
    !$omp target teams loop map(ps(1:50))
    do i = 1, n
      ps(i)%v = 1
    end do
    m = 50
    allocate(d(0:2 * m))
    ! warning: 'd' ... at subscript 100, but its map has only 0:50
    !$omp target teams distribute parallel do simd map(d(0:m))
    do i = 1, m
      d(2 * i) = 1
    end do
  end subroutine

  subroutine dummies(shaped, sized, explicit, s, n)
    real :: shaped(0:, :), sized(*), explicit(n)
    type(state) :: s
    ! warning: 'shaped' ... subscript 5 of dimension 2, but its map has only 1:4, unless more of it is mapped elsewhere
    ! warning: 's%u' ... subscript 5 of dimension 2
    !$omp target teams distribute parallel do map(shaped(:, 1:4), s%u(:, 1:4))
    do j = 1, 5
      do i = 1, n
        shaped(i, j) = s%u(i, j)
      end do
    end do
    ! warning: 'sized' ... subscript 11
    ! warning: 'explicit' ... subscript 1, but its map has only those from 2
    ! warning: 'heap' ... subscript 11
    ! warning: 'aimed' ... subscript 11
    ! warning: 's%fixed' ... subscript 11
    !$omp target teams distribute parallel do map(sized(1:10), explicit(2:n), heap(1:10), aimed(1:10)) &
    !$omp& map(s%fixed(1:10), s%other(1:11))
    do i = 1, 11
      sized(i) = explicit(i) + heap(i) + aimed(i) + s%fixed(i) + s%other(i)
    end do
  end subroutine

  subroutine held()
    real :: a(100), b(100), c(100)
    !$omp target enter data map(to: c(1:50))
    !$omp target data map(a(1:50), b)
    ! warning: 'a' ... at subscript 100, but the map on line @-3 has only 1:50
    ! warning: 'c' ... at subscript 100, but the map on line @-4 has only 1:50
    !$omp target teams distribute parallel do map(b(1:50))
    do i = 1, 100
      a(i) = b(i) + c(i)
    end do
    !$omp end target data
  end subroutine

  subroutine near_misses(n, resident)
    real :: a(100), c(10, 20), resident(100)
    !$omp target teams distribute parallel do map(a(1:50)) map(alloc: resident(1:10))
    do i = 1, 100
      if (i <= 50) a(i) = 1
      a(min(i, 50)) = a(mod(i, 50) + 1) + resident(i)
    end do
    ! The step stops short of the limit, and a subscript's ends are not reached together.
    !$omp target teams distribute parallel do map(a(1:50))
    do i = 1, 52, 7
      a(i) = a(2 * i - i)
    end do
    !$omp target teams distribute parallel do map(a(1:50))
    do i = 1, n
      a(i) = 1
    end do
    ! The inner loop makes no turn for the last j.
    !$omp target teams distribute parallel do map(a(1:50))
    do j = 1, 50
      do i = j + 1, 50
        a(j + 1) = i
      end do
      do i = j + 1, n
        a(j + 1) = i
      end do
    end do
    !$omp target map(a(1:50))
    do i = 1, 100
      a(i) = 1
      if (i == n) exit
    end do
    do i = 60, 59
      a(i) = 1
    end do
    do i = 1, 100
      if (i > n) cycle
      a(i) = 1
    end do
    !$omp end target
    !$omp target map(c(:, 1:10))
    do i = 1, 100
      c(i, 1) = 1
    end do
    !$omp end target
    !$omp target map(a(51:100))
    associate (half => a(51:), odd => a(::2))
      do i = 26, 50
        half(i) = odd(i)
      end do
    end associate
    a(51:100) = a(100:51:-1)
    !$omp end target
  end subroutine
end module

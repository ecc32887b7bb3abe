! The kernels of gpu.py, as a Fortran programmer writes them. gpu_kernels.cu has their peers.
!   gpu_kernels KERNEL SIDE LAUNCHES BATCHES
! prints the seconds that a launch on resident data took in the fastest batch. The arrays of one
! dimension have SIDE**3 elements, and the others about as many.
module kernels
  implicit none
  integer, parameter :: moment_count = 8
  real(8), allocatable :: field(:, :, :), smoothed(:, :, :)
contains
  subroutine triad(a, b, c, s)
    real(8), contiguous :: a(:), b(:), c(:)
    real(8), value :: s
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, size(a)
      a(i) = b(i) + s*c(i)
    end do
  end subroutine

  ! Its arguments may have any stride, as those of most library routines may.
  subroutine strided(a, b, c, s)
    real(8) :: a(:), b(:), c(:)
    real(8), value :: s
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, size(a)
      a(i) = b(i) + s*c(i)
    end do
  end subroutine

  subroutine jacobi(new, old, n)
    integer, value :: n
    real(8) :: new(n, n), old(n, n)
    integer :: i, j
    !$omp target teams distribute parallel do collapse(2)
    do j = 2, n - 1
      do i = 2, n - 1
        new(i, j) = 0.25d0*(old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1))
      end do
    end do
  end subroutine

  real(8) function dot(a, b, n) result(s)
    integer, value :: n
    real(8) :: a(n), b(n)
    integer :: i
    s = 0
    !$omp target teams distribute parallel do reduction(+: s)
    do i = 1, n
      s = s + a(i)*b(i)
    end do
  end function

  ! Fourth-order differences along each axis, through private arrays, on a module's allocatables.
  subroutine stencil(n)
    integer, value :: n
    real(8), parameter :: weight(-2:2) = [-1, 16, -30, 16, -1]/12d0
    real(8) :: x(-2:2), y(-2:2), z(-2:2)
    integer :: i, j, k, m
    !$omp target teams distribute parallel do collapse(3) private(x, y, z)
    do k = 3, n - 2
      do j = 3, n - 2
        do i = 3, n - 2
          do m = -2, 2
            x(m) = field(i + m, j, k)
            y(m) = field(i, j + m, k)
            z(m) = field(i, j, k + m)
          end do
          smoothed(i, j, k) = x(0) + 0.01d0*sum(weight*(x + y + z))
        end do
      end do
    end do
  end subroutine

  subroutine product(c, a, b, n)
    integer, value :: n
    real(8) :: c(n, n), a(n, n), b(n, n), s
    integer :: i, j, k
    !$omp target teams distribute parallel do collapse(2) private(s)
    do j = 1, n
      do i = 1, n
        s = 0
        do k = 1, n
          s = s + a(i, k)*b(k, j)
        end do
        c(i, j) = s
      end do
    end do
  end subroutine

  ! The sums of the first powers of the elements.
  subroutine moments(sums, a, n)
    integer, value :: n
    real(8) :: sums(moment_count), a(n), power
    integer :: i, m
    sums = 0
    !$omp target teams distribute parallel do private(power) reduction(+: sums)
    do i = 1, n
      power = 1
      do m = 1, moment_count
        power = power*a(i)
        sums(m) = sums(m) + power
      end do
    end do
  end subroutine
end module

program gpu_kernels
  use kernels
  use omp_lib, only: omp_get_wtime
  implicit none
  real(8), allocatable :: a(:), b(:), c(:)
  real(8) :: total, sums(moment_count), start, best
  character(16) :: kernel
  integer :: side, n, square, rows, launches, batch, k
  logical :: is_right

  call get_command_argument(1, kernel)
  side = number(2)
  launches = number(3)
  n = side**3
  square = int(sqrt(real(n, 8)))
  rows = min(square, 4*side)
  allocate (a(n), source=0d0)
  allocate (b(n), source=1d0)
  allocate (c(n), source=2d0)
  allocate (field(side, side, side), smoothed(side, side, side), source=1d0)
  smoothed = 0
  best = huge(best)
  !$omp target data map(to: b, c, field) map(tofrom: a, smoothed)
  do batch = 1, number(4)
    start = omp_get_wtime()
    do k = 1, launches
      if (kernel == 'triad') call triad(a, b, c, 3d0)
      if (kernel == 'strided') call strided(a, b, c, 3d0)
      if (kernel == 'jacobi') call jacobi(a, c, square)
      if (kernel == 'dot') total = dot(b, c, n)
      if (kernel == 'stencil') call stencil(side)
      if (kernel == 'product') call product(a, b, c, rows)
      if (kernel == 'moments') call moments(sums, c, n)
    end do
    best = min(best, (omp_get_wtime() - start)/launches)
  end do
  !$omp end target data

  select case (kernel)
  case ('triad', 'strided')
    is_right = all(a == 7)
  case ('jacobi')
    is_right = sum(a) == 2d0*(square - 2)**2
  case ('dot')
    is_right = total == 2d0*n
  case ('stencil')
    is_right = count(abs(smoothed - 1) < 1d-12) == (side - 4)**3
  case ('product')
    is_right = all(a(:rows**2) == 2*rows)
  case ('moments')
    is_right = all(sums == [(n*2d0**k, k=1, moment_count)])
  case default
    error stop 'no such kernel'
  end select
  if (.not. is_right) error stop 'wrong result'
  print '(es14.6)', best
contains
  integer function number(position)
    integer :: position
    character(16) :: text
    call get_command_argument(position, text)
    read (text, *) number
  end function
end program

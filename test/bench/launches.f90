! The kernels of launches.py, on resident arrays. launches.c is the same in C.
!   launches KERNEL SIZE LAUNCHES BATCHES
! prints the seconds that a launch took in the fastest batch.
module kernels
  implicit none
contains
  ! Its arguments may have any stride, as those of most library routines may.
  subroutine strided_triad(a, b, c, s, n)
    real(8) :: a(:), b(:), c(:), s
    integer :: n, i
    !$omp target teams distribute parallel do
    do i = 1, n
      a(i) = b(i) + s*c(i)
    end do
  end subroutine

  subroutine triad(a, b, c, s, n)
    real(8), contiguous :: a(:), b(:), c(:)
    real(8) :: s
    integer :: n, i
    !$omp target teams distribute parallel do
    do i = 1, n
      a(i) = b(i) + s*c(i)
    end do
  end subroutine

  subroutine jacobi(a, b, n)
    integer :: n, i, j
    real(8) :: a(n, n), b(n, n)
    !$omp target teams distribute parallel do
    do j = 2, n - 1
      do i = 2, n - 1
        a(i, j) = 0.25d0*(b(i - 1, j) + b(i + 1, j) + b(i, j - 1) + b(i, j + 1))
      end do
    end do
  end subroutine

  subroutine dot(total, b, c, n)
    real(8) :: total
    real(8), contiguous :: b(:), c(:)
    integer :: n, i
    total = 0
    !$omp target teams distribute parallel do simd reduction(+: total)
    do i = 1, n
      total = total + b(i)*c(i)
    end do
  end subroutine
end module

program launches
  use kernels
  use omp_lib, only: omp_get_wtime
  implicit none
  real(8), allocatable :: a(:), b(:), c(:)
  real(8) :: total, start, best
  character(16) :: kernel
  integer :: n, side, count, which, batch, k

  call get_command_argument(1, kernel)
  which = findloc([character(16) :: 'strided', 'triad', 'jacobi', 'dot'], kernel, 1)
  n = number(2)
  count = number(3)
  side = nint(sqrt(real(n, 8)))
  allocate (a(n), b(n), c(n))
  b = 1
  c = 2
  best = huge(best)
  !$omp target data map(to: b, c) map(from: a)
  do batch = 1, number(4)
    start = omp_get_wtime()
    do k = 1, count
      if (which == 1) call strided_triad(a, b, c, 3d0, n)
      if (which == 2) call triad(a, b, c, 3d0, n)
      if (which == 3) call jacobi(a, b, side)
      if (which == 4) call dot(total, b, c, n)
    end do
    best = min(best, (omp_get_wtime() - start)/count)
  end do
  !$omp end target data

  select case (which)
  case (1, 2)
    if (any(a /= 7)) error stop 'wrong triad'
  case (3)
    if (any(a(side + 2:2*side - 1) /= 1)) error stop 'wrong stencil'
  case (4)
    if (total /= 2d0*n) error stop 'wrong dot product'
  case default
    error stop 'no such kernel'
  end select
  print '(es14.6)', best
contains
  integer function number(position)
    integer :: position
    character(16) :: text
    call get_command_argument(position, text)
    read (text, *) number
  end function
end program

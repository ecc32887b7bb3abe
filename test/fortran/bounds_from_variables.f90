! Variables that only a loop's bounds or a clause uses. The host computes those
! before the region, and a device computes them within it.
! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
program bounds_from_variables
  implicit none
  type range
    integer :: low, high
  end type
  type mesh
    real, allocatable :: a(:), b(:)
    integer :: last
    type(range), allocatable :: parts(:)
  end type
  type(range) :: r
  type(mesh) :: m
  integer, allocatable :: n(:), scratch(:)
  integer :: a(8), i
  a = 0
  n = [2, 3]
  scratch = [4, 4]
  r = range(6, 7)
  !$omp target teams distribute parallel do num_teams(n(1))
  do i = n(1), n(2)
    a(i) = 1
  end do
  !$omp target teams distribute parallel do
  do i = r%low, r%high
    a(i) = 2
  end do
  !$omp target teams distribute parallel do private(scratch) num_teams(scratch(1))
  do i = 4, 4
    scratch(1) = 3
    a(i) = scratch(1)
  end do
  if (any(a /= [0, 1, 1, 3, 0, 2, 2, 0])) error stop 1

  m = mesh([0, 0, 0, 0], [0, 0, 0], 2, [range(1, 1), range(4, 4)])
  !$omp target teams distribute parallel do
  do i = 1, m%last
    m%a(i) = 1
  end do
  !$omp target teams distribute parallel do
  do i = size(m%b), m%parts(2)%high
    m%a(i) = 2
  end do
  if (any(m%a /= [1, 1, 2, 2])) error stop 2
  print '(a)', 'PASS'
end program

! Launches a kernel on three resident assumed-shape arrays as often as the first argument says.
module triad_kernel
  implicit none
contains
  subroutine triad(a, b, c, s, n)
    real(8) :: a(:), b(:), c(:), s
    integer :: n, i
    !$omp target teams distribute parallel do
    do i = 1, n
      a(i) = b(i) + s*c(i)
    end do
  end subroutine
end module
program triad_launches
  use triad_kernel
  implicit none
  real(8), allocatable :: a(:), b(:), c(:)
  character(16) :: argument
  integer :: launches, k
  launches = 1
  if (command_argument_count() > 0) then
    call get_command_argument(1, argument)
    read (argument, *) launches
  end if
  allocate (a(1000), b(1000), c(1000))
  b = 1; c = 2
  !$omp target data map(to: b, c) map(from: a)
  b = -1; c = -1
  do k = 1, launches
    call triad(a, b, c, 3d0, 1000)
  end do
  !$omp end target data
  if (any(a /= 7)) error stop 1
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

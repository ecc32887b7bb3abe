! Maps that need their flags changed at run time, and a scalar too wide for flang to capture by copy.
program awkward_maps
  implicit none
  type :: record
    integer :: n
    integer, allocatable :: a(:)
  end type
  integer :: a(6), n, seen, round
  integer, allocatable :: e1(:), e2(:)
  complex(8) :: z
  type(record) :: s
  a = 1; n = 4
  !$omp target map(to: a(1:n)) map(from: a(1:n))
  a(4) = a(1) + 1
  !$omp end target
  if (any(a /= [1, 1, 1, 2, 1, 1])) error stop 1
  !$omp target map(to: a) map(from: a(2:3))
  a = a + 10
  !$omp end target
  if (any(a /= [1, 11, 11, 2, 1, 1])) error stop 2
  call fill(a(1::2))
  if (any(a /= [7, 11, 7, 2, 7, 1])) error stop 3

  allocate(e1(0), e2(0))
  !$omp target enter data map(to: e1, e2)
  !$omp target exit data map(delete: e1)
  !$omp target map(present, to: e2) map(from: seen)
  seen = merge(1, 0, allocated(e2))
  !$omp end target
  if (seen /= 1) error stop 4

  z = 1
  !$omp target data map(to: z)
  z = 2
  do round = 1, 2
    !$omp target map(from: seen) if(round == 1)
    seen = int(z); z = 0
    !$omp end target
    if (seen /= 2 .or. z /= 2) error stop 5
  end do
  !$omp end target data

  s = record(1, [2])
  !$omp target data map(to: s%n, s%a)
  s%n = 30; s%a = 4
  !$omp target map(always, to: s%n, s%a) map(from: seen)
  seen = s%n + s%a(1)
  !$omp end target
  !$omp end target data
  if (seen /= 34) error stop 6
  print '(a)', 'PASS'
contains
  subroutine fill(x)
    integer :: x(:), i
    !$omp target map(from: x)
    do i = 1, size(x)
      x(i) = 7
    end do
    !$omp end target
  end subroutine
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus

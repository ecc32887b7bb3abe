! RUN: env FERRY_OPTIONS=--check %offload-flang -S -emit-llvm -O0 %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s
! RUN: env FERRY_OPTIONS=--check %offload-flang -S -emit-llvm -O2 -g %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s

! Flang itself refuses a constant subscript outside a constant shape.
subroutine allocated_here()
  real, allocatable :: a(:), m(:, :), shifted(:)
  allocate(a(50), m(4, 5), shifted(-5:5))
  a = 1
  ! warning: the section 'a(1:60)' ends 10 element(s) past its array, which has 50; lower its upper bound [out-of-bounds]
  !$omp target enter data map(to: a(1:60))
  ! warning: 'a(0:9)' starts 1 element(s) before its array; raise its lower bound [out-of-bounds]
  !$omp target update to(a(0:9))
  ! warning: 'm(1:4,2:6)' ends 1 element(s) past its array, which has 5 in dimension 2
  !$omp target enter data map(to: m(1:4, 2:6))
  ! warning: 'shifted(1:11)' ends 6 element(s) past
  !$omp target enter data map(to: shifted(1:11))
  !$omp target enter data map(to: a(1:50), m(:, 5:5), shifted(-5:5))
  last = 60
  !$omp target enter data map(to: a(70:last), m(2:3, 4))
end subroutine

subroutine through_a_variable()
  real :: a(10)
  integer :: n
  n = 11
  ! warning: ends 1 element(s) past its array, which has 10
  !$omp target enter data map(to: a(1:n))
  !$omp target enter data map(to: a(1:n - 1))
end subroutine

subroutine size_is_unknown(n, dummy, assumed)
  integer :: n
  real :: dummy(:), assumed(*)
  real, allocatable :: a(:), grown(:), assigned(:)
  character(8) :: words(5)
  allocate(a(n), grown(10), assigned(2))
  deallocate(grown)
  allocate(grown(100))
  assigned = dummy
  !$omp target enter data map(to: a(1:60), grown(1:60), assigned(1:60))
  !$omp target enter data map(to: dummy(1:60), assumed(1:60), words(2:5))
end subroutine

program main
  real, allocatable :: a(:)
  integer :: n
  n = 8
  allocate(a(n))
  ! warning: 'a(2:9)' ends 1 element(s) past its array, which has 8
  !$omp target map(from: a(2:9))
  a(2) = 1
  !$omp end target
end program

! An assumed size is not the extent of the section.
subroutine assumed_size(x, n)
  real :: x(n, *)
  !$omp target enter data map(to: x(1:n, 2:3))
end subroutine

subroutine wide_string(text)
  character(4, kind=4) :: text
  !$omp target enter data map(to: text)
end subroutine

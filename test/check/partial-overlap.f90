! RUN: env FERRY_OPTIONS=--check %offload-flang -S -emit-llvm -O0 %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s
! RUN: env FERRY_OPTIONS=--check %offload-flang -S -emit-llvm -O2 -g %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s

subroutine unknown_shape(dummy, n)
  real :: dummy(:)
  integer :: n
  ! warning: the maps of 'dummy(1:6)' and 'dummy(4:9)' overlap in part
  !$omp target enter data map(to: dummy(1:6), dummy(4:9))
  !$omp target enter data map(to: dummy(1:n), dummy(4:9))
end subroutine

program main
  type record
    integer :: n
    real :: field(10), other(10)
  end type
  real :: a(100), b(100)
  real, allocatable :: heap(:)
  type(record) :: r
  allocate(heap(50))
  ! warning: the maps of 'a(1:60)' and 'a(40:100)' overlap in part; map one section that covers both, or make them disjoint [partial-overlap]
  !$omp target map(to: a(1:60)) map(from: a(40:100))
  b(1) = 1
  !$omp end target
  ! warning: 'heap(1:6)' and 'heap(6:9)' overlap
  !$omp target enter data map(to: heap(6:9), heap(1:6))
  ! warning: 'r%field(1:5)' and 'r%field(3:8)' overlap
  !$omp target enter data map(to: r%field(1:5), r%field(3:8))
  !$omp target enter data map(to: a(1:60), b(40:100), r%field(1:5), r%other(3:8))
  !$omp target enter data map(to: a(1:60), a(10:20), heap(1:5), heap(6:9))
  !$omp target update from(a(1:60), a(40:100))
end program

! RUN: env FERRY_OPTIONS=--check %offload-flang -S -emit-llvm -O0 %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s
! RUN: env FERRY_OPTIONS=--check %offload-flang -S -emit-llvm -O2 -g %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s

subroutine unknown_shape(dummy, n)
  real :: dummy(:, :), fixed(4, 5)
  integer :: n
  !$omp target enter data map(to: dummy(1:2, 1:3), fixed(2:3, 1:n))
end subroutine

program main
  real :: grid(4, 5), cube(3, 3, 3)
  real, allocatable :: heap(:, :)
  character(8) :: words(5)
  allocate(heap(4, 5))
  ! warning: the section 'grid(2:3,1:2)' is not contiguous, so ... 'target update' [non-contiguous]
  !$omp target map(tofrom: grid(2:3, 1:2))
  grid(2, 1) = 1
  !$omp end target
  ! warning: 'heap(1:2,1:3)' is not contiguous
  !$omp target enter data map(to: heap(1:2, 1:3))
  ! warning: is not contiguous
  !$omp target enter data map(to: grid(2, :))
  ! warning: is not contiguous
  !$omp target enter data map(to: cube(:, 1:2, 1:2))
  !$omp target enter data map(to: grid(:, 2:3), cube(:, 1:2, 3), heap(2:3, 4), words(2:3))
  last = 2
  !$omp target enter data map(to: grid(2:3, 3:last), heap(1:4, 1:2))
  !$omp target update from(grid(2:3, 1:2))
end program

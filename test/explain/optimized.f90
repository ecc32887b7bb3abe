! With --optimize the table is the optimised plan, and says what changed.
! RUN: ferry --optimize --explain flang -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu \
! RUN:   -c %s -o %t.o 2>&1 | FileCheck %s --match-full-lines
! RUN: ferry --explain flang -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu \
! RUN:   -c %s -o %t.o 2>&1 | not grep 'optimized:'

subroutine copy(a, b, flag)
  real :: a(:), b(:)
  integer :: flag

  ! CHECK: 1 a to 48 private, attach 1 always private_descriptor
  ! CHECK-NEXT: 2 a tofrom 4 * extent(1), 0 if null by #1 pointee
  ! CHECK-NEXT: 3 b to 48 private, attach 2 always private_descriptor
  ! CHECK-NEXT: 4 b to 4 * extent(1), 0 if null by #3 pointee
  ! CHECK-NEXT: optimized: entries 10 -> 4
  ! CHECK-NEXT: a: entries 5 -> 2, descriptor passed privately
  ! CHECK-NEXT: b: entries 5 -> 2, descriptor passed privately, not copied back
  !$omp target map(a, b)
  a(1) = b(1)
  !$omp end target

  ! CHECK: 1 flag from 4 1 variable
  ! CHECK-EMPTY:
  !$omp target map(from: flag)
  flag = 1
  !$omp end target
end subroutine

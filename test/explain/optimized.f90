! With --optimize the table is the optimised plan, and says what changed.
! RUN: ferry --optimize --explain flang -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu \
! RUN:   -c %s -o %t.o 2>&1 | FileCheck %s --match-full-lines
! RUN: ferry --explain flang -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu \
! RUN:   -c %s -o %t.o 2>&1 | not grep 'optimized:'
! RUN: ferry --optimize --explain=short flang -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu \
! RUN:   --offload-host-only -c %s -o %t.o 2>&1 | FileCheck %s --match-full-lines --check-prefix=SHORT

subroutine copy(a, b, flag)
  real :: a(:), b(:)
  integer :: flag

  ! CHECK: 1 a tofrom 4 * extent(1), 0 if null 1 always pointee
  ! CHECK-NEXT: 2 a value 8 2 word
  ! CHECK-COUNT-4: {{[3-6]}} a value 8 {{[3-6]}} word
  ! CHECK-NEXT: 7 b to 4 * extent(1), 0 if null 7 always pointee
  ! CHECK: optimized: entries 10 -> 12
  ! CHECK-NEXT: a: entries 5 -> 6, passed by value
  ! CHECK-NEXT: b: entries 5 -> 6, passed by value, not copied back
  ! SHORT: {{.*}}optimized.f90:[[@LINE+4]]:9: target in copy
  ! SHORT-NEXT: a tofrom 4 * size(a) bytes
  ! SHORT-NEXT: b to 4 * size(b) bytes optimized: not copied back
  ! SHORT-NEXT: {{.*}} target in copy
  !$omp target map(a, b)
  a(1) = b(1)
  !$omp end target

  ! CHECK: 1 flag from 4 1 variable
  ! CHECK-EMPTY:
  !$omp target map(from: flag)
  flag = 1
  !$omp end target
end subroutine

subroutine fill(p)
  real, pointer :: p(:)
  ! CHECK: 1 p none 48 -literal if unmapped standby
  ! CHECK-NEXT: 2 p none 40 to, always, -literal if unmapped standby of #1
  ! CHECK-NEXT: 3 p tofrom 4 * extent(1), 0 if null +ptr_and_obj +member if unmapped 1 always pointee
  ! CHECK-NEXT: 4 p none 48 always, attach, +literal if unmapped always refresh
  ! CHECK: p: entries 5 -> 9, passed by value, descriptor sent only when changed
  !$omp target map(p)
  p(1) = 1
  !$omp end target
end subroutine

! A variable of another file's module may be link there, which takes an entry.
! RUN: cd %t.modules && printf 'module far\nreal :: table(9)\nend module\n' > far.f90
! RUN: flang -fsyntax-only far.f90
! RUN: ferry --explain flang -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu -c %s 2>&1 \
! RUN:   | FileCheck %s --match-full-lines

! CHECK: 1 table to 36 variable
! CHECK-NEXT: 2 table none 8 always, attach always reference
subroutine near
  use far
  !$omp target enter data map(to: table)
end subroutine

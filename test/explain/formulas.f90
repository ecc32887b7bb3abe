! Bytes are given in the variables of the source.
! RUN: ferry --explain flang -fopenmp -fopenmp-version=52 -module-dir %t.modules \
! RUN:   -fopenmp-targets=x86_64-pc-linux-gnu -c %s -o %t.o 2>&1 | FileCheck %s

module sizes
  integer :: global
end module

subroutine formulas(n, i, a, other, copy, twice, cube, fixed, text, scalar)
  use sizes
  integer :: n, i, local
  real :: a(0:n), other(:, :), copy(size(other, 2)), twice(2 * size(other, 1))
  real(8) :: cube(n, n, n), fixed(10, 20)
  character(:), allocatable :: text(:)
  complex(8), pointer :: scalar
  read *, local

  ! CHECK: target enter data in formulas{{$}}
  ! CHECK: 1 a to 4 * (n + 1) variable
  !$omp target enter data map(to: a)
  ! CHECK: to 16 variable
  !$omp target enter data map(to: a(i:i+3))
  ! CHECK: 1 a(local:global) to 4 * (global - local + 1) variable
  !$omp target enter data map(to: a(local:global))
  ! CHECK: 1 a(i:9) to 4 * (10 - i) variable
  !$omp target enter data map(to: a(i:9))
  ! CHECK: to 4 * ((n / 2) + 1) variable
  !$omp target enter data map(to: a(0:n/2))
  ! CHECK: 1 cube to 8 * n * n * n variable
  !$omp target enter data map(to: cube)
  ! CHECK: 1 fixed(:,3:i) to 80 * (i - 2) variable
  !$omp target enter data map(to: fixed(:, 3:i))

  ! Another array's extent is not taken for the array's own.
  ! CHECK: 1 copy to 4 * size(other,2) variable
  !$omp target enter data map(to: copy)
  ! CHECK: 1 twice to 8 * size(other,1) variable
  !$omp target enter data map(to: twice)

  ! CHECK: scalar to 16, 0 if null
  !$omp target enter data map(to: scalar)
  ! CHECK: text to elem_len * extent(1), 0 if null
  !$omp target enter data map(to: text)

  ! A bound with no simple form is named after its role.
  ! CHECK: to 4 * (upper(1) + 1) variable
  !$omp target enter data map(to: a(0:ishft(n, -1)))
end subroutine

! An object that flang made under release 1, with --optimize, shares resident
! data, two declare-target variables and a device routine with today's code.
! The module's source gives only the .mod file.
! RUN: %offload-flang -fsyntax-only %S/Inputs/release-1/sources/solver.f90
! RUN: %offload-flang %s %S/Inputs/release-1/solver.o -o %t
! RUN: env LIBOMPTARGET_INFO=32 %run %t > %t.out 2> %t.copies
! RUN: FileCheck %s --match-full-lines < %t.out
! RUN: FileCheck %s --check-prefix=COPY --implicit-check-not='Name={{[xy]$}}' < %t.copies
program caller
  use solver
  implicit none
  integer :: resident(4) = [1, 2, 3, 4], x(4) = [5, 6, 7, 8]
  !$omp target enter data map(to: resident)
  !$omp target map(tofrom: factor)
  factor = 10
  resident(1) = times_factor(resident(1))
  !$omp end target

  ! Neither descriptor has a copy of its own, and x does not come back.
  ! COPY: host to device, {{.*}} Size=16, Name=x
  call accumulate(resident, x)
  offset = 100
  call shift(resident)

  ! CHECK: host: 1 1 2 3 4
  print '(a, 5(1x, i0))', 'host:', factor, resident
  !$omp target update from(factor)
  !$omp target exit data map(from: resident)
  ! CHECK-NEXT: device: 10 160 62 73 84
  print '(a, 5(1x, i0))', 'device:', factor, resident
end program

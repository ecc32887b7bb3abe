! gdb stops in a kernel on the CPU device, and prints the device's copy of a variable.
program debugger
  implicit none
  integer :: scale, a(3), i
  scale = 7; a = [1, 2, 3]
  !$omp target data map(tofrom: a)
  a = 0
  !$omp target
  a(2) = a(2)*scale
  a(3) = 0
  !$omp end target
  !$omp target teams distribute parallel do firstprivate(scale)
  do i = 2, 2
    scale = scale + 1
    a(i) = a(i) + scale
  end do
  !$omp end target data
  print *, a
end program

! RUN: %offload-flang -g %s -o %t
! RUN: %run gdb -batch -nx -ex 'set breakpoint pending on' -ex 'break debugger.f90:10' -ex run \
! RUN:   -ex 'print a' -ex 'print scale' %t | FileCheck %s
! CHECK: Breakpoint 1{{.*}} __omp_offloading_{{.*}}debugger.f90:10
! CHECK: $1 = (1, 14, 3)
! CHECK: $2 = 7

! It does so in a parallel region too, for shared variables and for a thread's own.
! RUN: %run gdb -batch -nx -ex 'set breakpoint pending on' -ex 'break debugger.f90:15' -ex run \
! RUN:   -ex 'print a' -ex 'print scale' -ex 'print i' %t | FileCheck %s --check-prefix=LOOP
! LOOP: $1 = (1, 14, 0)
! LOOP: $2 = 8
! LOOP: $3 = 2

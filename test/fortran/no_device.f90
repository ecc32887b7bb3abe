! With no offload target, every construct runs on the host, and nothing calls libomptarget.
program no_device
  implicit none
  integer, target :: a(4)
  integer :: k
  a = 1; k = 5
  !$omp target data map(to: a) use_device_addr(a)
  !$omp target nowait depend(out: a)
  a(1) = k
  k = 0
  !$omp end target
  !$omp target update from(a) nowait depend(inout: a)
  !$omp target teams distribute parallel do depend(in: a)
  do k = 2, 4
    a(k) = a(1) + k
  end do
  !$omp end target data
  if (any(a /= [5, 7, 8, 9])) error stop 1
  print '(a)', 'PASS'
end program

! RUN: ferry flang -fopenmp -fopenmp-version=52 -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not=__tgt_
! RUN: ferry flang -fopenmp -fopenmp-version=52 %s -o %t && %t | grep -x PASS
! CHECK: call void @__omp_offloading_

! SPMD mode (2) is chosen only where every thread may run the code outside the
! parallel region. Each subroutine has one kernel.
! RUN: ferry flang -fopenmp -fopenmp-version=52 --offload-arch=sm_90 --offload-device-only -S -emit-llvm %s -o %t.ll
! RUN: FileCheck %s < %t.ll
! RUN: FileCheck %s --check-prefix=ONLY-KERNELS < %t.ll
! RUN: ferry flang -fopenmp -fopenmp-version=52 --offload-arch=gfx90a --offload-device-only -S -emit-llvm -O2 -g %s -o - \
! RUN:   | FileCheck %s

! A function that passed for a kernel would lose the stores of its arguments.
! ONLY-KERNELS: define internal void @{{.*}}combined{{.*}}.parallel({{.*}}) #[[REGION:[0-9]+]]
! ONLY-KERNELS: attributes #[[REGION]] = { convergent
! ONLY-KERNELS-NOT: "kernel"
! ONLY-KERNELS-SAME: }

! CHECK: combined{{.*}}_exec_mode = {{.*}} i8 2
subroutine combined(a, s)
  real :: a(:, :), s
  !$omp target teams distribute parallel do simd collapse(2) reduction(+: s)
  do j = 1, size(a, 2)
    do i = 1, size(a, 1)
      s = s + a(i, j)
    end do
  end do
end subroutine

! CHECK: array_sum{{.*}}_exec_mode = {{.*}} i8 2
subroutine array_sum(a, s)
  real :: a(4, 10), s(4)
  !$omp target teams distribute parallel do reduction(+: s)
  do j = 1, 10
    s = s + a(:, j)
  end do
end subroutine

! The threads get one copy of `scale` in shared memory, since the call may change it.
! CHECK: passes_on{{.*}}_exec_mode = {{.*}} i8 2
subroutine passes_on(a, scale)
  real :: a(10), scale
  !$omp target teams distribute parallel do
  do i = 1, 10
    call elsewhere(a(i), scale)
  end do
end subroutine

! CHECK: store_before{{.*}}_exec_mode = {{.*}} i8 1
subroutine store_before(a)
  real :: a(10)
  !$omp target
  a(1) = a(1) + 1
  !$omp parallel do
  do i = 2, 10
    a(i) = 0
  end do
  !$omp end target
end subroutine

! CHECK: store_after{{.*}}_exec_mode = {{.*}} i8 1
subroutine store_after(a)
  real :: a(10)
  !$omp target teams
  !$omp distribute parallel do
  do i = 2, 10
    a(i) = 0
  end do
  a(1) = 0
  !$omp end target teams
end subroutine

! CHECK: two_levels{{.*}}_exec_mode = {{.*}} i8 1
subroutine two_levels(a)
  real :: a(10, 10)
  !$omp target teams distribute
  do j = 1, 10
    !$omp parallel do
    do i = 1, 10
      a(i, j) = 0
    end do
  end do
end subroutine

! The first thread has a warp to itself, beside the 64 threads that may work.
! CHECK: limited{{.*}}_kernel_environment = {{.*}} i8 1, i32 1, i32 {{96|128}}, i32
subroutine limited(a)
  real :: a(10)
  !$omp target teams distribute thread_limit(64)
  do j = 1, 10
    call elsewhere(a(j), 1.0)
  end do
end subroutine

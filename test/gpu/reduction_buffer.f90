! Each team leaves the whole array in the reduction buffer, not a pointer to it.
! RUN: ferry flang -fopenmp --offload-arch=sm_90 -nogpulib --offload-device-only -S -emit-llvm %s -o - | FileCheck %s
! CHECK: %struct._globalized_locals_ty = type { [5 x i32] }
! CHECK: _kernel_environment = {{.*}} i32 20, i32 1024 }
subroutine histogram(bins)
  integer :: bins(5), i
  !$omp target teams distribute parallel do reduction(+: bins)
  do i = 1, 100
    bins(1 + mod(i, 5)) = bins(1 + mod(i, 5)) + 1
  end do
end subroutine

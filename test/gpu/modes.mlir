// A stated kernel type gives the mode. A bare kernel has no prologue, and keeps
// its constant bounds.
// RUN: sed s/TRIPLE/nvptx64-nvidia-cuda/ %s | ferry mlir-translate --mlir-to-llvmir -o %t.ll
// RUN: FileCheck %s --check-prefixes=CHECK,PTX < %t.ll
// RUN: llc -mcpu=sm_90 %t.ll -o %t.s
// RUN: sed s/TRIPLE/spirv64-intel/ %s | ferry mlir-translate --mlir-to-llvmir | FileCheck %s --check-prefixes=CHECK,SPIRV

// CHECK: @{{.*}}_bare_l{{.*}}_exec_mode = weak protected constant i8 0
// CHECK: @llvm.compiler.used = appending global [4 x ptr]
// CHECK-NOT: _bare_l{{.*}}_kernel_environment
// CHECK: @{{.*}}_old_bare_l{{.*}}_exec_mode = weak protected constant i8 0
// CHECK: @{{.*}}_spmd_l{{.*}}_exec_mode = weak protected constant i8 2
// CHECK: @{{.*}}_generic_l{{.*}}_exec_mode = weak protected constant i8 1

// PTX: define weak_odr protected ptx_kernel void @{{.*}}_bare_l{{.*}}(ptr %0) #[[BARE:[0-9]+]]
// SPIRV: define weak_odr protected spir_kernel void @{{.*}}_bare_l{{.*}}(ptr %0)
// CHECK-NOT: __kmpc_target_init
// CHECK: define {{.*}}_spmd_l
// PTX: call i32 @__kmpc_target_init
// SPIRV: call spir_func i32 @__kmpc_target_init
// PTX: attributes #[[BARE]] = {{.*}}"nvvm.maxntid"="96" "omp_target_num_teams"="3"

module attributes {llvm.target_triple = "TRIPLE", omp.is_gpu = true, omp.is_target_device = true} {
  llvm.func @bare() {
    omp.target kernel_type(bare) {
      %teams = llvm.mlir.constant(3 : i32) : i32
      %threads = llvm.mlir.constant(96 : i32) : i32
      omp.teams num_teams(to %teams : i32) thread_limit(%threads : i32) {
        omp.terminator
      }
      omp.terminator
    }
    llvm.return
  }
  llvm.func @old_bare() {
    omp.target ompx_bare {
      omp.teams {
        omp.terminator
      }
      omp.terminator
    }
    llvm.return
  }
  llvm.func @spmd() {
    omp.target kernel_type(spmd_no_loop) {
      omp.terminator
    }
    llvm.return
  }
  llvm.func @generic() {
    omp.target kernel_type(generic) {
      omp.terminator
    }
    llvm.return
  }
}

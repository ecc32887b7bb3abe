// What Ferry cannot lower within device code gets an error at the op.
// RUN: split-file %s %t
// DEFINE: %{case} =
// DEFINE: %{refuses} = cat %t/begin %t/%{case} %t/end > %t/%{case}.mlir && \
// DEFINE:   not ferry mlir-translate --mlir-to-llvmir %t/%{case}.mlir 2>&1 | FileCheck %t/%{case}
// REDEFINE: %{case} = allocate
// RUN: %{refuses}
// REDEFINE: %{case} = detach
// RUN: %{refuses}
// REDEFINE: %{case} = modifier
// RUN: %{refuses}
// REDEFINE: %{case} = threadprivate
// RUN: %{refuses}
// REDEFINE: %{case} = teams
// RUN: %{refuses}
// REDEFINE: %{case} = linear
// RUN: %{refuses}
// REDEFINE: %{case} = copyprivate
// RUN: %{refuses}
// REDEFINE: %{case} = stack-shared
// RUN: %{refuses}
// REDEFINE: %{case} = stack-passed
// RUN: %{refuses}

//--- begin
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.alloca_memory_space" = 5 : ui32>,
                   llvm.data_layout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5-G1",
                   llvm.target_triple = "amdgcn-amd-amdhsa", omp.is_gpu = true, omp.is_target_device = true} {
  llvm.mlir.global internal @counter(0 : i32) : i32
  llvm.func @copy(!llvm.ptr, !llvm.ptr)
  llvm.func @elsewhere(!llvm.ptr<5>)
  omp.declare_reduction @add : i32 init {
  ^bb0(%original: i32):
    omp.yield(%original : i32)
  } combiner {
  ^bb0(%a: i32, %b: i32):
    omp.yield(%a : i32)
  }
  llvm.func @routine(%p: !llvm.ptr, %n: i32)
      attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} {
//--- end
    llvm.return
  }
}
//--- allocate
// CHECK: .mlir:17:1: error: omp.parallel in device code cannot have an allocate clause
omp.parallel allocate(%n : i32 -> %p : !llvm.ptr) { omp.terminator }
//--- detach
// CHECK: .mlir:17:1: error: a task on a GPU runs at once, and cannot be detached
omp.task detach(%p : !llvm.ptr) { omp.terminator }
//--- modifier
// CHECK: .mlir:17:1: error: a reduction in device code cannot have the inscan or the task modifier
omp.parallel reduction(mod: task, @add %p -> %sum : !llvm.ptr) { omp.terminator }
//--- threadprivate
// CHECK: .mlir:18:6: error: a GPU has no threadprivate variables
%g = llvm.mlir.addressof @counter : !llvm.ptr
%t = omp.threadprivate %g : !llvm.ptr -> !llvm.ptr
//--- teams
// CHECK: .mlir:17:1: error: on a GPU, omp.teams must stand directly in omp.target
omp.teams { omp.terminator }
//--- linear
// CHECK: .mlir:17:1: error: linear variable 1 must be the address of an integer
omp.simd linear(%p = %n : !llvm.ptr) {
  omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) { omp.yield }
} {linear_var_types = [f32]}
//--- copyprivate
// CHECK: .mlir:17:1: error: on a GPU, copyprivate needs a variable that is declared in this routine
omp.single copyprivate(%p -> @copy : !llvm.ptr) { omp.terminator }
//--- stack-shared
// CHECK: .mlir:18:1: error: the threads of this region share an address in the stack's address space
%cell = llvm.alloca %n x i32 : (i32) -> !llvm.ptr<5>
omp.parallel {
  llvm.store %n, %cell : i32, !llvm.ptr<5>
  omp.terminator
}
//--- stack-passed
// CHECK: error: 'routine' passes on an address in the stack's address space
%cell = llvm.alloca %n x i32 : (i32) -> !llvm.ptr<5>
llvm.call @elsewhere(%cell) : (!llvm.ptr<5>) -> ()

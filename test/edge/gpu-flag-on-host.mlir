// omp.is_gpu means nothing on a host module, whose regions libomp runs.
// RUN: ferry mlir-translate --mlir-to-llvmir %s | FileCheck %s
// CHECK: call void (ptr, i32, ptr, ...) @__kmpc_fork_teams(
// CHECK-NOT: __kmpc_nvptx

module attributes {omp.is_gpu = true, omp.is_target_device = false} {
omp.declare_reduction @add : i32 init {
^bb0(%a: i32):
  %z = llvm.mlir.constant(0 : i32) : i32
  omp.yield(%z : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  %s = llvm.add %a, %b : i32
  omp.yield(%s : i32)
}
llvm.func @f(%p: !llvm.ptr) {
  %m = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%m -> %a : !llvm.ptr) {
    omp.teams reduction(@add %a -> %r : !llvm.ptr) {
      %c = llvm.mlir.constant(1 : i32) : i32
      llvm.store %c, %r : i32, !llvm.ptr
      omp.terminator
    }
    omp.terminator
  }
  llvm.return
}}

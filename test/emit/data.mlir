// The end of a data region does not ask for presence, and a thread that meets a
// construct has arrays of its own.
// RUN: ferry mlir-translate --mlir-to-llvmir %s | FileCheck %s

// CHECK: @[[BEGIN:.offload_maptypes.*]] = private unnamed_addr constant [1 x i64] [i64 13315]
// CHECK: @[[END:.offload_maptypes.*]] = private unnamed_addr constant [1 x i64] [i64 9219]

// CHECK-LABEL: define void @in_parallel(
// CHECK-NOT: offload_baseptrs
// CHECK: define internal void @in_parallel..omp_par(
// CHECK: %.offload_baseptrs = alloca [1 x ptr]
// CHECK: call void @__tgt_target_data_begin_mapper({{.*}}, ptr @[[BEGIN]],
// CHECK: call void @__tgt_target_data_end_mapper({{.*}}, ptr @[[END]],

// CHECK-LABEL: define void @in_task(
// CHECK-NOT: offload_baseptrs
// CHECK: define internal void @in_task..omp_par(
// CHECK: %.offload_baseptrs = alloca [1 x ptr]

module attributes {omp.target_triples = ["x86_64-pc-linux-gnu"]} {
  llvm.func @in_parallel(%a: !llvm.ptr) {
    omp.parallel {
      %m = omp.map.info var_ptr(%a : !llvm.ptr, i32) map_clauses(present, close, ompx_hold, tofrom) capture(ByRef) -> !llvm.ptr
      omp.target_data map_entries(%m : !llvm.ptr) {
        omp.terminator
      }
      omp.terminator
    }
    llvm.return
  }
  llvm.func @in_task(%a: !llvm.ptr) {
    omp.task {
      %m = omp.map.info var_ptr(%a : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
      omp.target_update map_entries(%m : !llvm.ptr)
      omp.terminator
    }
    llvm.return
  }
}

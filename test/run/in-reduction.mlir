// A target takes part in the task reduction around it, in both spellings, at
// once and deferred. The original changes only when the taskgroup ends.
// RUN: ferry build %{device} %s %S/Inputs/in_reduction.c -o %t
// RUN: %run %t | FileCheck %s
// RUN: env OMP_TARGET_OFFLOAD=DISABLED %t | FileCheck %s

// CHECK: 1000 within, 1220 after

omp.declare_reduction @add : i32 init {
^bb0(%original: i32):
  %zero = llvm.mlir.constant(0 : i32) : i32
  omp.yield(%zero : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  %sum = llvm.add %a, %b : i32
  omp.yield(%sum : i32)
}

llvm.func @add_one(%total: !llvm.ptr) {
  omp.target in_reduction(@add %total -> %own : !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i32) : i32
    %old = llvm.load %own : !llvm.ptr -> i32
    %new = llvm.add %old, %one : i32
    llvm.store %new, %own : i32, !llvm.ptr
    omp.terminator
  }
  llvm.return
}

llvm.func @add_ten(%total: !llvm.ptr) {
  %map = omp.map.info var_ptr(%total : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target kernel_type(generic) nowait in_reduction(@add %total : !llvm.ptr) map_entries(%map -> %own : !llvm.ptr) {
    %ten = llvm.mlir.constant(10 : i32) : i32
    %old = llvm.load %own : !llvm.ptr -> i32
    %new = llvm.add %old, %ten : i32
    llvm.store %new, %own : i32, !llvm.ptr
    omp.terminator
  }
  llvm.return
}

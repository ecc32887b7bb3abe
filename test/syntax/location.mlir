// Both tools point at the very word, also after newer spellings on its line.
// RUN: not ferry mlir-opt %s 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not ferry mlir-translate --mlir-to-llvmir %s 2>&1 | FileCheck %s --implicit-check-not=error:

llvm.func @f(%p: !llvm.ptr) {
  // CHECK: location.mlir:[[@LINE+1]]:96: error: {{.*}}did you mean 'tofrom'?
  omp.target kernel_type(generic) { %m = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofro) capture(ByRef) -> !llvm.ptr
    omp.terminator
  }
  llvm.return
}

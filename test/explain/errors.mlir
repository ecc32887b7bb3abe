// A construct that cannot be read gets its error once, and there is no report.
// RUN: not ferry --explain mlir-translate --mlir-to-llvmir %s -o %t.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=direction --implicit-check-not='cannot attach'
// RUN: not test -e %t.ll

llvm.func @broken(%p: !llvm.ptr) {
  %good = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target_enter_data map_entries(%good : !llvm.ptr)
  // CHECK: errors.mlir:[[@LINE+1]]:10: error: cannot attach 'x'
  %bad = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(attach) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target_enter_data map_entries(%bad : !llvm.ptr)
  llvm.return
}

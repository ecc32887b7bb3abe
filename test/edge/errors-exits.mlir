// RUN: ferry mlir-translate --mlir-to-llvmir --split-input-file --verify-diagnostics %s

llvm.func @returns(%p: !llvm.ptr) {
  %m = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr
  // expected-error@below {{LLVM Translation failed}}
  omp.target_data map_entries(%m : !llvm.ptr) {
    // expected-error@below {{cannot return from within an offload region}}
    llvm.return
  }
  llvm.return
}

// -----

llvm.func @wraps(%p: !llvm.ptr) {
  // expected-error@below {{has no fixed size in LLVM IR}}
  %m = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.array<4294967296 x array<4294967296 x i8>>) map_clauses(to) capture(ByRef) -> !llvm.ptr
  // expected-error@below {{LLVM Translation failed}}
  omp.target_enter_data map_entries(%m : !llvm.ptr)
  llvm.return
}

// RUN: ferry mlir-translate --mlir-to-llvmir --verify-diagnostics %s

module attributes {llvm.target_triple = "amdgcn-amd-amdhsa", omp.is_target_device = true} {
  llvm.func @f(%a: !llvm.ptr) {
    %m = omp.map.info var_ptr(%a : !llvm.ptr, i32) map_clauses(to) capture(ByCopy) -> !llvm.ptr
    // expected-error@below {{needs its stack in address space 5; give the module that target's llvm.data_layout}}
    // expected-error@below {{LLVM Translation failed}}
    omp.target map_entries(%m -> %x : !llvm.ptr) {
      omp.terminator
    }
    llvm.return
  }
}

// Sizes go by the layout of the output, however the module states it.
// RUN: ferry --explain=json mlir-translate --mlir-to-llvmir %s -o %t.ll 2> %t.json
// RUN: %python %S/Inputs/against_ir.py %t.json %t.ll | FileCheck %s
// CHECK: 1 constructs and 1 constant sizes agree

module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<32> : vector<4xi64>>,
                   omp.is_target_device = false, omp.target_triples = ["x86_64-pc-linux-gnu"]} {
  llvm.func @narrow(%p: !llvm.ptr) {
    %m = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.array<3 x ptr>) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target_enter_data map_entries(%m : !llvm.ptr)
    llvm.return
  }
}

// Adds one to an integer on the device.
module attributes {llvm.target_triple = "x86_64-pc-linux-gnu",
                   omp.is_target_device = false,
                   omp.target_triples = ["x86_64-pc-linux-gnu"]} {
  llvm.func @increment(%count: !llvm.ptr) {
    %map = omp.map.info var_ptr(%count : !llvm.ptr, i32) map_clauses(tofrom)
        capture(ByRef) -> !llvm.ptr {name = "count"}
    omp.target map_entries(%map -> %copy : !llvm.ptr) {
      %one = llvm.mlir.constant(1 : i32) : i32
      %old = llvm.load %copy : !llvm.ptr -> i32
      %new = llvm.add %old, %one : i32
      llvm.store %new, %copy : i32, !llvm.ptr
      omp.terminator
    }
    llvm.return
  }
}

module attributes {omp.target_triples = ["x86_64-pc-linux-gnu"]} {
  llvm.func internal @k(%a: !llvm.ptr) {
    %m = omp.map.info var_ptr(%a : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr
    omp.target map_entries(%m -> %x : !llvm.ptr) {
      %n = llvm.mlir.constant(NUMBER : i32) : i32
      llvm.store %n, %x : i32, !llvm.ptr
      omp.terminator
    } loc("SOURCE":3:1)
    llvm.return
  }
}

llvm.func internal @local(%p: !llvm.ptr) {
  %x = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%x -> %out : !llvm.ptr) {
    %value = llvm.mlir.constant(11 : i32) : i32
    llvm.store %value, %out : i32, !llvm.ptr
    omp.terminator
  }
  llvm.return
}

llvm.func @fill11(%p: !llvm.ptr) {
  llvm.call @local(%p) : (!llvm.ptr) -> ()
  llvm.return
}

// Valid, but a function has no size, so it cannot be mapped.
llvm.func @launch(%p: !llvm.ptr) {
  %map = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.func<void ()>) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%map -> %copy : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

func.func @square(%data: !llvm.ptr, %n: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %all = omp.map.bounds lower_bound(%zero : i64) extent(%n : i64)
  %map = omp.map.info var_ptr(%data : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) bounds(%all) name("data") -> !llvm.ptr
  omp.target kernel_type(spmd) host_eval(%zero -> %first, %n -> %end, %one -> %step : i64, i64, i64) map_entries(%map -> %copy : !llvm.ptr) {
    omp.parallel {
      omp.wsloop {
        omp.loop_nest (%i) : i64 = (%first) to (%end) step (%step) {
          %item = llvm.getelementptr %copy[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i32
          %value = llvm.load %item : !llvm.ptr -> i32
          %squared = arith.muli %value, %value : i32
          llvm.store %squared, %item : i32, !llvm.ptr
          omp.yield
        }
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// Adds one to an integer on the device, or a thousand if it runs on the host.
func.func private @omp_is_initial_device() -> i32

func.func private @step() -> i32 {
  %initial = call @omp_is_initial_device() : () -> i32
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %thousand = arith.constant 1000 : i32
  %on_device = arith.cmpi eq, %initial, %zero : i32
  %step = arith.select %on_device, %one, %thousand : i32
  return %step : i32
}

func.func @increment(%p: !llvm.ptr) {
  %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) name("counter") -> !llvm.ptr
  omp.target kernel_type(generic) map_entries(%map -> %copy : !llvm.ptr) {
    %old = llvm.load %copy : !llvm.ptr -> i32
    %step = func.call @step() : () -> i32
    %new = arith.addi %old, %step : i32
    llvm.store %new, %copy : i32, !llvm.ptr
    omp.terminator
  }
  return
}

// Only in flang's modules does a last dimension without a stride in bytes stand
// for a character's length. Here it is the row of a 5 by 2 array.
// RUN: ferry run %{device} %s %S/Inputs/numbers.c | FileCheck %s --match-full-lines
// CHECK: device - - - - - - 6 7 - -

llvm.func @print_device()

llvm.func @steps(%p: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %two = llvm.mlir.constant(2 : i64) : i64
  %four = llvm.mlir.constant(4 : i64) : i64
  %five = llvm.mlir.constant(5 : i64) : i64
  %columns = omp.map.bounds lower_bound(%one : i64) upper_bound(%two : i64) extent(%five : i64)
      stride(%four : i64) {stride_in_bytes = true}
  %row = omp.map.bounds lower_bound(%one : i64) upper_bound(%one : i64) extent(%two : i64)
  %part = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByRef) bounds(%columns, %row) -> !llvm.ptr
  omp.target_enter_data map_entries(%part : !llvm.ptr)
  llvm.call @print_device() : () -> ()
  llvm.return
}

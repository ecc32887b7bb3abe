// The runtime skips an `always, to` copy that has an attached pointer in its
// range. So the optimiser must not join a member's copy with its record's.
// RUN: ferry run %{device} %s %S/Inputs/numbers.c | FileCheck %s --match-full-lines
// RUN: ferry --optimize run %{device} %s %S/Inputs/numbers.c | FileCheck %s --match-full-lines
// CHECK: host 42 1 2 3 4 5 6 7 8 9

!record = !llvm.struct<(ptr, i32)>

llvm.func @print_host()

llvm.func @steps(%p: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %s = llvm.alloca %one x !record : (i64) -> !llvm.ptr
  %field = llvm.getelementptr %s[0, 1] : (!llvm.ptr) -> !llvm.ptr, !record
  %target = llvm.getelementptr %p[5] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.store %target, %s : !llvm.ptr, !llvm.ptr
  %old = llvm.mlir.constant(7 : i32) : i32
  llvm.store %old, %field : i32, !llvm.ptr
  %data = omp.map.info var_ptr(%s : !llvm.ptr, i32) map_clauses(to) capture(ByRef) var_ptr_ptr(%s : !llvm.ptr) -> !llvm.ptr
  %deep = omp.map.info var_ptr(%s : !llvm.ptr, !record) map_clauses(to) capture(ByRef) members(%data : [0] : !llvm.ptr) -> !llvm.ptr
  omp.target_enter_data map_entries(%deep, %data : !llvm.ptr, !llvm.ptr)

  %new = llvm.mlir.constant(42 : i32) : i32
  llvm.store %new, %field : i32, !llvm.ptr
  %member = omp.map.info var_ptr(%field : !llvm.ptr, i32) map_clauses(always, to) capture(ByRef) -> !llvm.ptr
  %all = omp.map.info var_ptr(%s : !llvm.ptr, !record) map_clauses(always, to) capture(ByRef) members(%member : [1] : !llvm.ptr) -> !llvm.ptr
  %result = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%all -> %record, %member -> %in, %result -> %out : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    %value = llvm.load %in : !llvm.ptr -> i32
    llvm.store %value, %out : i32, !llvm.ptr
    omp.terminator
  }
  llvm.call @print_host() : () -> ()
  llvm.return
}

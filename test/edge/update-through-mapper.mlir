// An update from a whole record also brings back what its member's mapper points
// at. The runtime mends attached host pointers only when the update ends, so the
// mapper has to run before the record's bytes arrive.
// RUN: ferry build %{device} %s %S/Inputs/numbers.c -o %t
// RUN: %run %t | FileCheck %s --match-full-lines
// CHECK: host 42 1 2 3 4 5 6 7 8 9

!inner = !llvm.struct<(ptr)>
!outer = !llvm.struct<(!inner, i64)>

llvm.func @print_host()

omp.declare_mapper @deep : !inner {
^bb0(%v: !llvm.ptr):
  %data = omp.map.info var_ptr(%v : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) var_ptr_ptr(%v : !llvm.ptr) -> !llvm.ptr
  %self = omp.map.info var_ptr(%v : !llvm.ptr, !inner) map_clauses(tofrom) capture(ByRef) members(%data : [0] : !llvm.ptr) -> !llvm.ptr
  omp.declare_mapper.info map_entries(%self, %data : !llvm.ptr, !llvm.ptr)
}

llvm.func @steps(%p: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %s = llvm.alloca %one x !outer : (i64) -> !llvm.ptr
  llvm.store %p, %s : !llvm.ptr, !llvm.ptr
  %in = omp.map.info var_ptr(%s : !llvm.ptr, !inner) map_clauses(to) capture(ByRef) mapper(@deep) -> !llvm.ptr
  %all_in = omp.map.info var_ptr(%s : !llvm.ptr, !outer) map_clauses(to) capture(ByRef) members(%in : [0] : !llvm.ptr) -> !llvm.ptr
  omp.target_enter_data map_entries(%all_in, %in : !llvm.ptr, !llvm.ptr)
  omp.target map_entries(%all_in -> %t : !llvm.ptr) {
    %data = llvm.load %t : !llvm.ptr -> !llvm.ptr
    %value = llvm.mlir.constant(42 : i32) : i32
    llvm.store %value, %data : i32, !llvm.ptr
    omp.terminator
  }
  %out = omp.map.info var_ptr(%s : !llvm.ptr, !inner) map_clauses(from) capture(ByRef) mapper(@deep) -> !llvm.ptr
  %all_out = omp.map.info var_ptr(%s : !llvm.ptr, !outer) map_clauses(from) capture(ByRef) members(%out : [0] : !llvm.ptr) -> !llvm.ptr
  omp.target_update map_entries(%all_out, %out : !llvm.ptr, !llvm.ptr)
  llvm.call @print_host() : () -> ()
  llvm.return
}

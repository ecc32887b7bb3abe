// `delete` ends the mapping of a record that is on the device only for its
// pointers, although under the newer rules no entry moves those. A record that
// is there as a whole stays.
// RUN: ferry run %{device} %s %S/Inputs/numbers.c | FileCheck %s --match-full-lines
//      CHECK: device {{-?[0-9]+ -?[0-9]+ -?[0-9]+ -?[0-9]+}} - - - - - -
// CHECK-NEXT: device - - - - - - - - - -
// CHECK-NEXT: device {{-?[0-9]+ -?[0-9]+ -?[0-9]+ -?[0-9]+}} 4 5 - - - -

!pair = !llvm.struct<(ptr, ptr, i64)>

llvm.func @print_device()

llvm.func @steps(%p: !llvm.ptr) {
  %q = llvm.getelementptr %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, !pair
  %null = llvm.mlir.zero : !llvm.ptr
  llvm.store %null, %p {alignment = 4 : i64} : !llvm.ptr, !llvm.ptr
  llvm.store %null, %q {alignment = 4 : i64} : !llvm.ptr, !llvm.ptr
  %a = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.ptr) map_clauses(to) capture(ByRef) var_ptr_ptr(%p : !llvm.ptr, i32) -> !llvm.ptr
  %b = omp.map.info var_ptr(%q : !llvm.ptr, !llvm.ptr) map_clauses(to) capture(ByRef) var_ptr_ptr(%q : !llvm.ptr, i32) -> !llvm.ptr
  %both = omp.map.info var_ptr(%p : !llvm.ptr, !pair) map_clauses(to) capture(ByRef)
      members(%a, %b : [0], [1] : !llvm.ptr, !llvm.ptr) -> !llvm.ptr {partial_map = true}
  omp.target_enter_data map_entries(%both : !llvm.ptr)
  omp.target_enter_data map_entries(%both : !llvm.ptr)
  llvm.call @print_device() : () -> ()

  %c = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.ptr) map_clauses(delete) capture(ByRef) var_ptr_ptr(%p : !llvm.ptr, i32) -> !llvm.ptr
  %d = omp.map.info var_ptr(%q : !llvm.ptr, !llvm.ptr) map_clauses(delete) capture(ByRef) var_ptr_ptr(%q : !llvm.ptr, i32) -> !llvm.ptr
  %gone = omp.map.info var_ptr(%p : !llvm.ptr, !pair) map_clauses(delete) capture(ByRef)
      members(%c, %d : [0], [1] : !llvm.ptr, !llvm.ptr) -> !llvm.ptr {partial_map = true}
  omp.target_exit_data map_entries(%gone : !llvm.ptr)
  llvm.call @print_device() : () -> ()

  %whole = omp.map.info var_ptr(%p : !llvm.ptr, !pair) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target_enter_data map_entries(%whole : !llvm.ptr)
  omp.target_enter_data map_entries(%both : !llvm.ptr)
  omp.target_exit_data map_entries(%gone : !llvm.ptr)
  llvm.call @print_device() : () -> ()
  llvm.return
}

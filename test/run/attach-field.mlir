// A pointer that is not its descriptor's first field is attached in its own
// place. The fields around it arrive intact, and come back.
// RUN: ferry build %{device} %s %S/Inputs/attach_field.c -o %t
// RUN: %run %t | FileCheck %s
// RUN: ferry build -O2 %s %S/Inputs/attach_field.c -o %t
// RUN: %run %t | FileCheck %s

//      CHECK: kernel saw 11 device 22 33; host has 12 host 22 34
// CHECK-NEXT: kernel saw 11 device 22 33; host has 12 host 22 34

!record = !llvm.struct<(i64, ptr, i32, i32)>

llvm.func @visit(!llvm.ptr, !llvm.ptr)

llvm.func @with_attach_map(%record: !llvm.ptr, %seen: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %two = llvm.mlir.constant(2 : i64) : i64
  %tail = omp.map.bounds lower_bound(%one : i64) upper_bound(%two : i64)
  %slot = llvm.getelementptr %record[0, 1] : (!llvm.ptr) -> !llvm.ptr, !record
  %data = omp.map.info var_ptr(%record : !llvm.ptr, !record) map_clauses(tofrom) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) bounds(%tail) -> !llvm.ptr
  %whole = omp.map.info var_ptr(%record : !llvm.ptr, !record) map_clauses(tofrom) capture(ByRef) members(%data : [1] : !llvm.ptr) -> !llvm.ptr
  %attach = omp.map.info var_ptr(%record : !llvm.ptr, !record) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) bounds(%tail) -> !llvm.ptr
  %out = omp.map.info var_ptr(%seen : !llvm.ptr, !record) map_clauses(from) capture(ByRef) -> !llvm.ptr
  omp.target kernel_type(generic) map_entries(%whole -> %device, %data -> %a, %attach -> %b, %out -> %result : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    llvm.call @visit(%device, %result) : (!llvm.ptr, !llvm.ptr) -> ()
    omp.terminator
  }
  llvm.return
}

llvm.func @with_untyped_slot(%record: !llvm.ptr, %seen: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %two = llvm.mlir.constant(2 : i64) : i64
  %tail = omp.map.bounds lower_bound(%one : i64) upper_bound(%two : i64)
  %slot = llvm.getelementptr %record[0, 1] : (!llvm.ptr) -> !llvm.ptr, !record
  %data = omp.map.info var_ptr(%record : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr) bounds(%tail) -> !llvm.ptr
  %whole = omp.map.info var_ptr(%record : !llvm.ptr, !record) map_clauses(tofrom) capture(ByRef) members(%data : [1] : !llvm.ptr) -> !llvm.ptr
  %out = omp.map.info var_ptr(%seen : !llvm.ptr, !record) map_clauses(from) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%whole -> %device, %data -> %a, %out -> %result : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    llvm.call @visit(%device, %result) : (!llvm.ptr, !llvm.ptr) -> ()
    omp.terminator
  }
  llvm.return
}

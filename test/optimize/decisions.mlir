// The decisions are attributes, which survive printing and are made afresh each
// time. A device module gets none, and those that do not fit are refused.
// RUN: ferry mlir-opt --ferry-optimize %s -o %t.once
// RUN: FileCheck %s < %t.once
// RUN: ferry mlir-opt --ferry-optimize %t.once | diff - %t.once
// RUN: sed 's/copy_back = array<i32: 2>/copy_back = array<i32: 0, 9>/' %t.once > %t.stale
// RUN: ferry mlir-opt --ferry-optimize %t.stale | diff - %t.once
// RUN: not ferry mlir-translate --mlir-to-llvmir %t.stale 2>&1 | FileCheck %s --check-prefix=STALE -DNAME=no_copy_back
// RUN: sed 's/descriptors = array<i32: 0>/descriptors = array<i32: 2>/' %t.once > %t.stale
// RUN: not ferry mlir-translate --mlir-to-llvmir %t.stale 2>&1 | FileCheck %s --check-prefix=STALE -DNAME=private_descriptors
// RUN: ferry mlir-translate --mlir-to-llvmir %t.once | FileCheck %s --check-prefix=TYPES
// RUN: sed 's/^module attributes {/&omp.is_target_device = true, /' %s | ferry mlir-opt --ferry-optimize | not grep 'ferry\.'

// CHECK: } {ferry.no_copy_back = array<i32: 2>, ferry.private_descriptors = array<i32: 0>}
// STALE: error: ferry.[[NAME]] does not fit this construct's maps
// The private descriptor, its data, and a variable that only goes to the device.
// TYPES: @.offload_maptypes = {{.*}} [i64 16544, i64 1, i64 33]

!box = !llvm.struct<(ptr, i64)>
module attributes {omp.target_triples = ["x86_64-pc-linux-gnu"]} {
  llvm.func @launch(%data: !llvm.ptr, %x: !llvm.ptr {llvm.noalias}) {
    %one = llvm.mlir.constant(1 : i64) : i64
    %box = llvm.alloca %one x !box : (i64) -> !llvm.ptr
    llvm.store %data, %box : !llvm.ptr, !llvm.ptr
    %pointee = omp.map.info var_ptr(%box : !llvm.ptr, i32) map_clauses(to) capture(ByRef) var_ptr_ptr(%box : !llvm.ptr) -> !llvm.ptr
    %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%pointee : [0] : !llvm.ptr) -> !llvm.ptr
    %plain = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
    omp.target map_entries(%record -> %b, %pointee -> %p, %plain -> %v : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
      omp.terminator
    }
    llvm.return
  }
}

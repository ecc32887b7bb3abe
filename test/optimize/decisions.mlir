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

// Only on request does a signature change, and the kernel's name with it. The
// request then holds for later runs, as a device may have been derived.
// RUN: ferry mlir-opt --ferry-optimize=by-value %s -o %t.values
// RUN: FileCheck %s --check-prefix=VALUES < %t.values
// RUN: ferry mlir-opt --ferry-optimize %t.values | diff - %t.values
// DEFINE: %{name} = ferry mlir-translate --mlir-to-llvmir | grep -o '@.__omp_offloading.*region_id ='
// RUN: ferry mlir-opt --ferry-prepare-host %s -o %t.host
// RUN: cat %t.host | %{name} > %t.name
// RUN: ferry mlir-opt --ferry-optimize %t.host | %{name} | cmp - %t.name
// RUN: ferry mlir-opt --ferry-optimize=by-value %t.host | %{name} > %t.other
// RUN: not cmp %t.name %t.other
// DEFINE: %{refuses} = not ferry mlir-translate --mlir-to-llvmir 2>&1 | FileCheck %s --check-prefix=STALE
// RUN: sed 's/by_value = array<i32: 0>/by_value = array<i32: 2>/' %t.values | %{refuses} -DNAME=by_value
// RUN: sed 's/ferry.by_value/ferry.private_descriptors = array<i32: 0>, &/' %t.values | %{refuses} -DNAME=by_value
// RUN: sed 's/ferry.by_value/ferry.refreshed/' %t.values | %{refuses} -DNAME=refreshed
// RUN: sed 's/ferry.by_value/ferry.data_sizes = array<i32: 0, 4>, &/' %t.values | %{refuses} -DNAME=data_sizes

// VALUES: } {ferry.by_value = array<i32: 0>, ferry.no_copy_back = array<i32: 2>}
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

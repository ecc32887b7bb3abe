// A device module defines what its kernels reach, declares what the host code
// around them names, and has nothing else.
// RUN: ferry mlir-opt %s --ferry-prepare-host --ferry-derive-device -o %t.mlir
// RUN: FileCheck %s --implicit-check-not=unreached < %t.mlir
// RUN: ferry run %s | FileCheck %s --check-prefix=OUTPUT

// CHECK: omp.is_gpu = false, omp.is_target_device = true}

// CHECK: llvm.mlir.global external @host_variable() {addr_space = 0 : i32} : i32{{$}}
llvm.mlir.global internal @host_variable(1 : i32) : i32
// CHECK: llvm.mlir.global internal @shared(100 : i32) {{.*}}declare_target
llvm.mlir.global internal @shared(100 : i32) {omp.declare_target = #omp.declaretarget<device_type = any, capture_clause = to>} : i32
llvm.mlir.global internal @unreached_variable(1 : i32) : i32
llvm.mlir.global private constant @format("%d\0A\00")

// CHECK: llvm.mlir.global internal constant @table()
llvm.mlir.global internal constant @table() : !llvm.ptr {
  %address = llvm.mlir.addressof @through_table : !llvm.ptr
  llvm.return %address : !llvm.ptr
}

// CHECK: llvm.func internal @through_table({{.*}}device_type = (any){{.*}} {
llvm.func internal @through_table(%x: i32) -> i32 {
  %result = llvm.call @through_call(%x) : (i32) -> i32
  llvm.return %result : i32
}

// CHECK: llvm.comdat @groups
llvm.comdat @groups { llvm.comdat_selector @through_call any }

// CHECK: llvm.func linkonce_odr @through_call({{.*}}device_type = (any){{.*}} {
llvm.func linkonce_odr @through_call(%x: i32) -> i32 comdat(@groups::@through_call) {
  %address = llvm.mlir.addressof @shared : !llvm.ptr
  %shared = llvm.load %address : !llvm.ptr -> i32
  %sum = llvm.add %x, %shared : i32
  llvm.return %sum : i32
}

// CHECK: llvm.func internal @through_reduction({{.*}}device_type = (any){{.*}} {
llvm.func internal @through_reduction(%a: i32, %b: i32) -> i32 {
  %sum = llvm.add %a, %b : i32
  llvm.return %sum : i32
}

// CHECK: llvm.func internal @through_private({{.*}}device_type = (any){{.*}} {
llvm.func internal @through_private(%own: !llvm.ptr) {
  %twenty = llvm.mlir.constant(20 : i32) : i32
  llvm.store %twenty, %own : i32, !llvm.ptr
  llvm.return
}

// A mapper runs on the host.
// CHECK: llvm.func @through_mapper(!llvm.ptr) -> !llvm.ptr{{$}}
llvm.func internal @through_mapper(%p: !llvm.ptr) -> !llvm.ptr {
  llvm.call @unreached_function() : () -> ()
  llvm.return %p : !llvm.ptr
}

llvm.func internal @unreached_function() { llvm.return }
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global_ctors ctors = [@unreached_function], priorities = [101 : i32], data = [#llvm.zero]

// CHECK: llvm.func @for_other_modules() attributes {{.*}} {
llvm.func @for_other_modules() attributes {omp.declare_target = #omp.declaretarget<device_type = any, capture_clause = to>} {
  llvm.return
}

omp.declare_reduction @add : i32 init {
^bb0(%old: i32):
  %zero = llvm.mlir.constant(0 : i32) : i32
  omp.yield(%zero : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  %sum = llvm.call @through_reduction(%a, %b) : (i32, i32) -> i32
  omp.yield(%sum : i32)
}

omp.private {type = private} @twenty : i32 init {
^bb0(%original: !llvm.ptr, %own: !llvm.ptr):
  llvm.call @through_private(%own) : (!llvm.ptr) -> ()
  omp.yield(%own : !llvm.ptr)
}

omp.declare_mapper @whole : i32 {
^bb0(%p: !llvm.ptr):
  %unused = llvm.call @through_mapper(%p) : (!llvm.ptr) -> !llvm.ptr
  %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.declare_mapper.info map_entries(%map : !llvm.ptr)
}

// The device's own @shared is still 100, so this is 1 + 2 * (20 + 100).
// OUTPUT: {{^}}241{{$}}
// CHECK: llvm.func @main() {{.*}}device_type = (host)
llvm.func @main() -> i32 {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %shared = llvm.mlir.addressof @shared : !llvm.ptr
  llvm.store %zero, %shared : i32, !llvm.ptr
  %variable = llvm.mlir.addressof @host_variable : !llvm.ptr
  %one = llvm.mlir.constant(1 : i64) : i64
  %scratch = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
  %map = omp.map.info var_ptr(%variable : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) mapper(@whole) -> !llvm.ptr
  omp.target kernel_type(generic) map_entries(%map -> %total : !llvm.ptr) private(@twenty %scratch -> %own : !llvm.ptr) {
    %two = llvm.mlir.constant(2 : i32) : i32
    omp.parallel num_threads(%two : i32) reduction(@add %total -> %part : !llvm.ptr) {
      %table = llvm.mlir.addressof @table : !llvm.ptr
      %function = llvm.load %table : !llvm.ptr -> !llvm.ptr
      %argument = llvm.load %own : !llvm.ptr -> i32
      %value = llvm.call %function(%argument) : !llvm.ptr, (i32) -> i32
      llvm.store %value, %part : i32, !llvm.ptr
      omp.terminator
    }
    omp.terminator
  }
  %result = llvm.load %variable : !llvm.ptr -> i32
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %count = llvm.call @printf(%format, %result) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  llvm.return %zero : i32
}

// A construct, a mapper or a module is refused, with an error at the op to mend.
// RUN: ferry mlir-translate --mlir-to-llvmir --split-input-file --verify-diagnostics=only-expected %s -o %t

module attributes {omp.target_triples = ["x86_64-pc-linux-gnu"]} {
// expected-error @below {{mapper 'm' needs exactly one block argument}}
omp.declare_mapper @m : i32 {
  %p = llvm.mlir.zero : !llvm.ptr
  %e = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "e"}
  omp.declare_mapper.info map_entries(%e : !llvm.ptr)
}
llvm.func @f(%p: !llvm.ptr) {
  %a = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef)
      mapper(@m) -> !llvm.ptr {name = "a"}
  omp.target map_entries(%a -> %in : !llvm.ptr) { omp.terminator }
  llvm.return
}
}

// -----

module attributes {omp.target_triples = ["x86_64-pc-linux-gnu"]} {
// expected-error @below {{mapper 'm' needs exactly one block argument}}
omp.declare_mapper @m : i32 {
^bb0(%p: !llvm.ptr, %q: !llvm.ptr):
  %e = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "e"}
  omp.declare_mapper.info map_entries(%e : !llvm.ptr)
}
llvm.func @f(%p: !llvm.ptr) {
  %a = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef)
      mapper(@m) -> !llvm.ptr {name = "a"}
  omp.target map_entries(%a -> %in : !llvm.ptr) { omp.terminator }
  llvm.return
}
}

// -----

// expected-error @below {{an offload construct must be inside a function}}
omp.target { omp.terminator }

// -----

llvm.func @f(%p: !llvm.ptr) {
  %a = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "a"}
  // expected-error @below {{the region of omp.target_data is empty}}
  omp.target_data map_entries(%a : !llvm.ptr) {}
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{the region of omp.target needs a block}}
  omp.target {}
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{the region of omp.target needs a block with one argument for each variable}}
  "omp.target"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
  ^bb0(%extra: i32):
    omp.terminator
  }) : () -> ()
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  omp.target {
  // expected-error @below {{the region of omp.teams is empty}}
  omp.teams {}
  omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{ferry.kernel_type must be}}
  omp.target { omp.terminator } {ferry.kernel_type = "fast"}
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %a = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "a"}
  // expected-error @below {{ferry.no_copy_back does not fit this construct's maps}}
  omp.target map_entries(%a -> %in : !llvm.ptr) { omp.terminator } {ferry.no_copy_back = array<i32: 1>}
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %a = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "a"}
  // expected-error @below {{ferry.private_descriptors does not fit this construct's maps}}
  omp.target map_entries(%a -> %in : !llvm.ptr) { omp.terminator } {ferry.private_descriptors = array<i32: 0>}
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{item 1 of private_syms does not name an omp.private of this module}}
  omp.target private(@f %p -> %own : !llvm.ptr) { omp.terminator }
  llvm.return
}

// -----

omp.private {type = firstprivate} @first : i32 copy {
^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
  omp.yield(%to : !llvm.ptr)
}
llvm.func @f(%p: !llvm.ptr, %n: i64) {
  // expected-error @below {{private variable 1 has type i64, which its omp.private does not take}}
  omp.target private(@first %n -> %own : i64) { omp.terminator }
  llvm.return
}

// -----

omp.private {type = firstprivate} @first : i32 copy {
^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
  omp.yield(%to : !llvm.ptr)
}
llvm.func @f(%p: !llvm.ptr) {
  %a = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "a"}
  // expected-error @below {{map_idx=1 is out of range: the target has 1 map(s)}}
  omp.target map_entries(%a -> %in : !llvm.ptr) private(@first %p -> %own [map_idx=1] : !llvm.ptr) { omp.terminator }
  llvm.return
}

// -----

omp.private {type = firstprivate} @first : i32 copy {
^bb0(%from: i32, %to: i32):
  omp.yield(%to : i32)
}
llvm.func @f(%p: !llvm.ptr, %n: i32) {
  // expected-error @below {{the address of 'unknown' is not an !llvm.ptr}}
  omp.target private(@first %n -> %own : i32) { omp.terminator }
  llvm.return
}

// -----

omp.declare_reduction @add : i32 init {
^bb0(%old: i32):
  omp.yield(%old : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  omp.yield(%a : i32)
}
llvm.func @f(%p: !llvm.ptr) {
  %a = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "a"}
  // expected-error @below {{cannot use 'a' in in_reduction on a target}}
  omp.target in_reduction(byref @add %p : !llvm.ptr) map_entries(%a -> %in : !llvm.ptr) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i128) {
  // expected-error @below {{cannot pass a host_eval value of type i128 to the kernel}}
  omp.target host_eval(%n -> %count : i128) { omp.terminator } {ferry.pass_host_eval}
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{allocate needs one allocator for each variable}}
  "omp.target"(%p) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
    omp.terminator
  }) : (!llvm.ptr) -> ()
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i64) {
  // expected-warning @below {{variable 1 of allocate is not private on this target}}
  omp.target allocate(%n : i64 -> %p : !llvm.ptr) { omp.terminator }
  llvm.return
}

// -----

module attributes {omp.is_target_device = true, llvm.target_triple = "x86_64-pc-linux-gnu"} {
llvm.func @f(%p: !llvm.ptr, %n: i64) {
  // expected-warning @below {{host_eval value 1 does not reach the device}}
  omp.target host_eval(%n -> %count : i64) {
    omp.teams thread_limit(%count : i64) { omp.terminator }
    omp.terminator
  }
  llvm.return
}
}

// -----

module attributes {omp.is_target_device = true, llvm.target_triple = "x86_64-pc-linux-gnu", ferry.unit_id = 1 : i64} {
llvm.func @__omp_offloading_0_1_f_l0()
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{the name of this kernel, __omp_offloading_0_1_f_l0, is taken}}
  omp.target { omp.terminator }
  llvm.return
}
}

// -----

// expected-error @below {{cannot read the host's IR 'absent.bc', which omp.host_ir_filepath names}}
module attributes {omp.is_target_device = true, omp.host_ir_filepath = "absent.bc"} {
llvm.func @f(%p: !llvm.ptr) {
  omp.target { omp.terminator }
  llvm.return
}
}

// -----

module attributes {omp.is_target_device = true, llvm.target_triple = "x86_64-pc-linux-gnu"} {
// expected-error @below {{device code calls 'on_host', which is for the host only}}
llvm.func @on_host() attributes {omp.declare_target = #omp.declaretarget<device_type = host, capture_clause = to>} {
  llvm.return
}
llvm.func @f(%p: !llvm.ptr) {
  omp.target {
    llvm.call @on_host() : () -> ()
    omp.terminator
  }
  llvm.return
}
}

// -----

module attributes {omp.is_target_device = true, omp.is_gpu = true, llvm.target_triple = "amdgcn-amd-amdhsa"} {
llvm.func @f(%p: !llvm.ptr) {
  %a = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  // expected-error @below {{a kernel for amdgcn needs its stack in address space 5}}
  omp.target map_entries(%a -> %in : !llvm.ptr) { omp.terminator }
  llvm.return
}
}

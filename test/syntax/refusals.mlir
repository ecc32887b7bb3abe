// Each refusal is one error, which names its cause.
// RUN: ferry mlir-opt %s --split-input-file --verify-diagnostics -o /dev/null

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{unknown word 'alway' in 'map_clauses'; did you mean 'always'?}}
  %m = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to, alway) capture(ByRef) -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{did you mean 'from'?}}
  %m = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(form) capture(ByRef) -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{did you mean 'tofrom'?}}
  %m = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tforom) capture(ByRef) -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{did you mean 'storage'?}}
  %m = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(alloc) capture(ByRef) -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{did you mean 'delete'?}}
  %m = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(del) capture(ByRef) -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{unknown word}}
  %m = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx_present) capture(ByRef) -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{unknown word 'byref' in 'capture'; did you mean 'ByRef'?}}
  %m = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(byref) -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{expected non-function type}}
  %m = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByRef) var_ptr_ptr(%p : !llvm.ptr, 4) -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{attribute 'name' occurs more than once}}
  %m = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByRef) name("a") name("b") -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{invalid kind of attribute}}
  %m = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByRef) partial_map(1) -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{expected attribute value}}
  %b = omp.map.bounds extent(%n : i32) stride_in_bytes(yes)
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{unknown word 'smpd' in 'kernel_type'; did you mean 'spmd'?}}
  omp.target kernel_type(smpd) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{expected valid keyword}}
  omp.target kernel_type() { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{number of operands and types do not match}}
  omp.target kernel_type(generic) in_reduction(@add %p, @add %p : !llvm.ptr) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{'in_reduction' can appear at most once}}
  omp.target in_reduction(@add %p : !llvm.ptr) in_reduction(@add %p -> %a : !llvm.ptr) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{group memory has no counterpart in LLVM 22}}
  omp.target kernel_type(generic) dyn_groupprivate(%n : i32) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{group memory has no counterpart}}
  omp.teams dyn_groupprivate(cgroup, %n : i32) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{group memory has no counterpart}}
  %s = omp.alloc_shared_mem %n x i8 : (i32) -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{iterators have no counterpart in LLVM 22}}
  %it = omp.iterator(%i: i32) = (%n to %n step %n) { omp.yield(%p : !llvm.ptr) } -> !omp.iterated<!llvm.ptr>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{iterators have no counterpart}}
  omp.target_update map_iterated(%p : !llvm.ptr)
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{iterators have no counterpart}}
  omp.target_data if(%go) map_iterated(%p : !llvm.ptr) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{multi-dimensional team and thread counts}}
  omp.target kernel_type(generic) thread_limit(%n, %n : i32, i32) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{multi-dimensional team and thread counts}}
  omp.teams num_teams(to %n, %n : i32, i32) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{multi-dimensional team and thread counts}}
  omp.parallel num_threads(%n, %n : i32, i32) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{this form of 'linear' is newer than LLVM 22}}
  omp.wsloop linear(%p : !llvm.ptr = %n : i32) { omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) { omp.yield } }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{this form of 'linear' is newer}}
  omp.simd linear(val(%p : !llvm.ptr = %n : i32)) { omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) { omp.yield } }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{this form of 'linear' is newer}}
  omp.simd linear_var_types([i32]) { omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) { omp.yield } }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{the two-part taskloop has no counterpart}}
  omp.taskloop.context { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{print it in the custom form}}
  "omp.target"() <{kernel_type = #omp<kernel_type(spmd)>}> ({ omp.terminator }) : () -> ()
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{unknown device_type 'gpu'}}
  llvm.return {mark = #omp.declaretarget<device_type = gpu>}
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{duplicate or unknown parameter 'device_type'}}
  llvm.return {mark = #omp.declaretarget<device_type = any, device_type = any>}
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{'indirect' has no counterpart}}
  llvm.return {mark = #omp.declaretarget<device_type = any, indirect = true>}
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  %m = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(attach) capture(ByRef) -> !llvm.ptr
  %k = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(storage) capture(ByRef) -> !llvm.ptr
  // expected-error @below {{at least one of to or from}}
  omp.target_update map_entries(%m, %k : !llvm.ptr, !llvm.ptr)
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{a host_eval argument can only be}}
  omp.target kernel_type(spmd) host_eval(%n -> %a : i32) { %b = llvm.add %a, %a : i32 omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32, %go: i1) {
  // expected-error @below {{a target can hold only one 'omp.teams'}}
  omp.target kernel_type(spmd) { omp.teams { omp.terminator } omp.teams { omp.terminator } omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-note @below {{required by region isolation}}
  omp.target kernel_type(generic) {
    // expected-error @below {{using value defined outside the region}}
    %v = llvm.load %p : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

// -----

// The stock tool crashes on this module and those after it.
llvm.func @f(%p: !llvm.ptr, %n: i32) {
  // expected-error @below {{with 'linear' requires attribute 'linear_var_types'}}
  omp.wsloop linear(%p = %n : !llvm.ptr) { omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) { omp.yield } }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{needs one symbol for each private and in_reduction operand}}
  "omp.target"(%p) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0>, private_syms = []}> ({
  ^bb0(%a: !llvm.ptr):
    omp.terminator
  }) : (!llvm.ptr) -> ()
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  omp.target_update map_entries(%m : !llvm.ptr)
  // expected-error @below {{requires attribute 'map_type'}}
  %m = "omp.map.info"(%p) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>}> : (!llvm.ptr) -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %m = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  // expected-error @below {{unknown word 'taskdependou' in 'depend'; did you mean 'taskdependout'?}}
  omp.target_enter_data depend(taskdependin -> %p : !llvm.ptr, taskdependou -> %p : !llvm.ptr) map_entries(%m : !llvm.ptr)
  llvm.return
}

// LLVM 22's own spellings give what the stock tool gives, locations included.
// RUN: mlir-opt %s --mlir-print-debuginfo --mlir-print-op-generic -o %t
// RUN: ferry mlir-opt %s --mlir-print-debuginfo --mlir-print-op-generic | diff %t -

omp.private {type = private} @own : i32

omp.declare_reduction @add : i32 init {
^bb0(%old: i32):
  omp.yield(%old : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  omp.yield(%a : i32)
}

omp.declare_mapper @whole : i32 {
^bb0(%p: !llvm.ptr):
  %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.declare_mapper.info map_entries(%map : !llvm.ptr)
}

llvm.func @all(%p: !llvm.ptr, %q: !llvm.ptr, %n: i32, %go: i1) attributes {omp.declare_target = #omp.declaretarget<device_type = #omp<device_type (host)>, capture_clause = (to)>} {
  %bounds = omp.map.bounds lower_bound(%n : i32) upper_bound(%n : i32) extent(%n : i32) stride(%n : i32) start_idx(%n : i32) {stride_in_bytes = true}
  %words = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(none, storage, to, from, tofrom, always, delete, return_param, private, literal, implicit, close, present, ompx_hold, attach, attach_always, attach_none, attach_auto, ref_ptr, ref_ptee, ref_ptr_ptee, is_device_ptr) capture(This) -> !llvm.ptr
  %data = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(VLAType) bounds(%bounds) var_ptr_ptr(%q : !llvm.ptr) -> !llvm.ptr
  %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByRef) mapper(@whole) members(%data : [0, 1] : !llvm.ptr) -> !llvm.ptr {name = "p", partial_map = true}
  %back = omp.map.info var_ptr(%q : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr
  omp.target allocate(%n : i32 -> %p : !llvm.ptr) ompx_bare depend(taskdependin -> %p : !llvm.ptr) device(%n : i32) if(%go)
      is_device_ptr(%q : !llvm.ptr) nowait thread_limit(%n : i32) has_device_addr(%back -> %a : !llvm.ptr) host_eval(%n -> %b : i32)
      in_reduction(@add %p -> %c : !llvm.ptr) map_entries(%map -> %d, %data -> %e : !llvm.ptr, !llvm.ptr)
      private(@own %p -> %f [map_idx=0] : !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i32) : i32
    omp.teams num_teams(%b : i32 to %b : i32) thread_limit(%b : i32) reduction(@add %d -> %sum : !llvm.ptr) {
      omp.parallel num_threads(%one : i32) proc_bind(close) {
        omp.wsloop linear(%e = %one : !llvm.ptr) schedule(dynamic = %one : i32, monotonic) order(reproducible : concurrent) {
          omp.simd aligned(%a : !llvm.ptr -> 16 : i64) simdlen(4) {
            omp.loop_nest (%i) : i32 = (%one) to (%one) step (%one) { omp.yield }
          } {omp.composite}
        } {linear_var_types = [i32], omp.composite}
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  omp.target_data device(%n : i32) if(%go) map_entries(%map : !llvm.ptr) use_device_addr(%back -> %a : !llvm.ptr) use_device_ptr(%data -> %b : !llvm.ptr) {
    omp.terminator
  }
  omp.target_enter_data depend(taskdependout -> %p : !llvm.ptr) map_entries(%map : !llvm.ptr) nowait
  omp.target_update if(%go) map_entries(%map, %back : !llvm.ptr, !llvm.ptr)
  omp.target_exit_data device(%n : i32) map_entries(%back : !llvm.ptr)
  llvm.return
}

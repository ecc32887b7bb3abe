// The newer spellings of ops become LLVM 22's with Ferry's attributes, and stay
// so through text and bytecode.
// RUN: ferry mlir-opt %s -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: ferry mlir-opt %t.mlir | diff %t.mlir -
// RUN: ferry mlir-opt %s --emit-bytecode | ferry mlir-opt | diff %t.mlir -
// RUN: ferry mlir-opt %s --mlir-print-op-generic | ferry mlir-opt | diff %t.mlir -
// RUN: sed 's/$/\r/; s/^  /\t/' %s | ferry mlir-opt | diff %t.mlir -

!box = !llvm.struct<(ptr, i64)>

omp.declare_reduction @add : i32 init {
^bb0(%old: i32):
  %zero = llvm.mlir.constant(0 : i32) : i32
  omp.yield(%zero : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  %sum = llvm.add %a, %b : i32
  omp.yield(%sum : i32)
}

// CHECK: omp.declare_reduction @by_reference : !llvm.ptr attributes {byref_element_type = f32} init
omp.declare_reduction @by_reference byref_element_type(f32) : !llvm.ptr init {
^bb0(%old: !llvm.ptr):
  omp.yield(%old : !llvm.ptr)
} combiner {
^bb0(%a: !llvm.ptr, %b: !llvm.ptr):
  omp.yield(%a : !llvm.ptr)
}

// CHECK-LABEL: @maps(
llvm.func @maps(%box: !llvm.ptr, %slot: !llvm.ptr, %n: i64) {
  // CHECK-NEXT: omp.map.bounds extent(%arg2 : i64) start_idx(%arg2 : i64) {stride_in_bytes = true}{{$}}
  %bytes = omp.map.bounds extent(%n : i64) start_idx(%n : i64) stride_in_bytes(true)
  // CHECK-NEXT: omp.map.bounds extent(%arg2 : i64){{$}}
  %items = omp.map.bounds stride_in_bytes(false) extent(%n : i64)
  // CHECK-NEXT: var_ptr(%arg0 : !llvm.ptr, !llvm.struct<(ptr, i64)>) map_clauses(to, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%arg1 : !llvm.ptr) bounds(%0) -> !llvm.ptr {ferry.has_attach_ptr, ferry.pointee_type = f64, name = "a;\22b"}
  %data = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to, ref_ptr, ref_ptee) capture(ByRef)
      var_ptr_ptr(%slot : !llvm.ptr, f64) bounds(%bytes) name("a;\"b") has_attach_ptr(true) -> !llvm.ptr
  // CHECK-NEXT: members(%2 : [0] : !llvm.ptr) -> !llvm.ptr {name = "a", partial_map = true}
  %part = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(storage) capture(ByRef)
      members(%data : [0] : !llvm.ptr) name("a") partial_map(true) has_attach_ptr(false) -> !llvm.ptr
  // CHECK-NEXT: map_clauses(private, attach) {{.*}} {ferry.pointee_type = !llvm.array<2 x i8>, ferry.target_param}
  %own = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(target_param, private, attach) capture(ByRef)
      var_ptr_ptr(%slot : !llvm.ptr, !llvm.array<2 x i8>) -> !llvm.ptr
  // CHECK-NEXT: map_clauses(implicit) capture(ByCopy) -> !llvm.ptr{{$}}
  %legacy = omp.map.info var_ptr(%slot : !llvm.ptr, i32) map_clauses(implicit, exit_release_or_enter_alloc, attach_never) capture(ByCopy) -> !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @kernel_types(
llvm.func @kernel_types(%go: i1) {
  // CHECK: omp.target if(%arg0) nowait {
  // CHECK: } {ferry.kernel_type = "generic"}
  omp.target kernel_type(generic) if(%go) nowait { omp.terminator }
  // CHECK: } {omp.combined}
  // CHECK: } {ferry.kernel_type = "spmd", omp.combined}
  omp.target kernel_type(spmd) {
    omp.teams { omp.terminator } {omp.combined}
    omp.terminator
  } {omp.combined}
  // CHECK: } {ferry.kernel_type = "spmd_no_loop"}
  omp.target kernel_type(spmd_no_loop) { omp.terminator }
  // CHECK: } {ferry.kernel_type = "bare"}
  omp.target kernel_type(bare) {
    omp.teams { omp.terminator }
    omp.terminator
  }
  llvm.return
}

// The new block arguments go between those of host_eval and of the maps,
// wherever the clause is written.
// CHECK-LABEL: @in_reduction(
llvm.func @in_reduction(%x: !llvm.ptr, %y: !llvm.ptr, %n: i32, %go: i1) {
  %mx = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  %my = omp.map.info var_ptr(%y : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  // CHECK: omp.target if(%arg3) nowait has_device_addr(%1 -> %arg4 : !llvm.ptr) host_eval(%arg2 -> %arg5 : i32)
  // CHECK-SAME: in_reduction(@add %arg0 -> %arg6, byref @add %arg1 -> %arg7 : !llvm.ptr, !llvm.ptr) map_entries(%0 -> %arg8 : !llvm.ptr)
  // CHECK-NEXT: llvm.store %arg4, %arg8
  omp.target kernel_type(generic) if(%go) in_reduction(@add %x, byref @add %y : !llvm.ptr, !llvm.ptr) nowait
      has_device_addr(%my -> %dy : !llvm.ptr) host_eval(%n -> %count : i32) map_entries(%mx -> %dx : !llvm.ptr) {
    llvm.store %dy, %dx : !llvm.ptr, !llvm.ptr
    omp.terminator
  }
  // CHECK: omp.target host_eval(%arg2 -> %arg4 : i32) in_reduction(@add %arg0 -> %arg5 : !llvm.ptr) {
  omp.target kernel_type(generic) host_eval(%n -> %count : i32) in_reduction( // %x -> nothing
      @"add" %x : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// CHECK-LABEL: @attach_on_update(
llvm.func @attach_on_update(%box: !llvm.ptr, %slot: !llvm.ptr) {
  %data = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(from) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i8) -> !llvm.ptr
  %attach = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(always, attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i8) -> !llvm.ptr
  // CHECK: omp.target_update map_entries(%1, %0 : !llvm.ptr, !llvm.ptr)
  omp.target_update map_entries(%attach, %data : !llvm.ptr, !llvm.ptr)
  llvm.return
}

// LLVM 22 allows host_eval loop bounds only under teams and distribute.
// CHECK-LABEL: @host_eval_bounds(
llvm.func @host_eval_bounds(%n: i32) {
  omp.target kernel_type(spmd) host_eval(%n -> %last : i32) {
    %one = llvm.mlir.constant(1 : i32) : i32
    omp.parallel {
      omp.wsloop {
        // CHECK: omp.loop_nest (%arg2) : i32 = (%0) to (%arg1) step (%0)
        omp.loop_nest (%i) : i32 = (%one) to (%last) step (%one) { omp.yield }
      }
      omp.terminator
    }
    omp.terminator
  }
  llvm.return
}

// Which loops are offloaded, and why the others are not.
// RUN: ferry mlir-opt --ferry-offload --split-input-file --verify-diagnostics %s \
// RUN:   | FileCheck %s --implicit-check-not=omp.loop_nest
// RUN: not ferry mlir-opt --ferry-offload=marked-only --split-input-file %s 2> /dev/null > %t
// RUN: FileCheck %s --check-prefix=MARKED --implicit-check-not=omp.loop_nest < %t

memref.global @total : memref<f32> = dense<0.0>
func.func private @elsewhere()
func.func private @again() {
  call @again() : () -> ()
  return
}
func.func private @uses_variable() {
  %total = memref.get_global @total : memref<f32>
  return
}

func.func @obstacles(%n: index, %x: f32, %p: !llvm.ptr, %any: memref<*xf32>, %m: memref<?xf32>,
    %far: memref<?xf32, 3>, %tiled: memref<8xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>>,
    %t: tensor<4xf32>, %sum: memref<f32>) -> tensor<4xf32> {
  // expected-remark @below {{this loop stays on the host: it calls 'elsewhere', which is neither defined in this module nor omp.declare_target}}
  scf.forall (%i) in (%n) { func.call @elsewhere() : () -> () }
  // expected-remark @below {{it calls 'again', which is recursive}}
  scf.forall (%i) in (%n) { func.call @again() : () -> () }
  // expected-remark @below {{it calls a function that uses the variable 'total'; pass that as an argument}}
  scf.forall (%i) in (%n) { func.call @uses_variable() : () -> () }
  // expected-remark @below {{it runs 'vector.print' at line 28, which is for the host alone}}
  scf.forall (%i) in (%n) { vector.print %x : f32 }
  // expected-remark @below {{it uses 'arg2' of type !llvm.ptr, which cannot be copied to a device}}
  scf.forall (%i) in (%n) { llvm.store %x, %p : f32, !llvm.ptr }
  // expected-remark @below {{it uses 'arg3', which cannot be mapped: its rank is not known}}
  scf.forall (%i) in (%n) { %r = memref.rank %any : memref<*xf32> }
  // expected-remark @below {{it is not in the default memory space}}
  linalg.fill ins(%x : f32) outs(%far : memref<?xf32, 3>)
  // expected-remark @below {{its layout has no strides}}
  scf.forall (%i) in (8) { memref.store %x, %tiled[%i] : memref<8xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>> }
  // expected-remark @below {{the loop takes its address}}
  scf.forall (%i) in (%n) { %a = memref.extract_aligned_pointer_as_index %m : memref<?xf32> -> index }
  // expected-remark @below {{the loop frees it}}
  scf.forall (%i) in (1) { memref.dealloc %m : memref<?xf32> }
  // expected-remark @below {{it works on tensors; bufferize it first}}
  %filled = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  // expected-remark @below {{it has no parallel dimension, and is not a plain sum, product, maximum or the like}}
  linalg.reduce { arith.subf } ins(%m : memref<?xf32>) outs(%sum : memref<f32>) dimensions = [0]
  // expected-remark @below {{it has a reduction that uses a value from outside its own region}}
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      %c = math.fma %a, %b, %x : f32
      scf.reduce.return %c : f32
    }
  }
  return %filled : tensor<4xf32>
}

// -----

// CHECK-LABEL: func.func private @in_kernel(
// CHECK: linalg.fill
func.func private @in_kernel(%m: memref<?xf32>, %x: f32) {
  // expected-remark @below {{it is in a function that kernels may call}}
  linalg.fill ins(%x : f32) outs(%m : memref<?xf32>)
  return
}

// CHECK-LABEL: func.func @outermost(
// CHECK: omp.loop_nest (%{{[^,]*}}) :
// CHECK: omp.loop_nest {{.*}} collapse(3)
// CHECK-NOT: scf.parallel
func.func @outermost(%m: memref<?xf32>, %cube: memref<4x?x4xf32>, %x: f32, %n: index) {
  scf.forall (%i) in (1) { func.call @in_kernel(%m, %x) : (memref<?xf32>, f32) -> () }
  affine.parallel (%i) = (0) to (4) {
    affine.parallel (%j) = (1) to (symbol(%n) - 1) {
      scf.forall (%k) in (4) { memref.store %x, %cube[%i, %j, %k] : memref<4x?x4xf32> }
    }
  }
  return
}

// CHECK-LABEL: func.func @marked(
// CHECK: scf.forall
// CHECK: omp.loop_nest
// CHECK: scf.forall
// CHECK: omp.loop_nest
// CHECK: linalg.fill
// MARKED-LABEL: func.func @marked(
// MARKED: omp.loop_nest
func.func @marked(%m: memref<?xf32>, %x: f32) {
  scf.forall (%i) in (1) { linalg.fill ins(%x : f32) outs(%m : memref<?xf32>) } {ferry.offload = false}
  scf.forall (%i) in (1) {
    linalg.fill {ferry.offload} ins(%x : f32) outs(%m : memref<?xf32>)
    linalg.fill ins(%x : f32) outs(%m : memref<?xf32>)
  }
  return
}

// CHECK-LABEL: func.func @excluded(
func.func @excluded(%m: memref<?xf32>, %x: f32) attributes {ferry.offload = false} {
  linalg.fill ins(%x : f32) outs(%m : memref<?xf32>)
  return
}

// CHECK-LABEL: func.func @threads(
// CHECK: linalg.fill
// CHECK: omp.loop_nest
// MARKED-LABEL: func.func @threads(
// MARKED: omp.loop_nest
func.func @threads(%m: memref<?xf32>, %x: f32) {
  omp.parallel {
    // expected-remark @below {{it may run on several threads at once; if their views never overlap, mark it ferry.offload}}
    linalg.fill ins(%x : f32) outs(%m : memref<?xf32>)
    linalg.fill {ferry.offload = true} ins(%x : f32) outs(%m : memref<?xf32>)
    omp.terminator
  }
  return
}

// CHECK-LABEL: func.func @in_region(
// CHECK: linalg.fill
// CHECK: omp.loop_nest
// MARKED-LABEL: func.func @in_region(
// MARKED: omp.loop_nest
func.func @in_region(%m: memref<?xf32>, %x: f32) {
  %map = omp.map.info var_ptr(%m : memref<?xf32>, f32) map_clauses(tofrom) capture(ByRef) -> memref<?xf32>
  omp.target_data map_entries(%map : memref<?xf32>) {
    // expected-remark @below {{it is in a data region, whose values its copies would replace}}
    linalg.fill ins(%x : f32) outs(%m : memref<?xf32>)
    linalg.fill {ferry.offload = true} ins(%x : f32) outs(%m : memref<?xf32>)
    omp.terminator
  }
  return
}

func.func @lasting_buffers(%n: index, %go: i1, %first: memref<f32>) {
  // expected-remark @below {{it may keep a memref.alloca from one turn of an scf.while for the next}}
  scf.forall (%i) in (%n) {
    %last = scf.while (%old = %first) : (memref<f32>) -> memref<f32> {
      scf.condition(%go) %old : memref<f32>
    } do {
    ^bb0(%old: memref<f32>):
      %new = memref.alloca() : memref<f32>
      memref.copy %old, %new : memref<f32> to memref<f32>
      scf.yield %new : memref<f32>
    }
  }
  return
}

memref.global @scale : memref<f32> = dense<1.0>
func.func @variable_in_reduction(%n: index, %x: f32) -> f32 {
  // expected-remark @below {{it has a reduction that uses a value from outside its own region}}
  %sum = scf.parallel (%i) = (%n) to (%n) step (%n) init(%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      %scale = memref.get_global @scale : memref<f32>
      %c = memref.load %scale[] : memref<f32>
      scf.reduce.return %c : f32
    }
  }
  return %sum : f32
}

// -----

func.func @wrong_marks(%n: index) {
  // expected-error @below {{ferry.offload must be true or false}}
  scf.forall (%i) in (%n) {} {ferry.offload = "yes"}
  // expected-error @below {{cannot offload 'scf.for'; ferry.offload selects an scf.parallel}}
  scf.for %i = %n to %n step %n {} {ferry.offload}
  return
}

// Reductions and captured values of every kind, and what a loop's body may hold.
// RUN: ferry run %s > %t.host
// RUN: env LIBOMPTARGET_INFO=16 %run ferry --offload run %{device} %s 2> %t.trace | diff %t.host -
// RUN: grep 'Launching kernel' %t.trace | count 9
// RUN: not grep -v ' info: ' %t.trace
// RUN: FileCheck %s --match-full-lines < %t.host

memref.global "private" constant @weights : memref<2xf32> = dense<[2.0, 3.0]>
memref.global "private" @counts : memref<2xi32> = dense<0>

func.func private @weigh(%x: f32, %i: index) -> f32 {
  %weights = memref.get_global @weights : memref<2xf32>
  %w = memref.load %weights[%i] : memref<2xf32>
  %y = arith.mulf %w, %x : f32
  return %y : f32
}

func.func @reduce(%v: memref<?xf32>, %z: complex<f64>, %pair: vector<2x1xi16>, %flag: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %v, %c0 : memref<?xf32>
  %low = arith.constant -1000.0 : f32
  %limit = arith.constant 1000 : index
  %r:6 = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%low, %limit, %z, %pair, %flag, %c1)
      -> (f32, index, complex<f64>, vector<2x1xi16>, i1, index) {
    %x = memref.load %v[%i] : memref<?xf32>
    %y = arith.negf %x : f32
    %next = arith.addi %i, %c1 : index
    scf.reduce(%y, %next, %z, %pair, %flag, %i : f32, index, complex<f64>, vector<2x1xi16>, i1, index) {
    ^bb0(%a: f32, %b: f32):
      %c = arith.maxnumf %a, %b : f32
      scf.reduce.return %c : f32
    }, {
    ^bb0(%a: index, %b: index):
      %c = arith.minsi %a, %b : index
      scf.reduce.return %c : index
    }, {
    ^bb0(%a: complex<f64>, %b: complex<f64>):
      %c = complex.add %a, %b : complex<f64>
      scf.reduce.return %c : complex<f64>
    }, {
    ^bb0(%a: vector<2x1xi16>, %b: vector<2x1xi16>):
      %c = arith.addi %a, %b : vector<2x1xi16>
      scf.reduce.return %c : vector<2x1xi16>
    }, {
    ^bb0(%a: i1, %b: i1):
      %c = arith.andi %a, %b : i1
      scf.reduce.return %c : i1
    }, {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      %c = arith.remui %sum, %limit : index
      scf.reduce.return %c : index
    }
  }
  %all = complex.im %r#2 : complex<f64>
  vector.print %r#0 : f32
  vector.print %r#1 : index
  vector.print %all : f64
  vector.print %r#3 : vector<2x1xi16>
  vector.print %r#4 : i1
  vector.print %r#5 : index
  return
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = arith.constant 300 : index
  %zero = arith.constant 0.0 : f32
  %v = memref.alloc(%n) : memref<?xf32>
  scf.forall (%i) in (%n) {
    %scratch = memref.alloca() : memref<2xf32>
    %sized = memref.alloca(%c2) : memref<?xf32>
    %odd = arith.remui %i, %c2 : index
    %whole = arith.index_cast %i : index to i32
    %is_valid = arith.cmpi ult, %i, %n : index
    cf.assert %is_valid, "past the end"
    %x = arith.sitofp %whole : i32 to f32
    memref.store %x, %scratch[%odd] : memref<2xf32>
    memref.copy %scratch, %sized : memref<2xf32> to memref<?xf32>
    %same = memref.load %sized[%odd] : memref<?xf32>
    %y = func.call @weigh(%same, %odd) : (f32, index) -> f32
    memref.store %y, %v[%i] : memref<?xf32>
    %counts = memref.get_global @counts : memref<2xi32>
    %old = memref.atomic_rmw addi %whole, %counts[%odd] : (i32, memref<2xi32>) -> i32
  }
  %counts = memref.get_global @counts : memref<2xi32>
  %odds = memref.load %counts[%c1] : memref<2xi32>
  vector.print %odds : i32
  // CHECK: 22500

  %re = arith.constant 0.5 : f64
  %z = complex.create %re, %re : complex<f64>
  %pair = arith.constant dense<[[1], [-2]]> : vector<2x1xi16>
  %true = arith.constant true
  %tail = memref.subview %v[0] [%c0] [1] : memref<?xf32> to memref<?xf32, strided<[1]>>
  %none = memref.cast %tail : memref<?xf32, strided<[1]>> to memref<?xf32>
  call @reduce(%v, %z, %pair, %true) : (memref<?xf32>, complex<f64>, vector<2x1xi16>, i1) -> ()
  // CHECK-NEXT: -0
  // CHECK-NEXT: 1
  // CHECK-NEXT: 150.5
  // CHECK-NEXT: ( ( 301 ), ( -602 ) )
  // CHECK-NEXT: 1
  // CHECK-NEXT: 851
  call @reduce(%none, %z, %pair, %true) : (memref<?xf32>, complex<f64>, vector<2x1xi16>, i1) -> ()
  // CHECK-NEXT: -1000
  // CHECK-NEXT: 1000
  // CHECK-NEXT: 0.5

  // A linalg op with no parallel dimension, and one whose parallel dimension is the inner.
  %ones = memref.alloc(%n) : memref<?xf32>
  %one = arith.constant 1.0 : f32
  linalg.fill ins(%one : f32) outs(%ones : memref<?xf32>)
  %dot = memref.alloca() : memref<f32>
  linalg.fill ins(%one : f32) outs(%dot : memref<f32>)
  linalg.dot ins(%v, %ones : memref<?xf32>, memref<?xf32>) outs(%dot : memref<f32>)
  %total = memref.load %dot[] : memref<f32>
  vector.print %total : f32
  // CHECK: 112201
  %rows = arith.constant 150 : index
  %table = memref.expand_shape %v [[0, 1]] output_shape [%rows, 2] : memref<?xf32> into memref<?x2xf32>
  %sums = memref.alloca() : memref<2xf32>
  linalg.fill ins(%zero : f32) outs(%sums : memref<2xf32>)
  linalg.reduce { arith.addf } ins(%table : memref<?x2xf32>) outs(%sums : memref<2xf32>) dimensions = [0]
  %both = vector.load %sums[%c0] : memref<2xf32>, vector<2xf32>
  vector.print %both : vector<2xf32>
  // CHECK-NEXT: ( 44700, 67500 )

  // An affine nest within an affine loop, with a bound that depends on that.
  %area = affine.for %k = 3 to 5 iter_args(%before = %zero) -> f32 {
    %part = affine.parallel (%i) = (0) to (%k) reduce ("addf") -> f32 {
      %x = affine.load %v[%i + %k] : memref<?xf32>
      affine.yield %x : f32
    }
    %after = arith.addf %before, %part : f32
    affine.yield %after : f32
  }
  vector.print %area : f32
  // CHECK-NEXT: 88
  %ok = arith.constant 0 : i32
  return %ok : i32
}

// Ops that need more than upstream's plain conversions, each in a kernel. %x is 2.
// RUN: %run ferry run %{device} %s | FileCheck %s --match-full-lines
// The named pipeline alone leaves only llvm and omp.
// RUN: ferry mlir-opt --ferry-lower %s | ferry mlir-translate --mlir-to-llvmir -o /dev/null

func.func private @powers(%x: f32) -> f32 {
  %i = arith.fptosi %x : f32 to i32
  %a = math.atan2 %x, %x : f32
  %b = math.powf %x, %x : f32
  %c = math.fpowi %x, %i : f32, i32
  %l = arith.extsi %i : i32 to i64
  %d = math.fpowi %x, %l : f32, i64
  %e = math.fma %b, %c, %d : f32
  %f = math.copysign %e, %a : f32
  %y = math.clampf %f to [%x, %f] : f32
  return %y : f32
}

func.func private @classes(%x: f32) -> f32 {
  %a = math.isnan %x : f32
  %b = math.isinf %x : f32
  %c = math.isfinite %x : f32
  %d = math.isnormal %x : f32
  %e = arith.xori %a, %b : i1
  %f = arith.xori %c, %e : i1
  %g = arith.andi %f, %d : i1
  %y = arith.uitofp %g : i1 to f32
  return %y : f32
}

func.func private @integer_powers(%x: f32) -> f32 {
  %i = arith.fptosi %x : f32 to i32
  %v = vector.broadcast %i : i32 to vector<2x2xi32>
  %w = math.ipowi %v, %v : vector<2x2xi32>
  %e = vector.extract %w[1,1] : i32 from vector<2x2xi32>
  %y = arith.sitofp %e : i32 to f32
  return %y : f32
}

func.func private @divisions(%x: f32) -> f32 {
  %i = arith.fptosi %x : f32 to i32
  %a = arith.ceildivsi %i, %i : i32
  %b = arith.floordivsi %i, %a : i32
  %c = arith.ceildivui %b, %a : i32
  %lo, %hi = arith.mulsi_extended %c, %c : i32
  %s, %o = arith.addui_extended %lo, %hi : i32, i1
  %f = arith.sitofp %s : i32 to f32
  %r = arith.remf %f, %x : f32
  %m = arith.maxnumf %r, %f : f32
  %y = arith.minimumf %m, %f : f32
  return %y : f32
}

func.func private @four_bits(%x: f32) -> f32 {
  %a = arith.truncf %x : f32 to f4E2M1FN
  %y = arith.extf %a : f4E2M1FN to f32
  return %y : f32
}

func.func private @brain_floats(%x: f32) -> f32 {
  %d = arith.extf %x : f32 to f64
  %q = math.sqrt %d : f64
  %a = arith.truncf %q : f64 to bf16
  %b = arith.mulf %a, %a : bf16
  %c = math.round %b : bf16
  %y = arith.extf %c : bf16 to f32
  return %y : f32
}

func.func private @complex_numbers(%x: f32) -> f32 {
  %i = arith.fptosi %x : f32 to i32
  %z = complex.create %x, %x : complex<f32>
  %z0 = complex.exp %z : complex<f32>
  %z1 = complex.expm1 %z : complex<f32>
  %z2 = complex.log %z : complex<f32>
  %z3 = complex.log1p %z : complex<f32>
  %z4 = complex.sqrt %z : complex<f32>
  %z5 = complex.rsqrt %z : complex<f32>
  %z6 = complex.sin %z : complex<f32>
  %z7 = complex.cos %z : complex<f32>
  %z8 = complex.tan %z : complex<f32>
  %z9 = complex.tanh %z : complex<f32>
  %z10 = complex.sign %z : complex<f32>
  %z11 = complex.conj %z : complex<f32>
  %z12 = complex.neg %z : complex<f32>
  %a = complex.pow %z0, %z2 : complex<f32>
  %b = complex.div %a, %z4 : complex<f32>
  %c = complex.atan2 %b, %z : complex<f32>
  %g = complex.angle %c : complex<f32>
  %pw = complex.powi %z, %i : complex<f32>, i32
  %ab = complex.abs %pw : complex<f32>
  %y = math.round %ab : f32
  return %y : f32
}

func.func private @contraction(%x: f32) -> f32 {
  %a = vector.broadcast %x : f32 to vector<2x3xf32>
  %b = vector.broadcast %x : f32 to vector<3x2xf32>
  %c = vector.broadcast %x : f32 to vector<2x2xf32>
  %r = vector.contract {indexing_maps = [affine_map<(i,j,k)->(i,k)>, affine_map<(i,j,k)->(k,j)>, affine_map<(i,j,k)->(i,j)>], iterator_types = ["parallel","parallel","reduction"]} %a, %b, %c : vector<2x3xf32>, vector<3x2xf32> into vector<2x2xf32>
  %t = vector.transpose %r, [1,0] : vector<2x2xf32> to vector<2x2xf32>
  %f = vector.shape_cast %t : vector<2x2xf32> to vector<4xf32>
  %y = vector.extract %f[3] : f32 from vector<4xf32>
  return %y : f32
}

func.func private @scan(%x: f32) -> f32 {
  %a = vector.broadcast %x : f32 to vector<4xf32>
  %z = vector.broadcast %x : f32 to vector<f32>
  %r:2 = vector.scan <add>, %a, %z {inclusive = true, reduction_dim = 0 : i64} : vector<4xf32>, vector<f32>
  %y = vector.extract %r#0[3] : f32 from vector<4xf32>
  return %y : f32
}

func.func private @masks(%x: f32) -> f32 {
  %i = arith.fptosi %x : f32 to i32
  %c0 = arith.constant 0 : index
  %n = arith.index_cast %i : i32 to index
  %m = memref.alloca() : memref<4x4xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<4x4xf32>)
  %k = vector.create_mask %n, %n : vector<4x4xi1>
  %z = arith.constant 0.0 : f32
  %v = vector.mask %k { vector.transfer_read %m[%c0,%c0], %z : memref<4x4xf32>, vector<4x4xf32> } : vector<4x4xi1> -> vector<4x4xf32>
  %y = vector.mask %k { vector.multi_reduction <add>, %v, %z [0,1] : vector<4x4xf32> to f32 } : vector<4x4xi1> -> f32
  return %y : f32
}

func.func private @transfer(%x: f32) -> f32 {
  %c1 = arith.constant 1 : index
  %m = memref.alloca() : memref<4x4xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<4x4xf32>)
  %z = arith.constant 0.0 : f32
  %v = vector.transfer_read %m[%c1,%c1], %z {permutation_map = affine_map<(a,b)->(b,a)>} : memref<4x4xf32>, vector<4x4xf32>
  %y = vector.multi_reduction <add>, %v, %z [0,1] : vector<4x4xf32> to f32
  return %y : f32
}

func.func private @gather(%x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloca() : memref<4x4xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<4x4xf32>)
  %f = memref.collapse_shape %m [[0,1]] : memref<4x4xf32> into memref<16xf32>
  %s = vector.step : vector<4xindex>
  %k = vector.constant_mask [3] : vector<4xi1>
  %z = arith.constant dense<0.0> : vector<4xf32>
  %v = vector.gather %f[%c0][%s], %k, %z : memref<16xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.scatter %f[%c4][%s], %k, %v : memref<16xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32>
  vector.compressstore %f[%c0], %k, %v : memref<16xf32>, vector<4xi1>, vector<4xf32>
  %w = vector.maskedload %f[%c0], %k, %z : memref<16xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %y = vector.reduction <add>, %w : vector<4xf32> into f32
  return %y : f32
}

func.func private @rows(%x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloca() : memref<4x4xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<4x4xf32>)
  %v = vector.load %m[%c0,%c0] : memref<4x4xf32>, vector<2x4xf32>
  vector.store %v, %m[%c1,%c0] : memref<4x4xf32>, vector<2x4xf32>
  %y = vector.extract %v[1,1] : f32 from vector<2x4xf32>
  return %y : f32
}

func.func private @forall(%x: f32) -> f32 {
  %i = arith.fptosi %x : f32 to i32
  %c1 = arith.constant 1 : index
  %n = arith.index_cast %i : i32 to index
  %m = memref.alloca() : memref<4x4xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<4x4xf32>)
  scf.forall (%a, %b) in (4, 4) {
    %v = memref.load %m[%a,%b] : memref<4x4xf32>
    %w = arith.addf %v, %v : f32
    memref.store %w, %m[%a,%b] : memref<4x4xf32>
  }
  %y = scf.index_switch %n -> f32
  case 2 { %v = memref.load %m[%c1,%c1] : memref<4x4xf32>
    scf.yield %v : f32 }
  default { scf.yield %x : f32 }
  return %y : f32
}

func.func private @affine(%x: f32) -> f32 {
  %i = arith.fptosi %x : f32 to i32
  %n = arith.index_cast %i : i32 to index
  %m = memref.alloca() : memref<4x4xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<4x4xf32>)
  %y = affine.parallel (%a, %b) = (0,0) to (4,4) reduce ("addf") -> f32 {
    %v = affine.load %m[%a, %b] : memref<4x4xf32>
    affine.yield %v : f32
  }
  %d:2 = affine.delinearize_index %n into (2,2) : index, index
  %l = affine.linearize_index [%d#0, %d#1] by (2,2) : index
  %vv = affine.vector_load %m[0,0] : memref<4x4xf32>, vector<4xf32>
  memref.store %y, %m[%l,%l] : memref<4x4xf32>
  return %y : f32
}

func.func private @realloc(%x: f32) -> f32 {
  %i = arith.fptosi %x : f32 to i32
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %n = arith.index_cast %i : i32 to index
  %a = memref.alloc(%n) : memref<?xf32>
  memref.store %x, %a[%c1] : memref<?xf32>
  %b = memref.realloc %a(%c4) : memref<?xf32> to memref<?xf32>
  %y = memref.load %b[%c1] : memref<?xf32>
  memref.dealloc %b : memref<?xf32>
  return %y : f32
}

func.func private @reshape(%x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %m = memref.alloca() : memref<4x4xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<4x4xf32>)
  %s = memref.alloca() : memref<1xindex>
  %c16 = arith.constant 16 : index
  memref.store %c16, %s[%c0] : memref<1xindex>
  %r = memref.reshape %m(%s) : (memref<4x4xf32>, memref<1xindex>) -> memref<?xf32>
  %u = memref.cast %r : memref<?xf32> to memref<*xf32>
  %k = memref.rank %u : memref<*xf32>
  %t = memref.transpose %m (a,b) -> (b,a) : memref<4x4xf32> to memref<4x4xf32, strided<[1,4]>>
  %y = memref.load %t[%k,%k] : memref<4x4xf32, strided<[1,4]>>
  return %y : f32
}

func.func private @scope(%x: f32) -> f32 {
  %i = arith.fptosi %x : f32 to i32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.index_cast %i : i32 to index
  %y = memref.alloca_scope -> f32 {
    %t = memref.alloca(%n) : memref<?xf32>
    scf.for %a = %c0 to %n step %c1 { memref.store %x, %t[%a] : memref<?xf32> }
    %v = memref.load %t[%c1] : memref<?xf32>
    memref.alloca_scope.return %v : f32 }
  return %y : f32
}

func.func private @linalg(%x: f32) -> f32 {
  %c1 = arith.constant 1 : index
  %m = memref.alloca() : memref<4x4xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<4x4xf32>)
  %o = memref.alloca() : memref<4x4xf32>
  linalg.transpose ins(%m : memref<4x4xf32>) outs(%o : memref<4x4xf32>) permutation = [1,0]
  linalg.matmul ins(%m, %m : memref<4x4xf32>, memref<4x4xf32>) outs(%o : memref<4x4xf32>)
  linalg.elementwise kind=#linalg.elementwise_kind<add> ins(%m, %o : memref<4x4xf32>, memref<4x4xf32>) outs(%o : memref<4x4xf32>)
  %y = memref.load %o[%c1,%c1] : memref<4x4xf32>
  return %y : f32
}

func.func private @assert(%x: f32) -> f32 {
  %ok = arith.cmpf oeq, %x, %x : f32
  cf.assert %ok, "nan"
  %u = ub.poison : f32
  %y = arith.select %ok, %x, %u : f32
  return %y : f32
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %two = arith.constant 2.0 : f32
  %results = memref.alloca() : memref<22xf32>
  linalg.fill ins(%two : f32) outs(%results : memref<22xf32>)
  %map = omp.map.info var_ptr(%results : memref<22xf32>, f32) map_clauses(tofrom) capture(ByRef) -> memref<22xf32>
  omp.target map_entries(%map -> %out : memref<22xf32>) {
    %x = affine.load %out[0] : memref<22xf32>
    %powers = func.call @powers(%x) : (f32) -> f32
    affine.store %powers, %out[0] : memref<22xf32>
    %classes = func.call @classes(%x) : (f32) -> f32
    affine.store %classes, %out[1] : memref<22xf32>
    %integer_powers = func.call @integer_powers(%x) : (f32) -> f32
    affine.store %integer_powers, %out[2] : memref<22xf32>
    %divisions = func.call @divisions(%x) : (f32) -> f32
    affine.store %divisions, %out[3] : memref<22xf32>
    %four_bits = func.call @four_bits(%x) : (f32) -> f32
    affine.store %four_bits, %out[4] : memref<22xf32>
    %brain_floats = func.call @brain_floats(%x) : (f32) -> f32
    affine.store %brain_floats, %out[5] : memref<22xf32>
    %complex_numbers = func.call @complex_numbers(%x) : (f32) -> f32
    affine.store %complex_numbers, %out[6] : memref<22xf32>
    %contraction = func.call @contraction(%x) : (f32) -> f32
    affine.store %contraction, %out[7] : memref<22xf32>
    %scan = func.call @scan(%x) : (f32) -> f32
    affine.store %scan, %out[8] : memref<22xf32>
    %masks = func.call @masks(%x) : (f32) -> f32
    affine.store %masks, %out[9] : memref<22xf32>
    %transfer = func.call @transfer(%x) : (f32) -> f32
    affine.store %transfer, %out[10] : memref<22xf32>
    %gather = func.call @gather(%x) : (f32) -> f32
    affine.store %gather, %out[11] : memref<22xf32>
    %rows = func.call @rows(%x) : (f32) -> f32
    affine.store %rows, %out[12] : memref<22xf32>
    %forall = func.call @forall(%x) : (f32) -> f32
    affine.store %forall, %out[13] : memref<22xf32>
    %affine = func.call @affine(%x) : (f32) -> f32
    affine.store %affine, %out[14] : memref<22xf32>
    %realloc = func.call @realloc(%x) : (f32) -> f32
    affine.store %realloc, %out[15] : memref<22xf32>
    %reshape = func.call @reshape(%x) : (f32) -> f32
    affine.store %reshape, %out[16] : memref<22xf32>
    %scope = func.call @scope(%x) : (f32) -> f32
    affine.store %scope, %out[17] : memref<22xf32>
    %linalg = func.call @linalg(%x) : (f32) -> f32
    affine.store %linalg, %out[18] : memref<22xf32>
    %assert = func.call @assert(%x) : (f32) -> f32
    affine.store %assert, %out[19] : memref<22xf32>
    %i = arith.constant 20 : index
    %old = memref.atomic_rmw mulf %x, %out[%i] : (f32, memref<22xf32>) -> f32
    %from = memref.subview %out[20] [1] [1] : memref<22xf32> to memref<1xf32, strided<[1], offset: 20>>
    %to = memref.subview %out[21] [1] [2] : memref<22xf32> to memref<1xf32, strided<[2], offset: 21>>
    memref.copy %from, %to : memref<1xf32, strided<[1], offset: 20>> to memref<1xf32, strided<[2], offset: 21>>
    omp.terminator
  }
  %all = vector.load %results[%c0] : memref<22xf32>, vector<22xf32>
  vector.print %all : vector<22xf32>
  // CHECK: ( 20, 1, 4, 4, 2, 2, 8, 14, 8, 8, 18, 6, 2, 4, 32, 2, 2, 2, 20, 2, 4, 4 )
  %ok = arith.constant 0 : i32
  return %ok : i32
}

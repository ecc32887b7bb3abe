// Ops that the GPUs' back ends abort on or get wrong, also on vectors and halves.
// RUN: %run ferry --simulate run -O2 %s
// RUN: ferry build --offload-arch=gfx90a %s -o %t

func.func private @formula(%x: f64) -> f64 {
  %big = arith.constant 1.0e18 : f64
  %seven = arith.constant 7.0 : f64
  %three = arith.constant 3 : i32
  %product = arith.mulf %x, %big : f64
  %0 = arith.remf %product, %seven : f64
  %1 = math.erf %x : f64
  %2 = math.cbrt %x : f64
  %3 = math.powf %seven, %x : f64
  %n = arith.fptosi %3 : f64 to i32
  %4 = math.fpowi %x, %n : f64, i32
  %cube = math.ipowi %n, %three : i32
  %5 = arith.sitofp %cube : i32 to f64
  %sin, %cos = math.sincos %x : f64
  %v = vector.from_elements %0, %1, %2, %3, %4, %5, %sin, %cos : vector<8xf64>
  %w = math.atan %v : vector<8xf64>
  %sum = vector.reduction <add>, %w : vector<8xf64> into f64
  %z = complex.create %x, %sum : complex<f64>
  %log = complex.log %z : complex<f64>
  %angle = complex.im %log : complex<f64>
  %half = arith.truncf %x : f64 to f16
  %tanh = math.tanh %half : f16
  %wide = arith.extf %tanh : f16 to f64
  %6 = arith.addf %angle, %wide : f64
  %7 = arith.addf %6, %sum : f64
  return %7 : f64
}

func.func @main() -> i32 {
  %one = llvm.mlir.constant(1 : i64) : i64
  %start = arith.constant 0.75 : f64
  %cell = llvm.alloca %one x f64 : (i64) -> !llvm.ptr
  llvm.store %start, %cell : f64, !llvm.ptr
  %map = omp.map.info var_ptr(%cell : !llvm.ptr, f64) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%map -> %there : !llvm.ptr) {
    %x = llvm.load %there : !llvm.ptr -> f64
    %y = func.call @formula(%x) : (f64) -> f64
    llvm.store %y, %there : f64, !llvm.ptr
    omp.terminator
  }
  %got = llvm.load %cell : !llvm.ptr -> f64
  %wanted = func.call @formula(%start) : (f64) -> f64
  %difference = arith.subf %got, %wanted : f64
  %error = math.absf %difference : f64
  %tolerance = arith.constant 1.0e-13 : f64
  %is_wrong = arith.cmpf ugt, %error, %tolerance : f64
  %status = arith.extui %is_wrong : i1 to i32
  return %status : i32
}

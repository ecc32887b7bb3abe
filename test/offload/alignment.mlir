// A copy on the device is not aligned as its original is.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %run ferry --offload run -O2 -march=native --save-temps %s | FileCheck %s --match-full-lines
// RUN: FileCheck %s --check-prefix=DEVICE --implicit-check-not='align 64' \
// RUN:   --implicit-check-not=llvm.assume < alignment-cpu.ll
// RUN: FileCheck %s --check-prefix=HOST < alignment-host.ll

// DEVICE-DAG: load <16 x float>, {{.*}} align 16
// DEVICE-DAG: load <16 x float>, {{.*}} align 4
// HOST: load <16 x float>, {{.*}} align 64

!wide = vector<16xf32>

func.func private @row(%m: memref<4x16xf32>, %i: index) -> !wide {
  %c0 = arith.constant 0 : index
  %aligned = memref.assume_alignment %m, 64 : memref<4x16xf32>
  %x = vector.load %aligned[%i, %c0] {alignment = 64} : memref<4x16xf32>, !wide
  return %x : !wide
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %two = arith.constant 2.0 : f32
  %ones = arith.constant dense<1.0> : !wide
  %m = memref.alloc() {alignment = 64} : memref<4x16xf32>
  %v = memref.alloc() {alignment = 64} : memref<4x!wide>
  linalg.fill ins(%two : f32) outs(%m : memref<4x16xf32>)
  scf.forall (%i) in (4) { memref.store %ones, %v[%i] : memref<4x!wide> }
  scf.forall (%i) in (4) {
    %x = func.call @row(%m, %i) : (memref<4x16xf32>, index) -> !wide
    %y = memref.load %v[%i] : memref<4x!wide>
    %z = arith.addf %x, %y : !wide
    vector.store %z, %m[%i, %c0] {alignment = 64} : memref<4x16xf32>, !wide
  }
  %last = vector.load %m[%c3, %c0] {alignment = 64} : memref<4x16xf32>, !wide
  %sum = vector.reduction <add>, %last : !wide into f32
  // CHECK: 48
  vector.print %sum : f32
  %half = arith.truncf %sum : f32 to f16
  // CHECK-NEXT: 48
  vector.print %half : f16
  %ok = arith.constant 0 : i32
  return %ok : i32
}

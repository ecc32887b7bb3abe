// The maximum and the minimum of finite numbers are right under -ffast-math.
// RUN: %run ferry --offload run %{device} -O2 -ffast-math %s | FileCheck %s --match-full-lines

memref.global "private" constant @numbers : memref<3xf32> = dense<[2.0, 3.0, 1.0]>

func.func @show(%cell: memref<f32>, %next: f32) {
  %x = memref.load %cell[] : memref<f32>
  vector.print %x : f32
  memref.store %next, %cell[] : memref<f32>
  return
}

func.func @main() -> i32 {
  %low = arith.constant 0.0 : f32
  %high = arith.constant 9.0 : f32
  %a = memref.get_global @numbers : memref<3xf32>
  %cell = memref.alloca() : memref<f32>
  memref.store %low, %cell[] : memref<f32>
  // CHECK: 3
  linalg.reduce { arith.maxnumf } ins(%a : memref<3xf32>) outs(%cell : memref<f32>) dimensions = [0]
  call @show(%cell, %low) : (memref<f32>, f32) -> ()
  // CHECK-NEXT: 3
  linalg.reduce { arith.maximumf } ins(%a : memref<3xf32>) outs(%cell : memref<f32>) dimensions = [0]
  call @show(%cell, %high) : (memref<f32>, f32) -> ()
  // CHECK-NEXT: 1
  linalg.reduce { arith.minnumf } ins(%a : memref<3xf32>) outs(%cell : memref<f32>) dimensions = [0]
  call @show(%cell, %high) : (memref<f32>, f32) -> ()
  // CHECK-NEXT: 1
  linalg.reduce { arith.minimumf } ins(%a : memref<3xf32>) outs(%cell : memref<f32>) dimensions = [0]
  call @show(%cell, %high) : (memref<f32>, f32) -> ()
  %ok = arith.constant 0 : i32
  return %ok : i32
}

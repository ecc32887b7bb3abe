// Loops from MLIR become grid-stride loops too, with no call, stack or generic access.
// RUN: cd %t.modules && ferry --offload --simulate build -O2 -shared %s -Wl,--save-temps -o kernels
// RUN: llc -mcpu=sm_90 kernels.nvptx64.sm_90.img.bc -o - | FileCheck %s \
// RUN:   --implicit-check-not=call.uni --implicit-check-not=local_depot --implicit-check-not=[__ferry_ \
// RUN:   --implicit-check-not='{{(ld|st)\.b(32|64)}}'

// CHECK-LABEL: .entry {{.*}}product
// CHECK: st.global.b32
func.func @product(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}

// CHECK-LABEL: .entry {{.*}}dot
// CHECK: shfl.sync.down
// CHECK: {{atom|red}}.global.add.f64
func.func @dot(%a: memref<?xf64>, %b: memref<?xf64, strided<[?], offset: ?>>, %sum: memref<f64>) {
  linalg.dot ins(%a, %b : memref<?xf64>, memref<?xf64, strided<[?], offset: ?>>) outs(%sum : memref<f64>)
  return
}

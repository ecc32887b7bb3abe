// `ferry build` locates what the device lacks too.
// RUN: not ferry build --offload-arch=gfx90a %s -o %t 2>&1 | FileCheck %s

llvm.func @getpid() -> i32
llvm.func @keep(f128) -> i32

llvm.func @main() -> i32 {
  omp.target {
    // CHECK: missing.mlir:[[@LINE+1]]:10: error: a kernel calls 'getpid', which is not defined for the GPU
    %0 = llvm.call @getpid() : () -> i32
    // CHECK: missing.mlir:[[@LINE+1]]:10: error: real(16) arithmetic is not available on a GPU
    %1 = llvm.sitofp %0 : i32 to f128
    %2 = llvm.call @keep(%1) : (f128) -> i32
    // CHECK: missing.mlir:[[@LINE+1]]:5: error: vector.print is not available on a GPU; store
    vector.print %2 : i32
    omp.terminator
  }
  %zero = llvm.mlir.constant(0 : i32) : i32
  llvm.return %zero : i32
}

// A declare-target mark that leaves a field out means `any` and `to`.
// RUN: ferry mlir-translate --mlir-to-llvmir %s | FileCheck %s
// CHECK-DAG: @.offloading.entry.no_device = {{.*}} i32 0, ptr @no_device, {{.*}} i64 4,
// CHECK-DAG: @.offloading.entry.no_clause = {{.*}} i32 0, ptr @no_clause, {{.*}} i64 8,

module attributes {llvm.target_triple = "x86_64-pc-linux-gnu", omp.target_triples = ["x86_64-pc-linux-gnu"]} {
  llvm.mlir.global @no_device(1 : i32) {omp.declare_target = #omp.declaretarget<capture_clause = to>} : i32
  llvm.mlir.global @no_clause(2 : i64) {omp.declare_target = #omp.declaretarget<device_type = any>} : i64
}

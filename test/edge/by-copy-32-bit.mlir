// With 32-bit pointers, what is wider than 4 bytes no longer fits in an argument.
// RUN: ferry mlir-translate --mlir-to-llvmir %s -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: llc %t.ll -o /dev/null

// 289 is a literal parameter, and 161 a private one; both are `to`.
// CHECK: @.offload_sizes = {{.*}} [i64 2, i64 4, i64 4, i64 8, i64 5]
// CHECK: @.offload_maptypes = {{.*}} [i64 289, i64 289, i64 289, i64 161, i64 161]

// The bytes that a short value leaves unused are zero.
//      CHECK: store ptr null, ptr %.casted,
// CHECK-NEXT: [[SHORT:%.+]] = load i16, ptr %0
// CHECK-NEXT: store i16 [[SHORT]], ptr %.casted,

// The fallback copies the wide value that it uses.
// CHECK-LABEL: define internal void @__omp_offloading_
//       CHECK: [[COPY:%.+]] = alloca double
//       CHECK: call void @llvm.memcpy{{.*}}(ptr {{.*}}[[COPY]], ptr {{.*}}%3, i64 8,
//       CHECK: load double, ptr [[COPY]]

module attributes {llvm.target_triple = "i686-pc-linux-gnu", omp.target_triples = ["i686-pc-linux-gnu"]} {
  llvm.func @f(%p: !llvm.ptr) {
    %a = omp.map.info var_ptr(%p : !llvm.ptr, i16) map_clauses(to) capture(ByCopy) -> !llvm.ptr
    %b = omp.map.info var_ptr(%p : !llvm.ptr, f32) map_clauses(to) capture(ByCopy) -> !llvm.ptr
    %c = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.ptr) map_clauses(to) capture(ByCopy) -> !llvm.ptr
    %d = omp.map.info var_ptr(%p : !llvm.ptr, f64) map_clauses(to) capture(ByCopy) -> !llvm.ptr
    %e = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.array<5 x i8>) map_clauses(to) capture(ByCopy) -> !llvm.ptr
    omp.target map_entries(%a -> %a1, %b -> %b1, %c -> %c1, %d -> %d1, %e -> %e1
        : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
      %v = llvm.load %d1 : !llvm.ptr -> f64
      omp.terminator
    }
    llvm.return
  }
}

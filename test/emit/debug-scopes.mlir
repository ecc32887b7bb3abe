// A target that shares the subprogram of its function gets one of its own, and
// the nested constructs stay valid when they are outlined.
// RUN: ferry mlir-opt --ensure-debug-info-scope-on-llvm-func --mlir-print-debuginfo %s \
// RUN:   | ferry mlir-translate --mlir-to-llvmir -o %t.ll
// RUN: opt -passes=verify -disable-output %t.ll 2>&1 | count 0
// RUN: FileCheck %s < %t.ll

// CHECK: define void @f(ptr %0) !dbg ![[HOST:[0-9]+]]
// CHECK: define internal void @__omp_offloading_{{.*}}(ptr %0) !dbg ![[KERNEL:[0-9]+]]
// CHECK-DAG: ![[HOST]] = distinct !DISubprogram(name: "f"
// CHECK-DAG: ![[KERNEL]] = distinct !DISubprogram(name: "__omp_offloading_

module attributes {omp.target_triples = ["x86_64-pc-linux-gnu"]} {
  llvm.func @g(%a: !llvm.ptr) {
    llvm.return
  }
  llvm.func @f(%a: !llvm.ptr) {
    %m = omp.map.info var_ptr(%a : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
    omp.target nowait map_entries(%m -> %x : !llvm.ptr) {
      llvm.call @g(%x) : (!llvm.ptr) -> ()
      omp.parallel {
        omp.task {
          llvm.call @g(%x) : (!llvm.ptr) -> ()
          omp.terminator
        }
        omp.terminator
      }
      omp.terminator
    }
    llvm.return
  }
}

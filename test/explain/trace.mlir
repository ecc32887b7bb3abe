// The runtime splits its strings at semicolons and has no escape for one, so a
// name's become commas. Everything else arrives as it is.
// RUN: env LIBOMPTARGET_INFO=1 %run ferry run %s 2>&1 | FileCheck %s

llvm.func @main() -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %zero = llvm.mlir.constant(0 : i32) : i32
  %x = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %m = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef)
      -> !llvm.ptr {name = "a;b \"é\" %s"}
  // CHECK: kernel at trace.mlir:[[@LINE+2]]:3 with 1 arguments
  // CHECK-NEXT: to(a,b "é" %s)[4]
  omp.target map_entries(%m -> %a : !llvm.ptr) {
    omp.terminator
  }
  // CHECK: at ü, 'x'.c:70:8 with 1 arguments
  omp.target_update map_entries(%m : !llvm.ptr) loc("d;d/ü; 'x'.c":70:8)
  llvm.return %zero : i32
}

// The driver translates a module for the host and the device, and reports once.
// RUN: ferry --explain build %s -o %t 2>&1 | grep -c 'target in main' | grep -x 1

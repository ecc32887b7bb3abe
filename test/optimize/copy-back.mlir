// Maps whose `from` carries what was written through another.
// RUN: ferry build %{device} %s %S/Inputs/copy_back.c -o %t.plain
// RUN: %run %t.plain | FileCheck %s --match-full-lines
// RUN: ferry --optimize --remarks build %{device} %s %S/Inputs/copy_back.c -o %t 2> %t.remarks
// RUN: %run %t | FileCheck %s --match-full-lines
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks

// The host's value is stale when the kernel ends, and only `always` mends it.
// CHECK: always: 7
// REMARK: remark: 'x' keeps its copy back: 'always'
llvm.func @always() -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %x = llvm.alloca %one x !llvm.array<2 x i32> : (i32) -> !llvm.ptr
  %y = llvm.getelementptr %x[0, 0] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x i32>
  llvm.store %one, %x : i32, !llvm.ptr
  %kept = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  %written = omp.map.info var_ptr(%y : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "y"}
  %read = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(always, tofrom) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target_data map_entries(%kept : !llvm.ptr) {
    omp.target map_entries(%written -> %w, %read -> %r : !llvm.ptr, !llvm.ptr) {
      %seven = llvm.mlir.constant(7 : i32) : i32
      llvm.store %seven, %w : i32, !llvm.ptr
      omp.terminator
    }
    omp.terminator
  }
  %result = llvm.load %x : !llvm.ptr -> i32
  llvm.return %result : i32
}

// An empty map finds the data, but holds no count on it.
// CHECK: empty_first: 7
// REMARK: remark: 'x' keeps its copy back: it may share storage with 'y'
llvm.func @empty_first() -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %x = llvm.alloca %one x !llvm.array<2 x i32> : (i32) -> !llvm.ptr
  %y = llvm.getelementptr %x[0, 0] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x i32>
  llvm.store %one, %x : i32, !llvm.ptr
  %written = omp.map.info var_ptr(%y : !llvm.ptr, !llvm.array<0 x i32>) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "y"}
  %read = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target map_entries(%written -> %w, %read -> %r : !llvm.ptr, !llvm.ptr) {
    %seven = llvm.mlir.constant(7 : i32) : i32
    llvm.store %seven, %w : i32, !llvm.ptr
    omp.terminator
  }
  %result = llvm.load %x : !llvm.ptr -> i32
  llvm.return %result : i32
}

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

// The first map of an array brings back only its own section. The write is in
// the upper half, which `b` holds.
// CHECK: halves: 7
// REMARK: remark: 'b' keeps its copy back
llvm.func @halves() -> i32 {
  %c0 = llvm.mlir.constant(0 : i64) : i64
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %c3 = llvm.mlir.constant(3 : i64) : i64
  %c4 = llvm.mlir.constant(4 : i64) : i64
  %c7 = llvm.mlir.constant(7 : i64) : i64
  %c8 = llvm.mlir.constant(8 : i64) : i64
  %one = llvm.mlir.constant(1 : i32) : i32
  %a = llvm.alloca %c1 x !llvm.array<8 x i32> : (i64) -> !llvm.ptr
  %b = llvm.getelementptr %a[4] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.store %one, %b : i32, !llvm.ptr
  %lo = omp.map.bounds lower_bound(%c0 : i64) upper_bound(%c3 : i64) extent(%c8 : i64) stride(%c1 : i64) start_idx(%c0 : i64)
  %hi = omp.map.bounds lower_bound(%c4 : i64) upper_bound(%c7 : i64) extent(%c8 : i64) stride(%c1 : i64) start_idx(%c0 : i64)
  %m1 = omp.map.info var_ptr(%a : !llvm.ptr, !llvm.array<8 x i32>) map_clauses(tofrom) capture(ByRef) bounds(%lo) -> !llvm.ptr {name = "a(0:3)"}
  %m2 = omp.map.info var_ptr(%b : !llvm.ptr, !llvm.array<4 x i32>) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "b"}
  %m3 = omp.map.info var_ptr(%a : !llvm.ptr, !llvm.array<8 x i32>) map_clauses(tofrom) capture(ByRef) bounds(%hi) -> !llvm.ptr {name = "a(4:7)"}
  omp.target map_entries(%m1 -> %x, %m2 -> %y, %m3 -> %z : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    %v = llvm.mlir.constant(7 : i32) : i32
    %q = llvm.getelementptr %z[4] : (!llvm.ptr) -> !llvm.ptr, i32
    llvm.store %v, %q : i32, !llvm.ptr
    omp.terminator
  }
  %r = llvm.load %b : !llvm.ptr -> i32
  llvm.return %r : i32
}

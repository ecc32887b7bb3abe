// A warning leaves the output and the exit status as they were.
// RUN: ferry mlir-translate --mlir-to-llvmir %s -o %t.plain 2>&1 | count 0
// RUN: ferry --check mlir-translate --mlir-to-llvmir %s -o %t.checked 2>&1 | FileCheck %s --check-prefixes=BOUNDS,GAPS -DKIND=warning
// RUN: cmp %t.plain %t.checked

// RUN: rm -f %t.failed
// RUN: not ferry --check=error mlir-translate --mlir-to-llvmir %s -o %t.failed 2>&1 | FileCheck %s --check-prefixes=BOUNDS,GAPS -DKIND=error
// RUN: not test -e %t.failed

// RUN: ferry --check --no-warn=out-of-bounds mlir-opt %s -o %t 2>&1 | FileCheck %s --check-prefix=GAPS -DKIND=warning --implicit-check-not='[out-of-bounds]'
// RUN: ferry --check=error --no-warn=out-of-bounds,non-contiguous mlir-opt %s -o %t 2>&1 | count 0
// RUN: ferry mlir-opt --ferry-check='error silence=non-contiguous,out-of-bounds' %s -o %t 2>&1 | count 0

// RUN: not ferry --check --no-warn=lost-write,lost mlir-opt %s -o %t 2>&1 | FileCheck %s --check-prefix=NAMES
// NAMES: error: no warning is named 'lost'; the names are out-of-bounds, non-contiguous, partial-overlap, unattached-pointer, uninitialized-read, lost-write, repeated-copy, lost-reduction, outside-section

llvm.func @f(%p: !llvm.ptr) {
  %c2 = llvm.mlir.constant(2 : i64) : i64
  %c20 = llvm.mlir.constant(20 : i64) : i64
  %b = omp.map.bounds lower_bound(%c2 : i64) upper_bound(%c20 : i64) stride(%c2 : i64)
  %m = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.array<10 x i32>) map_clauses(to) capture(ByRef) bounds(%b) -> !llvm.ptr {name = "a"}
  // BOUNDS: options.mlir:[[@LINE+2]]:3: [[KIND]]: the section 'a' {{.*}} [out-of-bounds]
  // GAPS: options.mlir:[[@LINE+1]]:3: [[KIND]]: the section 'a' {{.*}} [non-contiguous]
  omp.target_enter_data map_entries(%m : !llvm.ptr)
  llvm.return
}

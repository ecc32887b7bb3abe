// A module and the C that calls it are both checked.
// RUN: ferry --sanitize build %{device} %s %S/Inputs/module_main.c -o %t
// RUN: %expect %t %s %S/Inputs/module_main.c

llvm.func @fill(%data: !llvm.ptr, %last: i64) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %bounds = omp.map.bounds lower_bound(%zero : i64) upper_bound(%last : i64)
  %map = omp.map.info var_ptr(%data : !llvm.ptr, !llvm.array<4 x i32>) map_clauses(from) capture(ByRef) bounds(%bounds) -> !llvm.ptr {name = "data"}
  omp.target map_entries(%map -> %a : !llvm.ptr) {
    %seven = llvm.mlir.constant(7 : i32) : i32
    %end = llvm.getelementptr %a[3] : (!llvm.ptr) -> !llvm.ptr, i32
    llvm.store %seven, %end : i32, !llvm.ptr /// short: out-of-section 'data'
    omp.terminator
  }
  llvm.return
}

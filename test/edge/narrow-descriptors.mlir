// With 32-bit pointers, the fields of a descriptor are not where a plan reads them.
// RUN: not ferry mlir-translate --mlir-to-llvmir %s -o /dev/null 2>&1 | FileCheck %s
// The descriptor's own pointer may be the only narrow one.
// RUN: sed 's/(ptr,/(ptr<5>,/; s/target_triple = "i686[^"]*"/data_layout = "e-p5:32:32"/' %s \
// RUN:   | not ferry mlir-translate --mlir-to-llvmir -o /dev/null 2>&1 | FileCheck %s

!box = !llvm.struct<(ptr, i64, i32, i8, i8, i8, i8)>

module attributes {omp.target_triples = ["x86_64-pc-linux-gnu"], llvm.target_triple = "i686-pc-linux-gnu",
                   fir.defaultkind = "a1c4d8i4l4r4"} {
  llvm.func @f(%box: !llvm.ptr) {
    %slot = llvm.getelementptr %box[0, 0] : (!llvm.ptr) -> !llvm.ptr, !box
    // CHECK: :[[@LINE+1]]:{{.*}}error: cannot read the Fortran descriptor of 'x': on this target its base address does not take 8 bytes
    %data = omp.map.info var_ptr(%box : !llvm.ptr, f64) map_clauses(from) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr) -> !llvm.ptr {name = "x"}
    omp.target_update map_entries(%data : !llvm.ptr)
    llvm.return
  }
}

// Semicolons, quotes, spaces and accents in names and paths corrupt neither the
// runtime's location strings nor the names of symbols.
// RUN: rm -rf %t && mkdir -p "%t/l'été; \"x\""
// RUN: cp %s "%t/l'été; \"x\"/a;b é.mlir"
// RUN: cd %t && ferry build %{device} "l'été; \"x\"/a;b é.mlir" %S/Inputs/numbers.c -o program
// RUN: env LIBOMPTARGET_INFO=1 %run ./program > out 2> trace
// RUN: FileCheck %s --match-full-lines < out
// RUN: FileCheck %s --check-prefix=TRACE < trace

// CHECK: host 42 1 2 3 4 5 6 7 8 9
// TRACE: Entering OpenMP kernel at a,b é.mlir:[[@LINE+24]]:3
// TRACE: tofrom(n,1,2, "é")[4]

// An assembler for GPUs takes only letters, digits and underscores.
// RUN: ferry mlir-opt %s --ferry-prepare-host=targets=nvptx64-nvidia-cuda --ferry-derive-device=arch=sm_80 \
// RUN:   | ferry mlir-translate --mlir-to-llvmir | FileCheck %s --check-prefix=GPU
// GPU: define {{.*}} ptx_kernel void @__omp_offloading_{{[A-Za-z0-9_]+}}(

llvm.func @print_host()

omp.declare_mapper @"m; \22é\22" : i32 {
^bb0(%p: !llvm.ptr):
  %all = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = ";;;"}
  omp.declare_mapper.info map_entries(%all : !llvm.ptr)
}

llvm.func @steps(%p: !llvm.ptr) {
  llvm.call @"f; 'é' g"(%p) : (!llvm.ptr) -> ()
  llvm.call @print_host() : () -> ()
  llvm.return
}

llvm.func @"f; 'é' g"(%p: !llvm.ptr) {
  %n = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) mapper(@"m; \22é\22") -> !llvm.ptr {name = "n;1;2; \22é\22"}
  omp.target map_entries(%n -> %out : !llvm.ptr) {
    %value = llvm.mlir.constant(42 : i32) : i32
    llvm.store %value, %out : i32, !llvm.ptr
    omp.terminator
  }
  llvm.return
}

// Under -g, host and device code both map to the source, or to the files that
// its locations name.
// RUN: cd %t.modules && ferry build -g -c --save-temps %s
// RUN: llvm-dwarfdump --verify line-tables.o line-tables-cpu.o
// RUN: llvm-objdump -d -l line-tables-cpu.o | FileCheck %s --check-prefix=DEVICE
// RUN: llvm-objdump -d -l line-tables.o | FileCheck %s --check-prefix=HOST
// RUN: ferry build -g -O2 -c --offload-arch=cpu,sm_90,gfx90a %s
// RUN: ferry build -g -g0 -c %s && llvm-readelf -S line-tables.o | not grep debug_line

llvm.func internal @callee(%p: !llvm.ptr) {
  // DEVICE-DAG: line-tables.mlir:[[@LINE+1]]{{$}}
  llvm.store %p, %p : !llvm.ptr, !llvm.ptr
  llvm.return
}

llvm.func @launch(%p: !llvm.ptr) {
  // HOST: line-tables.mlir:[[@LINE+1]]{{$}}
  llvm.call @callee(%p) : (!llvm.ptr) -> ()
  %map = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.ptr) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  // HOST: line-tables.mlir:[[@LINE+1]]{{$}}
  omp.target kernel_type(generic) map_entries(%map -> %copy : !llvm.ptr) {
    // DEVICE-DAG: line-tables.mlir:[[@LINE+1]]{{$}}
    llvm.call @callee(%copy) : (!llvm.ptr) -> ()
    llvm.call @callee(%copy) : (!llvm.ptr) -> () loc(unknown)
    omp.parallel {
      // DEVICE-DAG: line-tables.mlir:[[@LINE+1]]{{$}}
      llvm.call @callee(%copy) : (!llvm.ptr) -> ()
      // DEVICE-DAG: model.py:77{{$}}
      llvm.call @callee(%copy) : (!llvm.ptr) -> () loc("step"("model.py":77:3))
      omp.terminator
    }
    omp.terminator
  }
  llvm.return
}

// RUN: ferry mlir-opt --ferry-check --verify-diagnostics %s -o %t

omp.declare_reduction @add : i32 init {
^bb0(%a: i32):
  %zero = llvm.mlir.constant(0 : i32) : i32
  omp.yield(%zero : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  %sum = llvm.add %a, %b : i32
  omp.yield(%sum : i32)
}

llvm.func @reductions(%s: !llvm.ptr, %out: !llvm.ptr) {
  %copy = omp.map.info var_ptr(%s : !llvm.ptr, i32) map_clauses(implicit) capture(ByCopy) -> !llvm.ptr {name = "s"}
  // expected-warning @below {{the result of the reduction into 's' on line 17 is lost, because the kernel has its own copy of 's'; add 'map(tofrom: s)' to the target [lost-reduction]}}
  omp.target map_entries(%copy -> %arg0 : !llvm.ptr) {
    omp.teams reduction(@add %arg0 -> %own : !llvm.ptr) {
      omp.terminator
    }
    omp.terminator
  }

  // The newer spelling. A store does not use the result.
  %stated = omp.map.info var_ptr(%s : !llvm.ptr, i32) map_clauses(to) capture(ByCopy) -> !llvm.ptr {name = "s"}
  // expected-warning @below {{give the target 'map(tofrom: s)' instead}}
  omp.target kernel_type(generic) map_entries(%stated -> %arg0 : !llvm.ptr) {
    omp.parallel reduction(@add %arg0 -> %own : !llvm.ptr) {
      omp.terminator
    }
    %zero = llvm.mlir.constant(0 : i32) : i32
    llvm.store %zero, %arg0 : i32, !llvm.ptr
    omp.terminator
  }

  %mapped = omp.map.info var_ptr(%s : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "s"}
  omp.target map_entries(%mapped -> %arg0 : !llvm.ptr) {
    omp.teams reduction(@add %arg0 -> %own : !llvm.ptr) {
      omp.terminator
    }
    omp.terminator
  }

  %result = omp.map.info var_ptr(%out : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr {name = "out"}
  omp.target map_entries(%copy -> %arg0, %result -> %arg1 : !llvm.ptr, !llvm.ptr) {
    omp.parallel reduction(@add %arg0 -> %own : !llvm.ptr) {
      omp.terminator
    }
    %sum = llvm.load %arg0 : !llvm.ptr -> i32
    llvm.store %sum, %arg1 : i32, !llvm.ptr
    omp.terminator
  }
  llvm.return
}

// RUN: ferry mlir-opt --ferry-check --verify-diagnostics %s -o %t

!row = !llvm.array<10 x i32>
!grid = !llvm.array<5 x array<4 x i32>>

llvm.func @contiguity(%p: !llvm.ptr, %slot: !llvm.ptr, %n: i64) {
  %c0 = llvm.mlir.constant(0 : i64) : i64
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %c2 = llvm.mlir.constant(2 : i64) : i64
  %c3 = llvm.mlir.constant(3 : i64) : i64
  %c4 = llvm.mlir.constant(4 : i64) : i64
  %strided = omp.map.bounds lower_bound(%c0 : i64) upper_bound(%c4 : i64) stride(%c2 : i64)
  %some = omp.map.bounds lower_bound(%c1 : i64) upper_bound(%c2 : i64) extent(%c4 : i64)
  %all = omp.map.bounds lower_bound(%c0 : i64) upper_bound(%c3 : i64) extent(%c4 : i64)
  %one = omp.map.bounds lower_bound(%c1 : i64) upper_bound(%c1 : i64) stride(%c2 : i64)
  %unknown = omp.map.bounds lower_bound(%c0 : i64) upper_bound(%n : i64)

  %m0 = omp.map.info var_ptr(%p : !llvm.ptr, !row) map_clauses(to) capture(ByRef) bounds(%strided) -> !llvm.ptr {name = "strided"}
  // expected-warning @below {{the section 'strided' is not contiguous, so its map also moves the elements in between; map a contiguous section, and move parts of it with 'target update' [non-contiguous]}}
  omp.target map_entries(%m0 -> %a : !llvm.ptr) {
    omp.terminator
  }
  %m1 = omp.map.info var_ptr(%p : !llvm.ptr, !grid) map_clauses(to) capture(ByRef) bounds(%some, %some) -> !llvm.ptr {name = "block"}
  // expected-warning @below {{'block' is not contiguous}}
  omp.target_enter_data map_entries(%m1 : !llvm.ptr)
  %m2 = omp.map.info var_ptr(%slot : !llvm.ptr, !llvm.ptr) map_clauses(to, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) bounds(%some, %all) -> !llvm.ptr {name = "pointee"}
  // expected-warning @below {{'pointee' is not contiguous}}
  omp.target_enter_data map_entries(%m2 : !llvm.ptr)

  omp.target_update map_entries(%m0, %m1 : !llvm.ptr, !llvm.ptr)
  %s0 = omp.map.info var_ptr(%p : !llvm.ptr, !grid) map_clauses(to) capture(ByRef) bounds(%all, %some) -> !llvm.ptr
  %s1 = omp.map.info var_ptr(%p : !llvm.ptr, !grid) map_clauses(to) capture(ByRef) bounds(%some, %one) -> !llvm.ptr
  %s2 = omp.map.info var_ptr(%p : !llvm.ptr, !grid) map_clauses(to) capture(ByRef) bounds(%some, %unknown) -> !llvm.ptr
  omp.target_enter_data map_entries(%s0, %s1, %s2 : !llvm.ptr, !llvm.ptr, !llvm.ptr)
  llvm.return
}

llvm.func @overlap(%p: !llvm.ptr, %q: !llvm.ptr, %slot: !llvm.ptr) {
  %c0 = llvm.mlir.constant(0 : i64) : i64
  %c4 = llvm.mlir.constant(4 : i64) : i64
  %c5 = llvm.mlir.constant(5 : i64) : i64
  %c9 = llvm.mlir.constant(9 : i64) : i64
  %front = omp.map.bounds lower_bound(%c0 : i64) upper_bound(%c4 : i64)
  %back = omp.map.bounds lower_bound(%c4 : i64) upper_bound(%c9 : i64)
  %rest = omp.map.bounds lower_bound(%c5 : i64) upper_bound(%c9 : i64)
  %m0 = omp.map.info var_ptr(%p : !llvm.ptr, !row) map_clauses(to) capture(ByRef) bounds(%front) -> !llvm.ptr {name = "front"}
  %m1 = omp.map.info var_ptr(%p : !llvm.ptr, !row) map_clauses(to) capture(ByRef) bounds(%back) -> !llvm.ptr {name = "back"}
  // expected-warning @below {{the maps of 'front' and 'back' overlap in part; map one section that covers both, or make them disjoint [partial-overlap]}}
  omp.target_enter_data map_entries(%m1, %m0 : !llvm.ptr, !llvm.ptr)

  %middle = llvm.getelementptr %p[3] : (!llvm.ptr) -> !llvm.ptr, i32
  %m2 = omp.map.info var_ptr(%middle : !llvm.ptr, !row) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "shifted"}
  // expected-warning @below {{'front' and 'shifted' overlap}}
  omp.target kernel_type(generic) map_entries(%m0 -> %a, %m2 -> %b : !llvm.ptr, !llvm.ptr) {
    omp.terminator
  }

  %m3 = omp.map.info var_ptr(%slot : !llvm.ptr, !llvm.ptr) map_clauses(to, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) bounds(%front) -> !llvm.ptr {name = "x"}
  %m4 = omp.map.info var_ptr(%slot : !llvm.ptr, !llvm.ptr) map_clauses(to, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) bounds(%back) -> !llvm.ptr {name = "y"}
  // expected-warning @below {{'x' and 'y' overlap}}
  omp.target_enter_data map_entries(%m3, %m4 : !llvm.ptr, !llvm.ptr)

  // Neighbours, another array, the same section twice, sections within a whole
  // that is mapped too, and an update.
  %s0 = omp.map.info var_ptr(%p : !llvm.ptr, !row) map_clauses(to) capture(ByRef) bounds(%rest) -> !llvm.ptr
  %s1 = omp.map.info var_ptr(%q : !llvm.ptr, !row) map_clauses(to) capture(ByRef) bounds(%back) -> !llvm.ptr
  %s2 = omp.map.info var_ptr(%p : !llvm.ptr, !row) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target_enter_data map_entries(%m0, %s0, %s1, %m0 : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr)
  omp.target_enter_data map_entries(%s2, %m0, %m1 : !llvm.ptr, !llvm.ptr, !llvm.ptr)
  omp.target_update map_entries(%m0, %m1 : !llvm.ptr, !llvm.ptr)
  llvm.return
}

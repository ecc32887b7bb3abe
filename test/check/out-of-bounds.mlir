// RUN: ferry mlir-opt --ferry-check --verify-diagnostics %s -o %t

!row = !llvm.array<10 x i32>
!grid = !llvm.array<5 x array<4 x i32>>

llvm.func @sections(%p: !llvm.ptr, %slot: !llvm.ptr, %n: i64) {
  %minus = llvm.mlir.constant(-1 : i64) : i64
  %c0 = llvm.mlir.constant(0 : i64) : i64
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %c3 = llvm.mlir.constant(3 : i64) : i64
  %c4 = llvm.mlir.constant(4 : i64) : i64
  %c9 = llvm.mlir.constant(9 : i64) : i64
  %c10 = llvm.mlir.constant(10 : i64) : i64
  %c20 = llvm.mlir.constant(20 : i64) : i64
  %all = omp.map.bounds lower_bound(%c0 : i64) upper_bound(%c9 : i64)
  %past = omp.map.bounds lower_bound(%c1 : i64) upper_bound(%c10 : i64)
  %before = omp.map.bounds lower_bound(%minus : i64) upper_bound(%c3 : i64)
  %counted = omp.map.bounds lower_bound(%c3 : i64) extent(%c9 : i64)
  %column = omp.map.bounds lower_bound(%c0 : i64) upper_bound(%c3 : i64)

  %m0 = omp.map.info var_ptr(%p : !llvm.ptr, !row) map_clauses(to) capture(ByRef) bounds(%past) -> !llvm.ptr {name = "past"}
  // expected-warning @below {{the section 'past' ends 1 element(s) past its array, which has 10; lower its upper bound [out-of-bounds]}}
  omp.target_enter_data map_entries(%m0 : !llvm.ptr)

  %m1 = omp.map.info var_ptr(%p : !llvm.ptr, !row) map_clauses(to) capture(ByRef) bounds(%before) -> !llvm.ptr {name = "before"}
  // expected-warning @below {{'before' starts 1 element(s) before its array; raise its lower bound}}
  omp.target_update map_entries(%m1 : !llvm.ptr)

  %m2 = omp.map.info var_ptr(%p : !llvm.ptr, !row) map_clauses(to) capture(ByRef) bounds(%counted) -> !llvm.ptr {name = "counted"}
  // expected-warning @below {{'counted' ends 2 element(s) past}}
  omp.target kernel_type(generic) map_entries(%m2 -> %a : !llvm.ptr) {
    omp.terminator
  }

  %m3 = omp.map.info var_ptr(%p : !llvm.ptr, !grid) map_clauses(to) capture(ByRef) bounds(%column, %all) -> !llvm.ptr {name = "grid"}
  // expected-warning @below {{'grid' ends 5 element(s) past its array, which has 5 in dimension 2}}
  omp.target_enter_data map_entries(%m3 : !llvm.ptr)

  %stack = llvm.alloca %c10 x i32 : (i64) -> !llvm.ptr
  %m4 = omp.map.info var_ptr(%stack : !llvm.ptr, i32) map_clauses(to) capture(ByRef) bounds(%past) -> !llvm.ptr {name = "stack"}
  // expected-warning @below {{'stack' runs from byte 4 to byte 44 of an allocation of 40 bytes; narrow its bounds, or allocate more}}
  omp.target_enter_data map_entries(%m4 : !llvm.ptr)

  %heap = llvm.call @malloc(%c20) : (i64) -> !llvm.ptr
  %pointer = llvm.alloca %c1 x !llvm.ptr : (i64) -> !llvm.ptr
  llvm.store %heap, %pointer : !llvm.ptr, !llvm.ptr
  %m5 = omp.map.info var_ptr(%pointer : !llvm.ptr, !llvm.ptr) map_clauses(to, ref_ptee) capture(ByRef) var_ptr_ptr(%pointer : !llvm.ptr, i32) bounds(%all) -> !llvm.ptr {name = "heap"}
  // expected-warning @below {{'heap' runs from byte 0 to byte 40 of an allocation of 20 bytes}}
  omp.target_enter_data map_entries(%m5 : !llvm.ptr)

  // Exactly the array, no elements, an unknown bound, a stride that stops in
  // time, a pointer into the middle of something, and the section's own extent.
  %empty = omp.map.bounds lower_bound(%c20 : i64) upper_bound(%c10 : i64)
  %unknown = omp.map.bounds lower_bound(%c0 : i64) upper_bound(%n : i64)
  %strided = omp.map.bounds lower_bound(%c0 : i64) upper_bound(%c10 : i64) stride(%c3 : i64)
  %own = omp.map.bounds lower_bound(%c1 : i64) upper_bound(%c4 : i64) extent(%c4 : i64) stride(%c1 : i64)
  %s0 = omp.map.info var_ptr(%p : !llvm.ptr, !row) map_clauses(to) capture(ByRef) bounds(%all) -> !llvm.ptr
  %s1 = omp.map.info var_ptr(%p : !llvm.ptr, !row) map_clauses(to) capture(ByRef) bounds(%empty) -> !llvm.ptr
  %s2 = omp.map.info var_ptr(%p : !llvm.ptr, !row) map_clauses(to) capture(ByRef) bounds(%unknown) -> !llvm.ptr
  %s3 = omp.map.info var_ptr(%p : !llvm.ptr, !row) map_clauses(to) capture(ByRef) bounds(%strided) -> !llvm.ptr
  %s4 = omp.map.info var_ptr(%slot : !llvm.ptr, i32) map_clauses(to) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr) bounds(%before) -> !llvm.ptr
  %s5 = omp.map.info var_ptr(%stack : !llvm.ptr, i32) map_clauses(to) capture(ByRef) bounds(%own) -> !llvm.ptr
  omp.target_update map_entries(%s0, %s1, %s2, %s3, %s4, %s5 : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr)
  llvm.return
}

llvm.func @malloc(i64) -> !llvm.ptr

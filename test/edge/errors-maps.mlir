// A map, its bounds or its members are refused, with an error at the op to mend.
// RUN: ferry mlir-translate --mlir-to-llvmir --split-input-file --verify-diagnostics=only-expected %s -o %t

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{cannot offload 'a': its type !llvm.func<void ()> has no fixed size}}
  %a = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.func<void ()>) map_clauses(tofrom) capture(ByRef)
      -> !llvm.ptr {name = "a"}
  omp.target map_entries(%a -> %in : !llvm.ptr) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{its type !llvm.struct<"hidden", opaque> has no fixed size}}
  %a = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.struct<"hidden", opaque>) map_clauses(tofrom) capture(ByRef)
      -> !llvm.ptr {name = "a"}
  omp.target map_entries(%a -> %in : !llvm.ptr) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{its type vector<[4]xi32> has no fixed size}}
  %a = omp.map.info var_ptr(%p : !llvm.ptr, vector<[4]xi32>) map_clauses(tofrom) capture(ByRef)
      -> !llvm.ptr {name = "a"}
  omp.target map_entries(%a -> %in : !llvm.ptr) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{cannot attach 'a': the map names no pointer}}
  %a = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(attach, ref_ptr) capture(ByRef)
      -> !llvm.ptr {name = "a"}
  omp.target map_entries(%a -> %in : !llvm.ptr) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{cannot pass 'a' as a private descriptor}}
  %a = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(private, attach) capture(ByRef)
      var_ptr_ptr(%p : !llvm.ptr) -> !llvm.ptr {name = "a"}
  omp.target map_entries(%a -> %in : !llvm.ptr) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i64) {
  %b = omp.map.bounds extent(%n : i64)
  // expected-error @below {{'a' has 3 bounds, but its array type has only 1 dimension(s)}}
  %a = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.array<10 x i32>) map_clauses(tofrom) capture(ByRef)
      bounds(%b, %b, %b) -> !llvm.ptr {name = "a"}
  omp.target map_entries(%a -> %in : !llvm.ptr) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i64) {
  %b = omp.map.bounds extent(%n : i64)
  // expected-error @below {{cannot capture 'a' by copy: its bounds give it no constant size}}
  %a = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByCopy)
      bounds(%b) -> !llvm.ptr {name = "a"}
  omp.target map_entries(%a -> %in : !llvm.ptr) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %m = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "m"}
  // expected-error @below {{member index 7 is out of range: that part of 'a' has 2 field(s)}}
  %a = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.struct<(i32, i32)>) map_clauses(tofrom) capture(ByRef)
      members(%m : [7] : !llvm.ptr) -> !llvm.ptr {name = "a"}
  omp.target map_entries(%a -> %in : !llvm.ptr) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %m = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "m"}
  // expected-error @below {{member index -2 is out of range}}
  %a = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.struct<(i32, i32)>) map_clauses(tofrom) capture(ByRef)
      members(%m : [-2] : !llvm.ptr) -> !llvm.ptr {name = "a"}
  omp.target map_entries(%a -> %in : !llvm.ptr) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %m = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "m"}
  %n = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "n"}
  // expected-error @below {{'a' has 2 member(s) but 1 index path(s)}}
  %a = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.struct<(i32, i32)>) map_clauses(tofrom) capture(ByRef)
      members(%m, %n : [0] : !llvm.ptr, !llvm.ptr) -> !llvm.ptr {name = "a"}
  omp.target map_entries(%a -> %in : !llvm.ptr) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %m = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "m"}
  // expected-error @below {{a member of 'a' has an empty index path}}
  %a = "omp.map.info"(%p, %m) <{operandSegmentSizes = array<i32: 1, 0, 1, 0>, var_type = !llvm.struct<(i32, i32)>,
      map_type = #omp<clause_map_flags to>, map_capture_type = #omp<variable_capture_kind(ByRef)>,
      name = "a", members_index = [[]]}> : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr
  omp.target map_entries(%a -> %in : !llvm.ptr) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %m = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "m"}
  // expected-error @below {{'a' cannot have members: it is an attach map}}
  %a = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.ptr) map_clauses(attach) capture(ByRef)
      var_ptr_ptr(%p : !llvm.ptr, !llvm.struct<(i32, i32)>) members(%m : [0] : !llvm.ptr) -> !llvm.ptr {name = "a"}
  omp.target_data map_entries(%a : !llvm.ptr) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %n = llvm.mlir.constant(4 : i64) : i64
  %b = omp.map.bounds extent(%n : i64)
  %m = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "m"}
  // expected-error @below {{'a' cannot have members: it is a section captured by copy}}
  %a = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.struct<(i32, i32)>) map_clauses(to) capture(ByCopy)
      members(%m : [0] : !llvm.ptr) bounds(%b) -> !llvm.ptr {name = "a"}
  omp.target map_entries(%a -> %in : !llvm.ptr) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %n = llvm.mlir.constant(4 : i64) : i64
  %b = omp.map.bounds extent(%n : i64)
  // expected-error @below {{'m' is a member, so it cannot be passed privately or as a section by copy}}
  %m = omp.map.info var_ptr(%p : !llvm.ptr, i8) map_clauses(to) capture(ByCopy)
      bounds(%b) -> !llvm.ptr {name = "m"}
  %a = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.struct<(i32, i32)>) map_clauses(to) capture(ByRef)
      members(%m : [0] : !llvm.ptr) -> !llvm.ptr {name = "a"}
  omp.target map_entries(%a -> %in : !llvm.ptr) { omp.terminator }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{cannot use the device address of 'a'}}
  %a = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.ptr) map_clauses(attach) capture(ByRef)
      var_ptr_ptr(%p : !llvm.ptr, i32) -> !llvm.ptr {name = "a"}
  omp.target_data use_device_addr(%a -> %in : !llvm.ptr) { omp.terminator }
  llvm.return
}

// RUN: ferry mlir-opt --ferry-check --verify-diagnostics %s -o %t

llvm.func @elsewhere(!llvm.ptr)
!box = !llvm.struct<(i64, ptr)>

llvm.func @to() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %to = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "x"}
  // expected-warning @below {{the kernel writes 'x' and the host reads it on line 16, but 'to' copies nothing back; map it 'tofrom' [lost-write]}}
  omp.target map_entries(%to -> %arg0 : !llvm.ptr) {
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %arg0 : i32, !llvm.ptr
    omp.terminator
  }
  %r = llvm.load %x : !llvm.ptr -> i32
  llvm.return
}

llvm.func @parameter(%x: !llvm.ptr) {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %to = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "x"}
  // expected-warning @below {{writes 'x'}}
  omp.target kernel_type(generic) map_entries(%to -> %arg0 : !llvm.ptr) {
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %arg0 : i32, !llvm.ptr
    omp.terminator
  }
  %r = llvm.load %x : !llvm.ptr -> i32
  llvm.return
}

llvm.func @pointee() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %data = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %box = llvm.alloca %c1 x !box : (i64) -> !llvm.ptr
  %slot = llvm.getelementptr %box[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  llvm.store %data, %slot : !llvm.ptr, !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "box"}
  %target = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr {name = "box.p"}
  %attach = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr {name = "box.p"}
  // expected-warning @below {{writes 'box.p'}}
  omp.target kernel_type(generic) map_entries(%record -> %arg0, %target -> %arg1, %attach -> %arg2 : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    %field = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %p : i32, !llvm.ptr
    omp.terminator
  }
  %r = llvm.load %data : !llvm.ptr -> i32
  llvm.return
}

llvm.func @pointee_by_the_older_rules() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %data = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %box = llvm.alloca %c1 x !box : (i64) -> !llvm.ptr
  %slot = llvm.getelementptr %box[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  llvm.store %data, %slot : !llvm.ptr, !llvm.ptr
  %target = omp.map.info var_ptr(%box : !llvm.ptr, i32) map_clauses(to) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr) -> !llvm.ptr {name = "box.p"}
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) members(%target : [1] : !llvm.ptr) -> !llvm.ptr {name = "box"}
  // expected-warning @below {{writes 'box.p'}}
  omp.target map_entries(%record -> %arg0, %target -> %arg1 : !llvm.ptr, !llvm.ptr) {
    %field = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %p : i32, !llvm.ptr
    omp.terminator
  }
  %r = llvm.load %data : !llvm.ptr -> i32
  llvm.return
}

llvm.func @held_by_a_region() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %to = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "x"}
  %both = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target_data map_entries(%to : !llvm.ptr) {
    // expected-warning @below {{keeps it on the device; add 'target update from' after the kernel}}
    omp.target map_entries(%both -> %arg0 : !llvm.ptr) {
      %k = llvm.mlir.constant(7 : i32) : i32
      llvm.store %k, %arg0 : i32, !llvm.ptr
      omp.terminator
    }
    omp.terminator
  }
  %r = llvm.load %x : !llvm.ptr -> i32
  llvm.return
}

llvm.func @next_turn(%c: i1) {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %to = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "x"}
  llvm.br ^loop
^loop:
  %r = llvm.load %x : !llvm.ptr -> i32
  // expected-warning @below {{writes 'x'}}
  omp.target map_entries(%to -> %arg0 : !llvm.ptr) {
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %arg0 : i32, !llvm.ptr
    omp.terminator
  }
  llvm.cond_br %c, ^loop, ^end
^end:
  llvm.return
}

llvm.func @read_before() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %r = llvm.load %x : !llvm.ptr -> i32
  %to = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target map_entries(%to -> %arg0 : !llvm.ptr) {
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %arg0 : i32, !llvm.ptr
    omp.terminator
  }
  llvm.return
}

llvm.func @only_read_by_the_kernel() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %to = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target map_entries(%to -> %arg0 : !llvm.ptr) {
    %v = llvm.load %arg0 : !llvm.ptr -> i32
    omp.terminator
  }
  %r = llvm.load %x : !llvm.ptr -> i32
  llvm.return
}

llvm.func @overwritten(%n: i32) {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %to = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target map_entries(%to -> %arg0 : !llvm.ptr) {
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %arg0 : i32, !llvm.ptr
    omp.terminator
  }
  llvm.store %n, %x : i32, !llvm.ptr
  %r = llvm.load %x : !llvm.ptr -> i32
  llvm.return
}

llvm.func @may_be_overwritten(%n: i32, %c: i1) {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %to = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target map_entries(%to -> %arg0 : !llvm.ptr) {
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %arg0 : i32, !llvm.ptr
    omp.terminator
  }
  llvm.cond_br %c, ^write, ^read
^read:
  %r = llvm.load %x : !llvm.ptr -> i32
  llvm.return
^write:
  llvm.store %n, %x : i32, !llvm.ptr
  llvm.br ^read
^unused:
  llvm.return
}

llvm.func @brought_back_by_a_region() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %to = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "x"}
  %both = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target_data map_entries(%both : !llvm.ptr) {
    omp.target map_entries(%to -> %arg0 : !llvm.ptr) {
      %k = llvm.mlir.constant(7 : i32) : i32
      llvm.store %k, %arg0 : i32, !llvm.ptr
      omp.terminator
    }
    omp.terminator
  }
  %r = llvm.load %x : !llvm.ptr -> i32
  llvm.return
}

llvm.func @brought_back_by_another_map() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %to = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "x"}
  %from = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target map_entries(%to -> %arg0, %from -> %arg1 : !llvm.ptr, !llvm.ptr) {
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %arg0 : i32, !llvm.ptr
    omp.terminator
  }
  %r = llvm.load %x : !llvm.ptr -> i32
  llvm.return
}

llvm.func @updated() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %to = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "x"}
  %from = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target_data map_entries(%to : !llvm.ptr) {
    omp.target map_entries(%to -> %arg0 : !llvm.ptr) {
      %k = llvm.mlir.constant(7 : i32) : i32
      llvm.store %k, %arg0 : i32, !llvm.ptr
      omp.terminator
    }
    omp.target_update map_entries(%from : !llvm.ptr)
    omp.terminator
  }
  %r = llvm.load %x : !llvm.ptr -> i32
  llvm.return
}

llvm.func @may_be_updated_elsewhere() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %to = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target map_entries(%to -> %arg0 : !llvm.ptr) {
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %arg0 : i32, !llvm.ptr
    omp.terminator
  }
  llvm.call @elsewhere(%x) : (!llvm.ptr) -> ()
  %r = llvm.load %x : !llvm.ptr -> i32
  llvm.return
}

llvm.func @other_element() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %a = llvm.alloca %c1 x !llvm.array<2 x i32> : (i64) -> !llvm.ptr
  %to = omp.map.info var_ptr(%a : !llvm.ptr, !llvm.array<2 x i32>) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "a"}
  omp.target map_entries(%to -> %arg0 : !llvm.ptr) {
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %arg0 : i32, !llvm.ptr
    omp.terminator
  }
  %x = llvm.getelementptr %a[1] : (!llvm.ptr) -> !llvm.ptr, i32
  %r = llvm.load %x : !llvm.ptr -> i32
  llvm.return
}

llvm.func @by_copy() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %m = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByCopy) -> !llvm.ptr {name = "x"}
  omp.target map_entries(%m -> %arg0 : !llvm.ptr) {
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %arg0 : i32, !llvm.ptr
    omp.terminator
  }
  %r = llvm.load %x : !llvm.ptr -> i32
  llvm.return
}

// -----

// A data region copies back only when it ends, under either spelling.
llvm.func @inside_a_region(%a: !llvm.ptr) {
  %m = omp.map.info var_ptr(%a : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "a"}
  omp.target_data map_entries(%m : !llvm.ptr) {
    // expected-warning @below {{keeps it on the device until its region ends; add 'target update from' before the read}}
    omp.target kernel_type(generic) map_entries(%m -> %arg0 : !llvm.ptr) {
      %one = llvm.mlir.constant(1 : i32) : i32
      llvm.store %one, %arg0 : i32, !llvm.ptr
      omp.terminator
    }
    %early = llvm.load %a : !llvm.ptr -> i32
    omp.target map_entries(%m -> %arg0 : !llvm.ptr) {
      %two = llvm.mlir.constant(2 : i32) : i32
      llvm.store %two, %arg0 : i32, !llvm.ptr
      omp.terminator
    }
    omp.terminator
  }
  %late = llvm.load %a : !llvm.ptr -> i32
  llvm.return
}

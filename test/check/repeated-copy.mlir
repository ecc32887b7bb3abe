// RUN: ferry mlir-opt --ferry-check --verify-diagnostics %s -o %t
// RUN: ferry mlir-opt --ferry-check=error --verify-diagnostics %s -o %t

llvm.func @elsewhere(!llvm.ptr)

llvm.func @every_turn(%n: i64) {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %a = llvm.alloca %c1 x !llvm.array<8 x i32> : (i64) -> !llvm.ptr
  %m = omp.map.info var_ptr(%a : !llvm.ptr, !llvm.array<8 x i32>) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "a"}
  llvm.br ^head(%c1 : i64)
^head(%i: i64):
  %more = llvm.icmp "slt" %i, %n : i64
  llvm.cond_br %more, ^body, ^end
^body:
  // expected-remark @below {{'a' is copied on every turn of the loop on line 12; put 'target data map(tofrom: a)' around the loop [repeated-copy]}}
  omp.target map_entries(%m -> %arg0 : !llvm.ptr) {
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %arg0 : i32, !llvm.ptr
    omp.terminator
  }
  omp.target map_entries(%m -> %arg0 : !llvm.ptr) {
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %arg0 : i32, !llvm.ptr
    omp.terminator
  }
  %next = llvm.add %i, %c1 : i64
  llvm.br ^head(%next : i64)
^end:
  llvm.return
}

llvm.func @parameter(%n: i64, %a: !llvm.ptr) {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %m = omp.map.info var_ptr(%a : !llvm.ptr, !llvm.array<8 x i32>) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "a"}
  llvm.br ^head(%c1 : i64)
^head(%i: i64):
  %more = llvm.icmp "slt" %i, %n : i64
  llvm.cond_br %more, ^body, ^end
^body:
  // expected-remark @below {{unless it is mapped elsewhere}}
  omp.target kernel_type(generic) map_entries(%m -> %arg0 : !llvm.ptr) {
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %arg0 : i32, !llvm.ptr
    omp.terminator
  }
  %next = llvm.add %i, %c1 : i64
  llvm.br ^head(%next : i64)
^end:
  llvm.return
}

llvm.func @region_in_the_loop(%n: i64) {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %a = llvm.alloca %c1 x !llvm.array<8 x i32> : (i64) -> !llvm.ptr
  %m = omp.map.info var_ptr(%a : !llvm.ptr, !llvm.array<8 x i32>) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "a"}
  llvm.br ^head(%c1 : i64)
^head(%i: i64):
  %more = llvm.icmp "slt" %i, %n : i64
  llvm.cond_br %more, ^body, ^end
^body:
  // expected-remark @below {{'a' is copied on every turn}}
  omp.target_data map_entries(%m : !llvm.ptr) {
    omp.target map_entries(%m -> %arg0 : !llvm.ptr) {
      %k = llvm.mlir.constant(7 : i32) : i32
      llvm.store %k, %arg0 : i32, !llvm.ptr
      omp.terminator
    }
    omp.terminator
  }
  %next = llvm.add %i, %c1 : i64
  llvm.br ^head(%next : i64)
^end:
  llvm.return
}

llvm.func @structured(%n: i64) {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %a = llvm.alloca %c1 x !llvm.array<8 x i32> : (i64) -> !llvm.ptr
  %m = omp.map.info var_ptr(%a : !llvm.ptr, !llvm.array<8 x i32>) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "a"}
  scf.for %i = %c1 to %n step %c1 : i64 {
    // expected-remark @below {{'a' is copied on every turn}}
    omp.target map_entries(%m -> %arg0 : !llvm.ptr) {
      %k = llvm.mlir.constant(7 : i32) : i32
      llvm.store %k, %arg0 : i32, !llvm.ptr
      omp.terminator
    }
  }
  llvm.return
}

llvm.func @no_loop() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %a = llvm.alloca %c1 x !llvm.array<8 x i32> : (i64) -> !llvm.ptr
  %m = omp.map.info var_ptr(%a : !llvm.ptr, !llvm.array<8 x i32>) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "a"}
  omp.target map_entries(%m -> %arg0 : !llvm.ptr) {
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %arg0 : i32, !llvm.ptr
    omp.terminator
  }
  llvm.return
}

llvm.func @region_around_the_loop(%n: i64) {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %a = llvm.alloca %c1 x !llvm.array<8 x i32> : (i64) -> !llvm.ptr
  %m = omp.map.info var_ptr(%a : !llvm.ptr, !llvm.array<8 x i32>) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "a"}
  omp.target_data map_entries(%m : !llvm.ptr) {
    llvm.br ^head(%c1 : i64)
^head(%i: i64):
    %more = llvm.icmp "slt" %i, %n : i64
    llvm.cond_br %more, ^body, ^end
^body:
    omp.target map_entries(%m -> %arg0 : !llvm.ptr) {
      %k = llvm.mlir.constant(7 : i32) : i32
      llvm.store %k, %arg0 : i32, !llvm.ptr
      omp.terminator
    }
    %next = llvm.add %i, %c1 : i64
    llvm.br ^head(%next : i64)
^end:
    omp.terminator
  }
  llvm.return
}

llvm.func @host_reads_it(%n: i64) {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %a = llvm.alloca %c1 x !llvm.array<8 x i32> : (i64) -> !llvm.ptr
  %m = omp.map.info var_ptr(%a : !llvm.ptr, !llvm.array<8 x i32>) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "a"}
  llvm.br ^head(%c1 : i64)
^head(%i: i64):
  %more = llvm.icmp "slt" %i, %n : i64
  llvm.cond_br %more, ^body, ^end
^body:
  omp.target map_entries(%m -> %arg0 : !llvm.ptr) {
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %arg0 : i32, !llvm.ptr
    omp.terminator
  }
  %r = llvm.load %a : !llvm.ptr -> i32
  %next = llvm.add %i, %c1 : i64
  llvm.br ^head(%next : i64)
^end:
  llvm.return
}

llvm.func @host_may_touch_it(%n: i64) {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %a = llvm.alloca %c1 x !llvm.array<8 x i32> : (i64) -> !llvm.ptr
  %m = omp.map.info var_ptr(%a : !llvm.ptr, !llvm.array<8 x i32>) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "a"}
  llvm.br ^head(%c1 : i64)
^head(%i: i64):
  %more = llvm.icmp "slt" %i, %n : i64
  llvm.cond_br %more, ^body, ^end
^body:
  omp.target map_entries(%m -> %arg0 : !llvm.ptr) {
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %arg0 : i32, !llvm.ptr
    omp.terminator
  }
  llvm.call @elsewhere(%a) : (!llvm.ptr) -> ()
  %next = llvm.add %i, %c1 : i64
  llvm.br ^head(%next : i64)
^end:
  llvm.return
}

llvm.func @another_section_each_turn(%n: i64) {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %a = llvm.alloca %c1 x !llvm.array<8 x i32> : (i64) -> !llvm.ptr
  llvm.br ^head(%c1 : i64)
^head(%i: i64):
  %more = llvm.icmp "slt" %i, %n : i64
  llvm.cond_br %more, ^body, ^end
^body:
  %b = omp.map.bounds lower_bound(%i : i64) upper_bound(%i : i64)
  %m = omp.map.info var_ptr(%a : !llvm.ptr, !llvm.array<8 x i32>) map_clauses(tofrom) capture(ByRef) bounds(%b) -> !llvm.ptr {name = "a"}
  omp.target map_entries(%m -> %arg0 : !llvm.ptr) {
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %arg0 : i32, !llvm.ptr
    omp.terminator
  }
  %next = llvm.add %i, %c1 : i64
  llvm.br ^head(%next : i64)
^end:
  llvm.return
}

llvm.func @some_turns(%n: i64, %c: i1) {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %a = llvm.alloca %c1 x !llvm.array<8 x i32> : (i64) -> !llvm.ptr
  %m = omp.map.info var_ptr(%a : !llvm.ptr, !llvm.array<8 x i32>) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "a"}
  llvm.br ^head(%c1 : i64)
^head(%i: i64):
  %more = llvm.icmp "slt" %i, %n : i64
  llvm.cond_br %more, ^body, ^end
^body:
  llvm.cond_br %c, ^launch, ^latch
^launch:
  omp.target map_entries(%m -> %arg0 : !llvm.ptr) {
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %arg0 : i32, !llvm.ptr
    omp.terminator
  }
  llvm.br ^latch
^latch:
  %next = llvm.add %i, %c1 : i64
  llvm.br ^head(%next : i64)
^end:
  llvm.return
}

llvm.func @always(%n: i64) {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %a = llvm.alloca %c1 x !llvm.array<8 x i32> : (i64) -> !llvm.ptr
  %m = omp.map.info var_ptr(%a : !llvm.ptr, !llvm.array<8 x i32>) map_clauses(always, tofrom) capture(ByRef) -> !llvm.ptr {name = "a"}
  llvm.br ^head(%c1 : i64)
^head(%i: i64):
  %more = llvm.icmp "slt" %i, %n : i64
  llvm.cond_br %more, ^body, ^end
^body:
  omp.target map_entries(%m -> %arg0 : !llvm.ptr) {
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %arg0 : i32, !llvm.ptr
    omp.terminator
  }
  %next = llvm.add %i, %c1 : i64
  llvm.br ^head(%next : i64)
^end:
  llvm.return
}

llvm.func @scalar(%n: i64) {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %m = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "x"}
  llvm.br ^head(%c1 : i64)
^head(%i: i64):
  %more = llvm.icmp "slt" %i, %n : i64
  llvm.cond_br %more, ^body, ^end
^body:
  omp.target map_entries(%m -> %arg0 : !llvm.ptr) {
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %arg0 : i32, !llvm.ptr
    omp.terminator
  }
  %next = llvm.add %i, %c1 : i64
  llvm.br ^head(%next : i64)
^end:
  llvm.return
}

llvm.func @backwards_but_no_loop() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %a = llvm.alloca %c1 x !llvm.array<8 x i32> : (i64) -> !llvm.ptr
  %m = omp.map.info var_ptr(%a : !llvm.ptr, !llvm.array<8 x i32>) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "a"}
  llvm.br ^last
^earlier:
  omp.target map_entries(%m -> %arg0 : !llvm.ptr) {
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %arg0 : i32, !llvm.ptr
    omp.terminator
  }
  llvm.return
^last:
  llvm.br ^earlier
^unused:
  llvm.return
}

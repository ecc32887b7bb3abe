// RUN: ferry mlir-opt --ferry-check --verify-diagnostics %s -o %t

llvm.func @elsewhere(!llvm.ptr)
llvm.mlir.global internal @own(0 : i32) : i32
llvm.mlir.global @public(0 : i32) : i32
!box = !llvm.struct<(i64, ptr)>

llvm.func @from() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %from = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr {name = "x"}
  // expected-warning @below {{the kernel reads 'x' on line 14 before it writes it, but 'from' copies nothing to the device; map it 'tofrom' [uninitialized-read]}}
  omp.target map_entries(%from -> %arg0 : !llvm.ptr) {
    %v = llvm.load %arg0 : !llvm.ptr -> i32
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %arg0 : i32, !llvm.ptr
    omp.terminator
  }
  llvm.return
}

llvm.func @alloc() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.mlir.addressof @own : !llvm.ptr
  %m = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(storage) capture(ByRef) -> !llvm.ptr {name = "own"}
  // expected-warning @below {{but 'alloc' copies nothing to the device; map it 'to'}}
  omp.target kernel_type(generic) map_entries(%m -> %arg0 : !llvm.ptr) {
    %v = llvm.load %arg0 : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @pointee() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %data = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %box = llvm.alloca %c1 x !box : (i64) -> !llvm.ptr
  %slot = llvm.getelementptr %box[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  llvm.store %data, %slot : !llvm.ptr, !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "box"}
  %target = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(from, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr {name = "box.p"}
  %attach = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr {name = "box.p"}
  // expected-warning @below {{reads 'box.p'}}
  omp.target kernel_type(generic) map_entries(%record -> %arg0, %target -> %arg1, %attach -> %arg2 : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    %field = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
    %v = llvm.load %p : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @after_a_region() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %from = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr {name = "x"}
  %to = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target_data map_entries(%to : !llvm.ptr) {
    omp.terminator
  }
  // expected-warning @below {{reads 'x'}}
  omp.target map_entries(%from -> %arg0 : !llvm.ptr) {
    %v = llvm.load %arg0 : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @written_first() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %from = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target map_entries(%from -> %arg0 : !llvm.ptr) {
    %k = llvm.mlir.constant(7 : i32) : i32
    llvm.store %k, %arg0 : i32, !llvm.ptr
    %v = llvm.load %arg0 : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @copied_by_another_map() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %from = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr {name = "x"}
  %to = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target map_entries(%from -> %arg0, %to -> %arg1 : !llvm.ptr, !llvm.ptr) {
    %v = llvm.load %arg0 : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @in_a_region() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %from = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr {name = "x"}
  %to = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target_data map_entries(%to : !llvm.ptr) {
    omp.target map_entries(%from -> %arg0 : !llvm.ptr) {
      %v = llvm.load %arg0 : !llvm.ptr -> i32
      omp.terminator
    }
    omp.terminator
  }
  llvm.return
}

llvm.func @entered() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %from = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr {name = "x"}
  %to = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target_enter_data map_entries(%to : !llvm.ptr)
  omp.target map_entries(%from -> %arg0 : !llvm.ptr) {
    %v = llvm.load %arg0 : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @entered_on_an_earlier_turn(%c: i1) {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %from = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr {name = "x"}
  %to = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "x"}
  llvm.br ^head
^head:
  llvm.cond_br %c, ^launch, ^enter
^launch:
  omp.target map_entries(%from -> %arg0 : !llvm.ptr) {
    %v = llvm.load %arg0 : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.br ^enter
^enter:
  omp.target_enter_data map_entries(%to : !llvm.ptr)
  llvm.cond_br %c, ^head, ^end
^end:
  llvm.return
}

llvm.func @asserted_present() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %m = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(present, from) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target map_entries(%m -> %arg0 : !llvm.ptr) {
    %v = llvm.load %arg0 : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @may_run_on_the_host(%c: i1) {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %from = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target if(%c) map_entries(%from -> %arg0 : !llvm.ptr) {
    %v = llvm.load %arg0 : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @passed_out() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  llvm.call @elsewhere(%x) : (!llvm.ptr) -> ()
  %from = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target map_entries(%from -> %arg0 : !llvm.ptr) {
    %v = llvm.load %arg0 : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @parameter(%x: !llvm.ptr) {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %from = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target map_entries(%from -> %arg0 : !llvm.ptr) {
    %v = llvm.load %arg0 : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @public_global() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.mlir.addressof @public : !llvm.ptr
  %from = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target map_entries(%from -> %arg0 : !llvm.ptr) {
    %v = llvm.load %arg0 : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @other_section() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %a = llvm.alloca %c1 x !llvm.array<2 x i32> : (i64) -> !llvm.ptr
  %c0 = llvm.mlir.constant(0 : i64) : i64
  %first = omp.map.bounds lower_bound(%c0 : i64) upper_bound(%c0 : i64)
  %second = omp.map.bounds lower_bound(%c1 : i64) upper_bound(%c1 : i64)
  %in = omp.map.info var_ptr(%a : !llvm.ptr, !llvm.array<2 x i32>) map_clauses(to) capture(ByRef) bounds(%first) -> !llvm.ptr {name = "a"}
  %out = omp.map.info var_ptr(%a : !llvm.ptr, !llvm.array<2 x i32>) map_clauses(from) capture(ByRef) bounds(%second) -> !llvm.ptr {name = "a"}
  omp.target map_entries(%in -> %arg0, %out -> %arg1 : !llvm.ptr, !llvm.ptr) {
    %v = llvm.load %arg0 : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

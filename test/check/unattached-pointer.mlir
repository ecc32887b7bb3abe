// RUN: ferry mlir-opt --ferry-check --split-input-file --verify-diagnostics %s -o %t

!box = !llvm.struct<(i64, ptr)>

llvm.func @elsewhere(!llvm.ptr)
llvm.func @omp_target_alloc(i64, i32) -> !llvm.ptr

llvm.func @record_only() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %data = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %box = llvm.alloca %c1 x !box : (i64) -> !llvm.ptr
  %slot = llvm.getelementptr %box[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  llvm.store %data, %slot : !llvm.ptr, !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "box"}
  // expected-warning @below {{the kernel follows the pointer in field 1 of 'box' on line 19, but it holds a host address; map its target through the pointer, on this construct or before [unattached-pointer]}}
  omp.target map_entries(%record -> %arg0 : !llvm.ptr) {
    %field = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
    %v = llvm.load %p : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @neither_mapped_nor_attached() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %data = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %box = llvm.alloca %c1 x !box : (i64) -> !llvm.ptr
  %slot = llvm.getelementptr %box[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  llvm.store %data, %slot : !llvm.ptr, !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "box"}
  // expected-warning @below {{map its target, and add a map that attaches it}}
  omp.target kernel_type(generic) map_entries(%record -> %arg0 : !llvm.ptr) {
    %field = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
    %v = llvm.load %p : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @mapped_but_not_attached() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %data = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %box = llvm.alloca %c1 x !box : (i64) -> !llvm.ptr
  %slot = llvm.getelementptr %box[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  llvm.store %data, %slot : !llvm.ptr, !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "box"}
  %target = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr {name = "box.p"}
  // expected-warning @below {{its target is mapped, so add a map that attaches it}}
  omp.target kernel_type(generic) map_entries(%record -> %arg0, %target -> %arg1 : !llvm.ptr, !llvm.ptr) {
    %field = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
    %v = llvm.load %p : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @resident_but_not_attached() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %data = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %box = llvm.alloca %c1 x !box : (i64) -> !llvm.ptr
  %slot = llvm.getelementptr %box[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  llvm.store %data, %slot : !llvm.ptr, !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "box"}
  %target = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr {name = "box.p"}
  omp.target_enter_data map_entries(%record, %target : !llvm.ptr, !llvm.ptr)
  // expected-warning @below {{the pointer in field 1 of 'box'}}
  omp.target kernel_type(generic) map_entries(%record -> %arg0 : !llvm.ptr) {
    %field = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
    %v = llvm.load %p : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @by_copy() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %data = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %pointer = llvm.alloca %c1 x !llvm.ptr : (i64) -> !llvm.ptr
  llvm.store %data, %pointer : !llvm.ptr, !llvm.ptr
  %m = omp.map.info var_ptr(%pointer : !llvm.ptr, !llvm.ptr) map_clauses(implicit) capture(ByCopy) -> !llvm.ptr {name = "p"}
  // expected-warning @below {{follows the pointer 'p'}}
  omp.target map_entries(%m -> %arg0 : !llvm.ptr) {
    %p = llvm.load %arg0 : !llvm.ptr -> !llvm.ptr
    %v = llvm.load %p : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @attached_here() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %data = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %box = llvm.alloca %c1 x !box : (i64) -> !llvm.ptr
  %slot = llvm.getelementptr %box[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  llvm.store %data, %slot : !llvm.ptr, !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "box"}
  %target = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr {name = "box.p"}
  %attach = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr {name = "box.p"}
  omp.target kernel_type(generic) map_entries(%record -> %arg0, %target -> %arg1, %attach -> %arg2 : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    %field = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
    %v = llvm.load %p : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @attached_by_the_older_rules() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %data = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %box = llvm.alloca %c1 x !box : (i64) -> !llvm.ptr
  %slot = llvm.getelementptr %box[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  llvm.store %data, %slot : !llvm.ptr, !llvm.ptr
  %target = omp.map.info var_ptr(%box : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr) -> !llvm.ptr {name = "box.p"}
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) members(%target : [1] : !llvm.ptr) -> !llvm.ptr {name = "box"}
  omp.target map_entries(%record -> %arg0, %target -> %arg1 : !llvm.ptr, !llvm.ptr) {
    %field = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
    %v = llvm.load %p : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @attached_before() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %data = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %box = llvm.alloca %c1 x !box : (i64) -> !llvm.ptr
  %slot = llvm.getelementptr %box[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  llvm.store %data, %slot : !llvm.ptr, !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "box"}
  %target = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr {name = "box.p"}
  %attach = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr {name = "box.p"}
  omp.target_enter_data map_entries(%record, %target, %attach : !llvm.ptr, !llvm.ptr, !llvm.ptr)
  omp.target kernel_type(generic) map_entries(%record -> %arg0 : !llvm.ptr) {
    %field = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
    %v = llvm.load %p : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

// The kernel gets a record of its own that points at the data.
llvm.func @lone_pointee() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %data = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %box = llvm.alloca %c1 x !box : (i64) -> !llvm.ptr
  %slot = llvm.getelementptr %box[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  llvm.store %data, %slot : !llvm.ptr, !llvm.ptr
  %target = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr {name = "box.p"}
  omp.target kernel_type(generic) map_entries(%target -> %arg0 : !llvm.ptr) {
    %field = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
    %v = llvm.load %p : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @not_followed() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %data = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %box = llvm.alloca %c1 x !box : (i64) -> !llvm.ptr
  %slot = llvm.getelementptr %box[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  llvm.store %data, %slot : !llvm.ptr, !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "box"}
  omp.target map_entries(%record -> %arg0 : !llvm.ptr) {
    %field = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
    omp.terminator
  }
  llvm.return
}

llvm.func @may_be_attached_elsewhere() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %data = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %box = llvm.alloca %c1 x !box : (i64) -> !llvm.ptr
  %slot = llvm.getelementptr %box[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  llvm.store %data, %slot : !llvm.ptr, !llvm.ptr
  llvm.call @elsewhere(%box) : (!llvm.ptr) -> ()
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "box"}
  omp.target map_entries(%record -> %arg0 : !llvm.ptr) {
    %field = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
    %v = llvm.load %p : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @may_be_attached_by_the_caller(%box: !llvm.ptr) {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "box"}
  omp.target map_entries(%record -> %arg0 : !llvm.ptr) {
    %field = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
    %v = llvm.load %p : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @device_memory(%number: i32) {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %data = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %box = llvm.alloca %c1 x !box : (i64) -> !llvm.ptr
  %slot = llvm.getelementptr %box[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  llvm.store %data, %slot : !llvm.ptr, !llvm.ptr
  %device = llvm.call @omp_target_alloc(%c1, %number) : (i64, i32) -> !llvm.ptr
  llvm.store %device, %slot : !llvm.ptr, !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "box"}
  omp.target map_entries(%record -> %arg0 : !llvm.ptr) {
    %field = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
    %v = llvm.load %p : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @set_by_the_kernel() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %data = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %box = llvm.alloca %c1 x !box : (i64) -> !llvm.ptr
  %slot = llvm.getelementptr %box[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  llvm.store %data, %slot : !llvm.ptr, !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "box"}
  %m = omp.map.info var_ptr(%data : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "data"}
  omp.target map_entries(%record -> %arg0, %m -> %arg1 : !llvm.ptr, !llvm.ptr) {
    %own = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    llvm.store %arg1, %own : !llvm.ptr, !llvm.ptr
    %field = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
    %v = llvm.load %p : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @set_by_an_earlier_kernel() {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %data = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
  %box = llvm.alloca %c1 x !box : (i64) -> !llvm.ptr
  %slot = llvm.getelementptr %box[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  llvm.store %data, %slot : !llvm.ptr, !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "box"}
  %m = omp.map.info var_ptr(%data : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "data"}
  omp.target_data map_entries(%record, %m : !llvm.ptr, !llvm.ptr) {
    omp.target map_entries(%record -> %arg0, %m -> %arg1 : !llvm.ptr, !llvm.ptr) {
      %own = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
      llvm.store %arg1, %own : !llvm.ptr, !llvm.ptr
      omp.terminator
    }
    omp.target map_entries(%record -> %arg0 : !llvm.ptr) {
      %field = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
      %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
      %v = llvm.load %p : !llvm.ptr -> i32
      omp.terminator
    }
    omp.terminator
  }
  llvm.return
}

// -----

!box = !llvm.struct<(i64, ptr)>

module attributes {omp.requires = #omp<clause_requires unified_shared_memory>} {
  llvm.func @unified_memory() {
    %c1 = llvm.mlir.constant(1 : i64) : i64
    %data = llvm.alloca %c1 x i32 : (i64) -> !llvm.ptr
    %box = llvm.alloca %c1 x !box : (i64) -> !llvm.ptr
    %slot = llvm.getelementptr %box[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    llvm.store %data, %slot : !llvm.ptr, !llvm.ptr
    %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "box"}
    omp.target map_entries(%record -> %arg0 : !llvm.ptr) {
      %field = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
      %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
      %v = llvm.load %p : !llvm.ptr -> i32
      omp.terminator
    }
    llvm.return
  }
}

// -----

// What a construct maps is the host's, even if it came from outside.
!box = !llvm.struct<(i64, ptr)>

llvm.func @member_without_attach(%data: !llvm.ptr) {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %box = llvm.alloca %c1 x !box : (i64) -> !llvm.ptr
  %slot = llvm.getelementptr %box[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  llvm.store %data, %slot : !llvm.ptr, !llvm.ptr
  %target = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr {name = "box.p"}
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) members(%target : [1] : !llvm.ptr) -> !llvm.ptr {name = "box"}
  // expected-warning @below {{holds a host address; its target is mapped, so add a map that attaches it}}
  omp.target kernel_type(generic) map_entries(%record -> %arg0, %target -> %arg1 : !llvm.ptr, !llvm.ptr) {
    %field = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
    %v = llvm.load %p : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @target_under_its_own_name(%data: !llvm.ptr) {
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %box = llvm.alloca %c1 x !box : (i64) -> !llvm.ptr
  %slot = llvm.getelementptr %box[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  llvm.store %data, %slot : !llvm.ptr, !llvm.ptr
  %target = omp.map.info var_ptr(%data : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "data"}
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "box"}
  // expected-warning @below {{a map of 'data' does not attach it, so map the target through the pointer}}
  omp.target map_entries(%record -> %arg0, %target -> %arg1 : !llvm.ptr, !llvm.ptr) {
    %field = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
    %v = llvm.load %p : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @record_of_the_caller(%box: !llvm.ptr) {
  %slot = llvm.getelementptr %box[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  %target = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr {name = "box.p"}
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "box"}
  // expected-warning @below {{holds a host address, unless it is attached elsewhere; its target is mapped}}
  omp.target kernel_type(generic) map_entries(%record -> %arg0, %target -> %arg1 : !llvm.ptr, !llvm.ptr) {
    %field = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
    %v = llvm.load %p : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

llvm.func @counts_on_the_caller(%box: !llvm.ptr) {
  %slot = llvm.getelementptr %box[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  %target = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(storage) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr {name = "box.p"}
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(storage) capture(ByRef) -> !llvm.ptr {name = "box"}
  omp.target kernel_type(generic) map_entries(%record -> %arg0, %target -> %arg1 : !llvm.ptr, !llvm.ptr) {
    %field = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
    %v = llvm.load %p : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

// RUN: ferry mlir-opt --ferry-check --verify-diagnostics %s -o %t

!box = !llvm.struct<(ptr, i64)>

llvm.func @array() {
  %c0 = llvm.mlir.constant(0 : i64) : i64
  %c49 = llvm.mlir.constant(49 : i64) : i64
  %half = omp.map.bounds lower_bound(%c0 : i64) upper_bound(%c49 : i64)
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %a = llvm.alloca %c1 x !llvm.array<100 x i64> : (i64) -> !llvm.ptr
  %m = omp.map.info var_ptr(%a : !llvm.ptr, !llvm.array<100 x i64>) map_clauses(from) capture(ByRef) bounds(%half) -> !llvm.ptr {name = "a"}
  // expected-warning @below {{the kernel writes 'a' on line 20 at byte 400, but its map has only bytes 0 to 399; widen the section, or narrow the loop [outside-section]}}
  omp.target map_entries(%m -> %arg0 : !llvm.ptr) {
    %from = llvm.mlir.constant(0 : i64) : i64
    %step = llvm.mlir.constant(1 : i64) : i64
    %limit = llvm.mlir.constant(51 : i64) : i64
    omp.wsloop {
      omp.loop_nest (%i) : i64 = (%from) to (%limit) step (%step) {
        %at = llvm.getelementptr %arg0[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
        llvm.store %i, %at : i64, !llvm.ptr
        omp.yield
      }
    }
    omp.terminator
  }
  omp.target map_entries(%m -> %arg0 : !llvm.ptr) {
    %from = llvm.mlir.constant(0 : i64) : i64
    %step = llvm.mlir.constant(1 : i64) : i64
    %limit = llvm.mlir.constant(50 : i64) : i64
    omp.wsloop {
      omp.loop_nest (%i) : i64 = (%from) to (%limit) step (%step) {
        %at = llvm.getelementptr %arg0[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
        llvm.store %i, %at : i64, !llvm.ptr
        omp.yield
      }
    }
    omp.terminator
  }
  llvm.return
}

llvm.func @older_pointer(%p: !llvm.ptr) {
  %c0 = llvm.mlir.constant(0 : i64) : i64
  %c49 = llvm.mlir.constant(49 : i64) : i64
  %half = omp.map.bounds lower_bound(%c0 : i64) upper_bound(%c49 : i64)
  %target = omp.map.info var_ptr(%p : !llvm.ptr, i64) map_clauses(from) capture(ByRef) var_ptr_ptr(%p : !llvm.ptr) bounds(%half) -> !llvm.ptr
  %box = omp.map.info var_ptr(%p : !llvm.ptr, !box) map_clauses(to) capture(ByRef) members(%target : [0] : !llvm.ptr) -> !llvm.ptr {name = "p"}
  // expected-warning @below {{at byte 792, but its map has only bytes 0 to 399, unless more of it is mapped elsewhere}}
  omp.target map_entries(%box -> %arg0, %target -> %arg1 : !llvm.ptr, !llvm.ptr) {
    %data = llvm.load %arg0 : !llvm.ptr -> !llvm.ptr
    %from = llvm.mlir.constant(0 : i64) : i64
    %step = llvm.mlir.constant(1 : i64) : i64
    %limit = llvm.mlir.constant(100 : i64) : i64
    omp.wsloop {
      omp.loop_nest (%i) : i64 = (%from) to (%limit) step (%step) {
        %at = llvm.getelementptr %data[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
        llvm.store %i, %at : i64, !llvm.ptr
        omp.yield
      }
    }
    omp.terminator
  }
  llvm.return
}

llvm.func @newer_pointer(%p: !llvm.ptr) {
  %c0 = llvm.mlir.constant(0 : i64) : i64
  %c49 = llvm.mlir.constant(49 : i64) : i64
  %half = omp.map.bounds lower_bound(%c0 : i64) upper_bound(%c49 : i64)
  %box = omp.map.info var_ptr(%p : !llvm.ptr, !box) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "box"}
  %target = omp.map.info var_ptr(%p : !llvm.ptr, !box) map_clauses(from) capture(ByRef) var_ptr_ptr(%p : !llvm.ptr, i64) bounds(%half) -> !llvm.ptr {name = "box.p"}
  %attach = omp.map.info var_ptr(%p : !llvm.ptr, !box) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%p : !llvm.ptr, i64) bounds(%half) -> !llvm.ptr {name = "box.p"}
  // expected-warning @below {{writes 'box.p'}}
  omp.target kernel_type(generic) map_entries(%box -> %arg0, %target -> %arg1, %attach -> %arg2 : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    %data = llvm.load %arg0 : !llvm.ptr -> !llvm.ptr
    %from = llvm.mlir.constant(0 : i64) : i64
    %step = llvm.mlir.constant(1 : i64) : i64
    %limit = llvm.mlir.constant(100 : i64) : i64
    omp.wsloop {
      omp.loop_nest (%i) : i64 = (%from) to (%limit) step (%step) {
        %at = llvm.getelementptr %data[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
        llvm.store %i, %at : i64, !llvm.ptr
        omp.yield
      }
    }
    omp.terminator
  }
  llvm.return
}

llvm.func @branches(%a: !llvm.ptr) {
  %c0 = llvm.mlir.constant(0 : i64) : i64
  %c49 = llvm.mlir.constant(49 : i64) : i64
  %half = omp.map.bounds lower_bound(%c0 : i64) upper_bound(%c49 : i64)
  %m = omp.map.info var_ptr(%a : !llvm.ptr, i64) map_clauses(to) capture(ByRef) bounds(%half) -> !llvm.ptr {name = "a"}
  // expected-warning @below {{reads 'a' on line}}
  omp.target map_entries(%m -> %arg0 : !llvm.ptr) {
    %zero = llvm.mlir.constant(0 : i64) : i64
    %one = llvm.mlir.constant(1 : i64) : i64
    %limit = llvm.mlir.constant(50 : i64) : i64
    llvm.br ^head(%zero : i64)
  ^head(%i: i64):
    %goes_on = llvm.icmp "sle" %i, %limit : i64
    llvm.cond_br %goes_on, ^body, ^done
  ^body:
    %at = llvm.getelementptr %arg0[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
    %v = llvm.load %at : !llvm.ptr -> i64
    %next = llvm.add %i, %one : i64
    llvm.br ^head(%next : i64)
  ^done:
    omp.terminator
  }
  llvm.return
}

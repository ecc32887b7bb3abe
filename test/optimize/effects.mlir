// What the analysis sees through, by whether a kernel's variable is copied back.
// RUN: ferry --optimize --remarks mlir-opt %s -o %t 2>&1 | FileCheck %s

!pair = !llvm.array<2 x i64>
!holder = !llvm.struct<(ptr, ptr)>

llvm.mlir.global external @anywhere() : !llvm.ptr

llvm.func @assign(%to: !llvm.ptr, %from: !llvm.ptr) {
  %value = llvm.load %from : !llvm.ptr -> i64
  llvm.store %value, %to : i64, !llvm.ptr
  llvm.return
}

llvm.func @again(%p: !llvm.ptr) {
  llvm.call @again(%p) : (!llvm.ptr) -> ()
  llvm.return
}

llvm.func weak @idle(%p: !llvm.ptr) {
  llvm.return
}

omp.private {type = firstprivate} @copy : i64 copy {
^entry(%from: !llvm.ptr, %to: !llvm.ptr):
  llvm.call @assign(%to, %from) : (!llvm.ptr, !llvm.ptr) -> ()
  omp.yield(%to : !llvm.ptr)
}

omp.private {type = firstprivate} @count : i64 copy {
^entry(%from: !llvm.ptr, %to: !llvm.ptr):
  llvm.call @assign(%from, %to) : (!llvm.ptr, !llvm.ptr) -> ()
  omp.yield(%to : !llvm.ptr)
}

// A local copy is written, and the original is only read.
// CHECK: remark: 'copied' is not copied back
llvm.func @copied(%x: !llvm.ptr {llvm.noalias}) {
  %map = omp.map.info var_ptr(%x : !llvm.ptr, !pair) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "copied"}
  omp.target map_entries(%map -> %p : !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i64) : i64
    %copy = llvm.alloca %one x !pair : (i64) -> !llvm.ptr
    %size = llvm.mlir.constant(16 : i64) : i64
    "llvm.intr.memcpy"(%copy, %p, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
    llvm.store %one, %copy : i64, !llvm.ptr
    omp.terminator
  }
  llvm.return
}

// A memory intrinsic writes.
// CHECK: remark: 'filled' keeps its copy back: the kernel may write it
llvm.func @filled(%x: !llvm.ptr {llvm.noalias}) {
  %map = omp.map.info var_ptr(%x : !llvm.ptr, !pair) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "filled"}
  omp.target map_entries(%map -> %p : !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i64) : i64
    %byte = llvm.mlir.constant(0 : i8) : i8
    "llvm.intr.memset"(%p, %byte, %one) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
    omp.terminator
  }
  llvm.return
}

// The address goes through an aggregate and a local variable.
// CHECK: remark: 'spilled' keeps its copy back: the kernel may write it
llvm.func @spilled(%x: !llvm.ptr {llvm.noalias}) {
  %map = omp.map.info var_ptr(%x : !llvm.ptr, !pair) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "spilled"}
  omp.target map_entries(%map -> %p : !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i64) : i64
    %cell = llvm.alloca %one x !holder : (i64) -> !llvm.ptr
    %none = llvm.mlir.undef : !holder
    %held = llvm.insertvalue %p, %none[1] : !holder
    llvm.store %held, %cell : !holder, !llvm.ptr
    %field = llvm.getelementptr %cell[0, 1] : (!llvm.ptr) -> !llvm.ptr, !holder
    %q = llvm.load %field : !llvm.ptr -> !llvm.ptr
    llvm.store %one, %q : i64, !llvm.ptr
    omp.terminator
  }
  llvm.return
}

// Only the pointer beside it is written through.
// CHECK: remark: 'other_field' is not copied back
llvm.func @other_field(%x: !llvm.ptr {llvm.noalias}) {
  %map = omp.map.info var_ptr(%x : !llvm.ptr, !pair) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "other_field"}
  omp.target map_entries(%map -> %p : !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i64) : i64
    %cell = llvm.alloca %one x !holder : (i64) -> !llvm.ptr
    %field = llvm.getelementptr %cell[0, 1] : (!llvm.ptr) -> !llvm.ptr, !holder
    llvm.store %p, %field : !llvm.ptr, !llvm.ptr
    %own = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
    llvm.store %own, %cell : !llvm.ptr, !llvm.ptr
    %q = llvm.load %cell : !llvm.ptr -> !llvm.ptr
    llvm.store %one, %q : i64, !llvm.ptr
    omp.terminator
  }
  llvm.return
}

// A pointer that is read as an integer can be made a pointer again.
// CHECK: remark: 'punned' keeps its copy back: its address may escape
llvm.func @punned(%x: !llvm.ptr {llvm.noalias}) {
  %map = omp.map.info var_ptr(%x : !llvm.ptr, !pair) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "punned"}
  omp.target map_entries(%map -> %p : !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i64) : i64
    %cell = llvm.alloca %one x !llvm.ptr : (i64) -> !llvm.ptr
    llvm.store %p, %cell : !llvm.ptr, !llvm.ptr
    %bits = llvm.load %cell : !llvm.ptr -> i64
    omp.terminator
  }
  llvm.return
}

// The address is left where anyone may find it.
// CHECK: remark: 'published' keeps its copy back: its address may escape
llvm.func @published(%x: !llvm.ptr {llvm.noalias}) {
  %map = omp.map.info var_ptr(%x : !llvm.ptr, !pair) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "published"}
  omp.target map_entries(%map -> %p : !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i64) : i64
    %global = llvm.mlir.addressof @anywhere : !llvm.ptr
    llvm.store %p, %global : !llvm.ptr, !llvm.ptr
    omp.terminator
  }
  llvm.return
}

// A loop steps the address, and a select hides it.
// CHECK: remark: 'stepped' keeps its copy back: the kernel may write it
llvm.func @stepped(%x: !llvm.ptr {llvm.noalias}) {
  %map = omp.map.info var_ptr(%x : !llvm.ptr, !pair) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "stepped"}
  omp.target map_entries(%map -> %p : !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i64) : i64
    llvm.br ^turn(%p : !llvm.ptr)
  ^turn(%at: !llvm.ptr):
    %null = llvm.mlir.zero : !llvm.ptr
    %next = llvm.getelementptr %at[1] : (!llvm.ptr) -> !llvm.ptr, i8
    %more = llvm.icmp "ne" %next, %null : !llvm.ptr
    llvm.cond_br %more, ^turn(%next : !llvm.ptr), ^done(%at : !llvm.ptr)
  ^done(%last: !llvm.ptr):
    %either = llvm.select %more, %null, %last : i1, !llvm.ptr
    llvm.store %one, %either : i64, !llvm.ptr
    omp.terminator
  }
  llvm.return
}

// A function reads one argument and writes the other.
// CHECK: remark: 'peeked' is not copied back
llvm.func @peeked(%x: !llvm.ptr {llvm.noalias}) {
  %map = omp.map.info var_ptr(%x : !llvm.ptr, !pair) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "peeked"}
  omp.target map_entries(%map -> %p : !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i64) : i64
    %own = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
    llvm.call @assign(%own, %p) : (!llvm.ptr, !llvm.ptr) -> ()
    omp.terminator
  }
  llvm.return
}

// The same function, the other way round.
// CHECK: remark: 'poked' keeps its copy back: the kernel may write it
llvm.func @poked(%x: !llvm.ptr {llvm.noalias}) {
  %map = omp.map.info var_ptr(%x : !llvm.ptr, !pair) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "poked"}
  omp.target map_entries(%map -> %p : !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i64) : i64
    %own = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
    llvm.call @assign(%p, %own) : (!llvm.ptr, !llvm.ptr) -> ()
    omp.terminator
  }
  llvm.return
}

// A recursive function has no summary to go by.
// CHECK: remark: 'recursive' keeps its copy back: its address may escape
llvm.func @recursive(%x: !llvm.ptr {llvm.noalias}) {
  %map = omp.map.info var_ptr(%x : !llvm.ptr, !pair) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "recursive"}
  omp.target map_entries(%map -> %p : !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i64) : i64
    llvm.call @again(%p) : (!llvm.ptr) -> ()
    omp.terminator
  }
  llvm.return
}

// The linker may choose another body.
// CHECK: remark: 'replaceable' keeps its copy back: its address may escape
llvm.func @replaceable(%x: !llvm.ptr {llvm.noalias}) {
  %map = omp.map.info var_ptr(%x : !llvm.ptr, !pair) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "replaceable"}
  omp.target map_entries(%map -> %p : !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i64) : i64
    llvm.call @idle(%p) : (!llvm.ptr) -> ()
    omp.terminator
  }
  llvm.return
}

// The region writes to its own copy.
// CHECK: remark: 'firstprivate' is not copied back
llvm.func @firstprivate(%x: !llvm.ptr {llvm.noalias}) {
  %map = omp.map.info var_ptr(%x : !llvm.ptr, !pair) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "firstprivate"}
  omp.target map_entries(%map -> %p : !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i64) : i64
    omp.parallel private(@copy %p -> %own : !llvm.ptr) {
      llvm.store %one, %own : i64, !llvm.ptr
      omp.terminator
    }
    omp.terminator
  }
  llvm.return
}

// The recipe writes to the original.
// CHECK: remark: 'counted' keeps its copy back: the kernel may write it
llvm.func @counted(%x: !llvm.ptr {llvm.noalias}) {
  %map = omp.map.info var_ptr(%x : !llvm.ptr, !pair) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "counted"}
  omp.target map_entries(%map -> %p : !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i64) : i64
    omp.parallel private(@count %p -> %own : !llvm.ptr) {
      omp.terminator
    }
    omp.terminator
  }
  llvm.return
}

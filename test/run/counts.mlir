// What the runtime counts and remembers must not lose a write. Each function
// gives 42 if the kernel's value came back, and main what their sum lacks.
// RUN: ferry build %{device} %s -o %t && %run %t
// RUN: ferry --optimize --check=error build %{device} %s -o %t && %run %t

!record = !llvm.struct<(i32, i32, ptr)>

llvm.func internal @store_through(%slot: !llvm.ptr) {
  %value = llvm.mlir.constant(42 : i32) : i32
  %target = llvm.load %slot : !llvm.ptr -> !llvm.ptr
  llvm.store %value, %target : i32, !llvm.ptr
  llvm.return
}

// The record points to itself, and the pointee is not its member.
llvm.func internal @own_field(%r: !llvm.ptr, %x: !llvm.ptr) -> i32 {
  %slot = llvm.getelementptr %r[0, 2] : (!llvm.ptr) -> !llvm.ptr, !record
  llvm.store %r, %slot : !llvm.ptr, !llvm.ptr
  %whole = omp.map.info var_ptr(%r : !llvm.ptr, !record) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  %pointee = omp.map.info var_ptr(%slot : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr) -> !llvm.ptr
  omp.target map_entries(%whole -> %w, %pointee -> %p : !llvm.ptr, !llvm.ptr) {
    %at = llvm.getelementptr %w[0, 2] : (!llvm.ptr) -> !llvm.ptr, !record
    llvm.call @store_through(%at) : (!llvm.ptr) -> ()
    omp.terminator
  }
  %result = llvm.load %r : !llvm.ptr -> i32
  llvm.return %result : i32
}

// A data region holds the record, and must find no count of the pointee on it.
llvm.func internal @held_outside(%r: !llvm.ptr, %x: !llvm.ptr) -> i32 {
  %slot = llvm.getelementptr %r[0, 2] : (!llvm.ptr) -> !llvm.ptr, !record
  %whole = omp.map.info var_ptr(%r : !llvm.ptr, !record) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  %pointee = omp.map.info var_ptr(%slot : !llvm.ptr, i32) map_clauses(to) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr) -> !llvm.ptr
  omp.target_data map_entries(%whole : !llvm.ptr) {
    omp.target map_entries(%whole -> %w, %pointee -> %p : !llvm.ptr, !llvm.ptr) {
      %value = llvm.mlir.constant(42 : i32) : i32
      llvm.store %value, %w : i32, !llvm.ptr
      omp.terminator
    }
    omp.terminator
  }
  %result = llvm.load %r : !llvm.ptr -> i32
  llvm.return %result : i32
}

// The kernel reaches x only through a pointer that an attach map sets.
llvm.func internal @attached(%unused: !llvm.ptr, %spare: !llvm.ptr) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %x = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %slot = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
  llvm.store %one, %x : i32, !llvm.ptr
  llvm.store %x, %slot : !llvm.ptr, !llvm.ptr
  %data = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  %pointer = omp.map.info var_ptr(%slot : !llvm.ptr, !llvm.ptr) map_clauses(storage) capture(ByRef) -> !llvm.ptr
  %attach = omp.map.info var_ptr(%slot : !llvm.ptr, !llvm.ptr) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr
  omp.target map_entries(%data -> %d, %pointer -> %p, %attach -> %a : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    llvm.call @store_through(%p) : (!llvm.ptr) -> ()
    omp.terminator
  }
  %result = llvm.load %x : !llvm.ptr -> i32
  llvm.return %result : i32
}

// x is resident, so only the record's being new makes the attach map act. Its
// first member must not hide that.
llvm.func internal @new_record(%r: !llvm.ptr, %x: !llvm.ptr) -> i32 {
  %field = llvm.getelementptr %r[0, 0] : (!llvm.ptr) -> !llvm.ptr, !record
  %slot = llvm.getelementptr %r[0, 2] : (!llvm.ptr) -> !llvm.ptr, !record
  %data = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  %first = omp.map.info var_ptr(%field : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  %pointee = omp.map.info var_ptr(%slot : !llvm.ptr, !llvm.ptr) map_clauses(to) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr
  %part = omp.map.info var_ptr(%r : !llvm.ptr, !record) map_clauses(to) capture(ByRef) members(%first, %pointee : [0], [2] : !llvm.ptr, !llvm.ptr) -> !llvm.ptr {partial_map = true}
  %attach = omp.map.info var_ptr(%slot : !llvm.ptr, !llvm.ptr) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr
  omp.target_data map_entries(%data : !llvm.ptr) {
    omp.target map_entries(%part -> %w, %attach -> %a : !llvm.ptr, !llvm.ptr) {
      %at = llvm.getelementptr %w[0, 2] : (!llvm.ptr) -> !llvm.ptr, !record
      llvm.call @store_through(%at) : (!llvm.ptr) -> ()
      omp.terminator
    }
    omp.terminator
  }
  %result = llvm.load %x : !llvm.ptr -> i32
  llvm.return %result : i32
}

// Each case gets a record of zeros that points to an integer of its own.
llvm.func internal @fill(%r: !llvm.ptr, %x: !llvm.ptr) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %slot = llvm.getelementptr %r[0, 2] : (!llvm.ptr) -> !llvm.ptr, !record
  llvm.store %zero, %r : i32, !llvm.ptr
  llvm.store %zero, %x : i32, !llvm.ptr
  llvm.store %x, %slot : !llvm.ptr, !llvm.ptr
  llvm.return
}

llvm.func @main() -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %left0 = llvm.mlir.constant(168 : i32) : i32
  %r1 = llvm.alloca %one x !record : (i32) -> !llvm.ptr
  %x1 = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.call @fill(%r1, %x1) : (!llvm.ptr, !llvm.ptr) -> ()
  %got1 = llvm.call @own_field(%r1, %x1) : (!llvm.ptr, !llvm.ptr) -> i32
  %left1 = llvm.sub %left0, %got1 : i32
  %r2 = llvm.alloca %one x !record : (i32) -> !llvm.ptr
  %x2 = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.call @fill(%r2, %x2) : (!llvm.ptr, !llvm.ptr) -> ()
  %got2 = llvm.call @held_outside(%r2, %x2) : (!llvm.ptr, !llvm.ptr) -> i32
  %left2 = llvm.sub %left1, %got2 : i32
  %r3 = llvm.alloca %one x !record : (i32) -> !llvm.ptr
  %x3 = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.call @fill(%r3, %x3) : (!llvm.ptr, !llvm.ptr) -> ()
  %got3 = llvm.call @attached(%r3, %x3) : (!llvm.ptr, !llvm.ptr) -> i32
  %left3 = llvm.sub %left2, %got3 : i32
  %r4 = llvm.alloca %one x !record : (i32) -> !llvm.ptr
  %x4 = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.call @fill(%r4, %x4) : (!llvm.ptr, !llvm.ptr) -> ()
  %got4 = llvm.call @new_record(%r4, %x4) : (!llvm.ptr, !llvm.ptr) -> i32
  %left4 = llvm.sub %left3, %got4 : i32
  llvm.return %left4 : i32
}

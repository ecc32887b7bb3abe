// Which address a kernel finds in a descriptor, for each way to map one, with
// the descriptor, its data, both or neither on the device beforehand. The driver
// compares addresses, since a host address would work on the CPU device too.
// RUN: ferry build %{device} %s %S/Inputs/attach_variants.c -o %t
// RUN: %run %t | FileCheck %s --match-full-lines
// RUN: ferry build -O2 %s %S/Inputs/attach_variants.c -o %t
// RUN: %run %t | FileCheck %s --match-full-lines

//      CHECK: resident:        neither data   box    both   | null
// CHECK-NEXT: attach_always    device  device device device | null
// CHECK-NEXT: attach_auto      device  device device host   | null
// CHECK-NEXT: attach_never     host    host   host   host   | null
// CHECK-NEXT: both_refs        device  device device host   | null
// CHECK-NEXT: both_refs_never  host    host   host   host   | null
// CHECK-NEXT: pointer_only     host    device host   host   | null
// CHECK-NEXT: pointee_only     device  device device device | null
// CHECK-NEXT: copied_back      device  device device device | null

!box = !llvm.struct<(ptr, i64, i64)>
!seen = !llvm.struct<(ptr, i32)>

llvm.func @observe(!llvm.ptr, !llvm.ptr)

// Attaches even what was on the device before.
llvm.func @attach_always(%box: !llvm.ptr, %seen: !llvm.ptr) {
  %slot = llvm.getelementptr %box[0, 0] : (!llvm.ptr) -> !llvm.ptr, !box
  %data = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(tofrom) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%data : [0] : !llvm.ptr) -> !llvm.ptr
  %attach = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(always, attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr
  %out = omp.map.info var_ptr(%seen : !llvm.ptr, !seen) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target kernel_type(generic) map_entries(%data -> %data_unused, %record -> %device, %attach -> %attach_unused, %out -> %result : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    llvm.call @observe(%device, %result) : (!llvm.ptr, !llvm.ptr) -> ()
    omp.terminator
  }
  llvm.return
}

// Attaches if this construct brings either side to the device.
llvm.func @attach_auto(%box: !llvm.ptr, %seen: !llvm.ptr) {
  %slot = llvm.getelementptr %box[0, 0] : (!llvm.ptr) -> !llvm.ptr, !box
  %data = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(tofrom) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%data : [0] : !llvm.ptr) -> !llvm.ptr
  %attach = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr
  %out = omp.map.info var_ptr(%seen : !llvm.ptr, !seen) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target kernel_type(generic) map_entries(%data -> %data_unused, %record -> %device, %attach -> %attach_unused, %out -> %result : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    llvm.call @observe(%device, %result) : (!llvm.ptr, !llvm.ptr) -> ()
    omp.terminator
  }
  llvm.return
}

// With no attach map, the device keeps the host's address.
llvm.func @attach_never(%box: !llvm.ptr, %seen: !llvm.ptr) {
  %slot = llvm.getelementptr %box[0, 0] : (!llvm.ptr) -> !llvm.ptr, !box
  %data = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(tofrom) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%data : [0] : !llvm.ptr) -> !llvm.ptr
  %out = omp.map.info var_ptr(%seen : !llvm.ptr, !seen) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target kernel_type(generic) map_entries(%data -> %data_unused, %record -> %device, %out -> %result : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    llvm.call @observe(%device, %result) : (!llvm.ptr, !llvm.ptr) -> ()
    omp.terminator
  }
  llvm.return
}

// The same two, with both references spelled out.
llvm.func @both_refs(%box: !llvm.ptr, %seen: !llvm.ptr) {
  %slot = llvm.getelementptr %box[0, 0] : (!llvm.ptr) -> !llvm.ptr, !box
  %data = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to, ref_ptr, ref_ptee) capture(ByRef) members(%data : [0] : !llvm.ptr) -> !llvm.ptr
  %attach = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr
  %out = omp.map.info var_ptr(%seen : !llvm.ptr, !seen) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target kernel_type(generic) map_entries(%data -> %data_unused, %record -> %device, %attach -> %attach_unused, %out -> %result : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    llvm.call @observe(%device, %result) : (!llvm.ptr, !llvm.ptr) -> ()
    omp.terminator
  }
  llvm.return
}

llvm.func @both_refs_never(%box: !llvm.ptr, %seen: !llvm.ptr) {
  %slot = llvm.getelementptr %box[0, 0] : (!llvm.ptr) -> !llvm.ptr, !box
  %data = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to, ref_ptr, ref_ptee) capture(ByRef) members(%data : [0] : !llvm.ptr) -> !llvm.ptr
  %out = omp.map.info var_ptr(%seen : !llvm.ptr, !seen) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target kernel_type(generic) map_entries(%data -> %data_unused, %record -> %device, %out -> %result : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    llvm.call @observe(%device, %result) : (!llvm.ptr, !llvm.ptr) -> ()
    omp.terminator
  }
  llvm.return
}

// Maps no data, so it can only attach to data that is there.
llvm.func @pointer_only(%box: !llvm.ptr, %seen: !llvm.ptr) {
  %slot = llvm.getelementptr %box[0, 0] : (!llvm.ptr) -> !llvm.ptr, !box
  %attach = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(attach, ref_ptr) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to, ref_ptr) capture(ByRef) -> !llvm.ptr
  %out = omp.map.info var_ptr(%seen : !llvm.ptr, !seen) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target kernel_type(generic) map_entries(%attach -> %attach_unused, %record -> %device, %out -> %result : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    llvm.call @observe(%device, %result) : (!llvm.ptr, !llvm.ptr) -> ()
    omp.terminator
  }
  llvm.return
}

// Maps no descriptor, yet the kernel must reach the data through its argument.
llvm.func @pointee_only(%box: !llvm.ptr, %seen: !llvm.ptr) {
  %slot = llvm.getelementptr %box[0, 0] : (!llvm.ptr) -> !llvm.ptr, !box
  %attach = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(attach, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr
  %data = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr
  %out = omp.map.info var_ptr(%seen : !llvm.ptr, !seen) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target kernel_type(generic) map_entries(%attach -> %attach_unused, %data -> %device, %out -> %result : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    llvm.call @observe(%device, %result) : (!llvm.ptr, !llvm.ptr) -> ()
    omp.terminator
  }
  llvm.return
}

// The descriptor comes back, but the host keeps its own pointer.
llvm.func @copied_back(%box: !llvm.ptr, %seen: !llvm.ptr) {
  %slot = llvm.getelementptr %box[0, 0] : (!llvm.ptr) -> !llvm.ptr, !box
  %data = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(tofrom) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(always, tofrom) capture(ByRef) members(%data : [0] : !llvm.ptr) -> !llvm.ptr
  %attach = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(always, attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, i32) -> !llvm.ptr
  %out = omp.map.info var_ptr(%seen : !llvm.ptr, !seen) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target kernel_type(generic) map_entries(%data -> %data_unused, %record -> %device, %attach -> %attach_unused, %out -> %result : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    llvm.call @observe(%device, %result) : (!llvm.ptr, !llvm.ptr) -> ()
    omp.terminator
  }
  llvm.return
}

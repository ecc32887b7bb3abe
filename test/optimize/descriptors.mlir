// Descriptors by value under the newer rules, where only an attach map attaches.
// RUN: ferry build %{device} %s %S/Inputs/descriptors.c -o %t.plain
// RUN: %run %t.plain | FileCheck %s --match-full-lines
// RUN: ferry --optimize --remarks build %{device} %s %S/Inputs/descriptors.c -o %t 2> %t.remarks
// RUN: %run %t | FileCheck %s --match-full-lines
// RUN: %run bash -c '%t absent; echo "status $?"' 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks

// Without a change of signature, the same three are passed privately.
// RUN: ferry mlir-opt --ferry-optimize=remarks %s -o %t.mlir 2>&1 | grep 'remark.*is passed privately' | wc -l | grep -x 3
// RUN: ferry build %{device} %t.mlir %S/Inputs/descriptors.c -o %t.private
// RUN: %run %t.private | FileCheck %s --match-full-lines

// CHECK: attach_map: device
// CHECK: attach_member: device
// CHECK: not_found: host
// CHECK: never_attached: host
// CHECK: attached_before: host
// CHECK: written: 7
// CHECK: escaped: 7
// ABSENT: 'present' map type modifier does not exist
// ABSENT: status 134

!box = !llvm.struct<(ptr, i64)>

// The attach map is an operand of its own.
// REMARK: remark: the descriptor of 'attach_map' is passed by value
llvm.func @attach_map(%data: !llvm.ptr) -> !llvm.ptr {
  %one = llvm.mlir.constant(1 : i64) : i64
  %box = llvm.alloca %one x !box : (i64) -> !llvm.ptr
  %seen = llvm.alloca %one x !llvm.ptr : (i64) -> !llvm.ptr
  llvm.store %data, %box : !llvm.ptr, !llvm.ptr
  %pointee = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) var_ptr_ptr(%box : !llvm.ptr, i32) -> !llvm.ptr
  %attach = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%box : !llvm.ptr, i32) -> !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%pointee : [0] : !llvm.ptr) -> !llvm.ptr {name = "attach_map"}
  %out = omp.map.info var_ptr(%seen : !llvm.ptr, !llvm.ptr) map_clauses(from) capture(ByRef) -> !llvm.ptr
  omp.target kernel_type(generic) map_entries(%record -> %b, %pointee -> %p, %attach -> %a, %out -> %o : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    %found = llvm.load %b : !llvm.ptr -> !llvm.ptr
    llvm.store %found, %o : !llvm.ptr, !llvm.ptr
    omp.terminator
  }
  %result = llvm.load %seen : !llvm.ptr -> !llvm.ptr
  llvm.return %result : !llvm.ptr
}

// The attach map is a member.
// REMARK: remark: the descriptor of 'attach_member' is passed by value
llvm.func @attach_member(%data: !llvm.ptr) -> !llvm.ptr {
  %one = llvm.mlir.constant(1 : i64) : i64
  %box = llvm.alloca %one x !box : (i64) -> !llvm.ptr
  %seen = llvm.alloca %one x !llvm.ptr : (i64) -> !llvm.ptr
  llvm.store %data, %box : !llvm.ptr, !llvm.ptr
  %pointee = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) var_ptr_ptr(%box : !llvm.ptr, i32) -> !llvm.ptr
  %attach = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%box : !llvm.ptr, i32) -> !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%pointee, %attach : [0], [0] : !llvm.ptr, !llvm.ptr) -> !llvm.ptr {name = "attach_member"}
  %out = omp.map.info var_ptr(%seen : !llvm.ptr, !llvm.ptr) map_clauses(from) capture(ByRef) -> !llvm.ptr
  omp.target kernel_type(generic) map_entries(%record -> %b, %pointee -> %p, %attach -> %a, %out -> %o : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    %found = llvm.load %b : !llvm.ptr -> !llvm.ptr
    llvm.store %found, %o : !llvm.ptr, !llvm.ptr
    omp.terminator
  }
  %result = llvm.load %seen : !llvm.ptr -> !llvm.ptr
  llvm.return %result : !llvm.ptr
}

// An empty section of data that are not on the device leaves the pointer as it is.
// REMARK: remark: the descriptor of 'not_found' is passed by value
llvm.func @not_found(%data: !llvm.ptr) -> !llvm.ptr {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %box = llvm.alloca %one x !box : (i64) -> !llvm.ptr
  %seen = llvm.alloca %one x !llvm.ptr : (i64) -> !llvm.ptr
  llvm.store %data, %box : !llvm.ptr, !llvm.ptr
  %empty = omp.map.bounds lower_bound(%one : i64) upper_bound(%zero : i64) extent(%one : i64)
  %pointee = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) var_ptr_ptr(%box : !llvm.ptr, i32) bounds(%empty) -> !llvm.ptr
  %attach = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%box : !llvm.ptr, i32) bounds(%empty) -> !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%pointee : [0] : !llvm.ptr) -> !llvm.ptr {name = "not_found"}
  %out = omp.map.info var_ptr(%seen : !llvm.ptr, !llvm.ptr) map_clauses(from) capture(ByRef) -> !llvm.ptr
  omp.target kernel_type(generic) map_entries(%record -> %b, %pointee -> %p, %attach -> %a, %out -> %o : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    %found = llvm.load %b : !llvm.ptr -> !llvm.ptr
    llvm.store %found, %o : !llvm.ptr, !llvm.ptr
    omp.terminator
  }
  %result = llvm.load %seen : !llvm.ptr -> !llvm.ptr
  llvm.return %result : !llvm.ptr
}

// A copy by value would point at the device.
// REMARK: remark: the descriptor of 'never_attached' stays mapped: no map attaches its pointer
llvm.func @never_attached(%data: !llvm.ptr) -> !llvm.ptr {
  %one = llvm.mlir.constant(1 : i64) : i64
  %box = llvm.alloca %one x !box : (i64) -> !llvm.ptr
  %seen = llvm.alloca %one x !llvm.ptr : (i64) -> !llvm.ptr
  llvm.store %data, %box : !llvm.ptr, !llvm.ptr
  %pointee = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) var_ptr_ptr(%box : !llvm.ptr, i32) -> !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%pointee : [0] : !llvm.ptr) -> !llvm.ptr {name = "never_attached"}
  %out = omp.map.info var_ptr(%seen : !llvm.ptr, !llvm.ptr) map_clauses(from) capture(ByRef) -> !llvm.ptr
  omp.target kernel_type(generic) map_entries(%record -> %b, %pointee -> %p, %out -> %o : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    %found = llvm.load %b : !llvm.ptr -> !llvm.ptr
    llvm.store %found, %o : !llvm.ptr, !llvm.ptr
    omp.terminator
  }
  %result = llvm.load %seen : !llvm.ptr -> !llvm.ptr
  llvm.return %result : !llvm.ptr
}

// Both are on the device already, so the attach map does nothing.
// REMARK: remark: the descriptor of 'attached_before' stays mapped: it may be resident, and a kernel uses the device's copy
llvm.func @attached_before(%data: !llvm.ptr) -> !llvm.ptr {
  %one = llvm.mlir.constant(1 : i64) : i64
  %box = llvm.alloca %one x !box : (i64) -> !llvm.ptr
  %seen = llvm.alloca %one x !llvm.ptr : (i64) -> !llvm.ptr
  llvm.store %data, %box : !llvm.ptr, !llvm.ptr
  %pointee = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) var_ptr_ptr(%box : !llvm.ptr, i32) -> !llvm.ptr
  %attach = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%box : !llvm.ptr, i32) -> !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%pointee : [0] : !llvm.ptr) -> !llvm.ptr {name = "attached_before"}
  %out = omp.map.info var_ptr(%seen : !llvm.ptr, !llvm.ptr) map_clauses(from) capture(ByRef) -> !llvm.ptr
  omp.target_enter_data map_entries(%record, %pointee : !llvm.ptr, !llvm.ptr)
  omp.target kernel_type(generic) map_entries(%record -> %b, %pointee -> %p, %attach -> %a, %out -> %o : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    %found = llvm.load %b : !llvm.ptr -> !llvm.ptr
    llvm.store %found, %o : !llvm.ptr, !llvm.ptr
    omp.terminator
  }
  %gone = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(delete) capture(ByRef) -> !llvm.ptr
  omp.target_exit_data map_entries(%gone : !llvm.ptr)
  %result = llvm.load %seen : !llvm.ptr -> !llvm.ptr
  llvm.return %result : !llvm.ptr
}

// The descriptor is not present, which must stop the program.
// REMARK: remark: the descriptor of 'checked' stays mapped: the map must check that it is present
llvm.func @checked(%data: !llvm.ptr) -> !llvm.ptr {
  %one = llvm.mlir.constant(1 : i64) : i64
  %box = llvm.alloca %one x !box : (i64) -> !llvm.ptr
  %seen = llvm.alloca %one x !llvm.ptr : (i64) -> !llvm.ptr
  llvm.store %data, %box : !llvm.ptr, !llvm.ptr
  %pointee = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) var_ptr_ptr(%box : !llvm.ptr, i32) -> !llvm.ptr
  %attach = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%box : !llvm.ptr, i32) -> !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(present, to) capture(ByRef) members(%pointee : [0] : !llvm.ptr) -> !llvm.ptr {name = "checked"}
  %out = omp.map.info var_ptr(%seen : !llvm.ptr, !llvm.ptr) map_clauses(from) capture(ByRef) -> !llvm.ptr
  omp.target kernel_type(generic) map_entries(%record -> %b, %pointee -> %p, %attach -> %a, %out -> %o : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    %found = llvm.load %b : !llvm.ptr -> !llvm.ptr
    llvm.store %found, %o : !llvm.ptr, !llvm.ptr
    omp.terminator
  }
  %result = llvm.load %seen : !llvm.ptr -> !llvm.ptr
  llvm.return %result : !llvm.ptr
}

// In LLVM 22's spelling, what the kernel stores in a descriptor comes back.
// REMARK: remark: the descriptor of 'written' stays mapped: the kernel may change it
llvm.func @written(%data: !llvm.ptr) -> i64 {
  %one = llvm.mlir.constant(1 : i64) : i64
  %box = llvm.alloca %one x !box : (i64) -> !llvm.ptr
  llvm.store %data, %box : !llvm.ptr, !llvm.ptr
  %field = llvm.getelementptr %box[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  llvm.store %one, %field : i64, !llvm.ptr
  %pointee = omp.map.info var_ptr(%box : !llvm.ptr, i32) map_clauses(to) capture(ByRef) var_ptr_ptr(%box : !llvm.ptr) -> !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(tofrom) capture(ByRef) members(%pointee : [0] : !llvm.ptr) -> !llvm.ptr {name = "written"}
  omp.target map_entries(%record -> %b, %pointee -> %p : !llvm.ptr, !llvm.ptr) {
    %seven = llvm.mlir.constant(7 : i64) : i64
    %f = llvm.getelementptr %b[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    llvm.store %seven, %f : i64, !llvm.ptr
    omp.terminator
  }
  %result = llvm.load %field : !llvm.ptr -> i64
  llvm.return %result : i64
}

// The same, through an integer.
// REMARK: remark: the descriptor of 'escaped' stays mapped: its address may escape in the kernel
llvm.func @escaped(%data: !llvm.ptr) -> i64 {
  %one = llvm.mlir.constant(1 : i64) : i64
  %box = llvm.alloca %one x !box : (i64) -> !llvm.ptr
  llvm.store %data, %box : !llvm.ptr, !llvm.ptr
  %field = llvm.getelementptr %box[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  llvm.store %one, %field : i64, !llvm.ptr
  %pointee = omp.map.info var_ptr(%box : !llvm.ptr, i32) map_clauses(to) capture(ByRef) var_ptr_ptr(%box : !llvm.ptr) -> !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(tofrom) capture(ByRef) members(%pointee : [0] : !llvm.ptr) -> !llvm.ptr {name = "escaped"}
  omp.target map_entries(%record -> %b, %pointee -> %p : !llvm.ptr, !llvm.ptr) {
    %bits = llvm.ptrtoint %b : !llvm.ptr to i64
    %again = llvm.inttoptr %bits : i64 to !llvm.ptr
    %seven = llvm.mlir.constant(7 : i64) : i64
    %f = llvm.getelementptr %again[0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    llvm.store %seven, %f : i64, !llvm.ptr
    omp.terminator
  }
  %result = llvm.load %field : !llvm.ptr -> i64
  llvm.return %result : i64
}

// Another front end's descriptor is copied back, with what the kernel's map sent.
// REMARK: remark: the descriptor of 'returned' stays mapped: it may be resident, and is copied back
llvm.func @returned(%data: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %box = llvm.alloca %one x !box : (i64) -> !llvm.ptr
  llvm.store %data, %box : !llvm.ptr, !llvm.ptr
  %pointee = omp.map.info var_ptr(%box : !llvm.ptr, i32) map_clauses(to) capture(ByRef) var_ptr_ptr(%box : !llvm.ptr) -> !llvm.ptr
  %record = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%pointee : [0] : !llvm.ptr) -> !llvm.ptr {name = "returned"}
  %held = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(from) capture(ByRef) -> !llvm.ptr
  omp.target_data map_entries(%held : !llvm.ptr) {
    omp.target map_entries(%record -> %b, %pointee -> %p : !llvm.ptr, !llvm.ptr) {
      omp.terminator
    }
    omp.terminator
  }
  llvm.return
}

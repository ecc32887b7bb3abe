// A mapper that applies itself to the next node brings a whole list to the device
// and back, in both generations' spellings, and leaves nothing behind.
// RUN: ferry build %{device} %s %S/Inputs/linked_list.c -o %t
// RUN: %run %t | FileCheck %s --match-full-lines

//      CHECK: 1 nodes: 1 on the device, 1 doubled, 1 linked, 0 left
// CHECK-NEXT: 2 nodes: 2 on the device, 2 doubled, 2 linked, 0 left
// CHECK-NEXT: 500 nodes: 500 on the device, 500 doubled, 500 linked, 0 left
// CHECK-NEXT: 1 nodes: 1 on the device, 1 doubled, 1 linked, 0 left
// CHECK-NEXT: 2 nodes: 2 on the device, 2 doubled, 2 linked, 0 left
// CHECK-NEXT: 500 nodes: 500 on the device, 500 doubled, 500 linked, 0 left

// The next node, a value, and where the kernel found the node.
!node = !llvm.struct<(ptr, i64, i64)>

omp.declare_mapper @older : !node {
^bb0(%node: !llvm.ptr):
  %next = omp.map.info var_ptr(%node : !llvm.ptr, !node) map_clauses(tofrom) capture(ByRef)
      var_ptr_ptr(%node : !llvm.ptr) mapper(@older) -> !llvm.ptr
  %self = omp.map.info var_ptr(%node : !llvm.ptr, !node) map_clauses(tofrom) capture(ByRef)
      members(%next : [0] : !llvm.ptr) -> !llvm.ptr
  omp.declare_mapper.info map_entries(%self, %next : !llvm.ptr, !llvm.ptr)
}

omp.declare_mapper @newer : !node {
^bb0(%node: !llvm.ptr):
  %next = omp.map.info var_ptr(%node : !llvm.ptr, !llvm.ptr) map_clauses(tofrom) capture(ByRef)
      var_ptr_ptr(%node : !llvm.ptr, !node) mapper(@newer) -> !llvm.ptr
  %link = omp.map.info var_ptr(%node : !llvm.ptr, !llvm.ptr) map_clauses(attach, ref_ptr, ref_ptee)
      capture(ByRef) var_ptr_ptr(%node : !llvm.ptr, !node) -> !llvm.ptr
  %self = omp.map.info var_ptr(%node : !llvm.ptr, !node) map_clauses(tofrom) capture(ByRef)
      members(%next : [0] : !llvm.ptr) -> !llvm.ptr
  omp.declare_mapper.info map_entries(%self, %next, %link : !llvm.ptr, !llvm.ptr, !llvm.ptr)
}

llvm.func @walk(%head: !llvm.ptr) {
  llvm.br ^visit(%head : !llvm.ptr)
^visit(%node: !llvm.ptr):
  %value = llvm.getelementptr %node[0, 1] : (!llvm.ptr) -> !llvm.ptr, !node
  %old = llvm.load %value : !llvm.ptr -> i64
  %new = llvm.add %old, %old : i64
  llvm.store %new, %value : i64, !llvm.ptr
  %found = llvm.getelementptr %node[0, 2] : (!llvm.ptr) -> !llvm.ptr, !node
  llvm.store %node, %found : !llvm.ptr, !llvm.ptr
  %next = llvm.load %node : !llvm.ptr -> !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  %more = llvm.icmp "ne" %next, %null : !llvm.ptr
  llvm.cond_br %more, ^visit(%next : !llvm.ptr), ^done
^done:
  llvm.return
}

llvm.func @by_older(%head: !llvm.ptr) {
  %list = omp.map.info var_ptr(%head : !llvm.ptr, !node) map_clauses(tofrom) capture(ByRef) mapper(@older) -> !llvm.ptr
  omp.target map_entries(%list -> %first : !llvm.ptr) {
    llvm.call @walk(%first) : (!llvm.ptr) -> ()
    omp.terminator
  }
  llvm.return
}

llvm.func @by_newer(%head: !llvm.ptr) {
  %list = omp.map.info var_ptr(%head : !llvm.ptr, !node) map_clauses(tofrom) capture(ByRef) mapper(@newer) -> !llvm.ptr
  omp.target kernel_type(generic) map_entries(%list -> %first : !llvm.ptr) {
    llvm.call @walk(%first) : (!llvm.ptr) -> ()
    omp.terminator
  }
  llvm.return
}

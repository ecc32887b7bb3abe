// Entries that move nothing go, and those that touch become one. The data is the
// same, and the entries that follow still find their records.
// RUN: ferry build %{device} %s %S/Inputs/compact.c -o %t.plain
// RUN: %run %t.plain | FileCheck %s --match-full-lines
// RUN: ferry --optimize --remarks build %{device} %s %S/Inputs/compact.c -o %t 2> %t.remarks
// RUN: %run %t | FileCheck %s --match-full-lines
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: ferry --optimize mlir-translate --mlir-to-llvmir %s | FileCheck %s --check-prefix=PLAN

!record = !llvm.struct<(i32, i32, i32, i32)>
module attributes {omp.target_triples = ["x86_64-pc-linux-gnu"]} {

llvm.func internal @add_ten(%p: !llvm.ptr, %field: i32) {
  %ten = llvm.mlir.constant(10 : i32) : i32
  %at = llvm.getelementptr %p[%field] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %old = llvm.load %at : !llvm.ptr -> i32
  %new = llvm.add %old, %ten : i32
  llvm.store %new, %at : i32, !llvm.ptr
  llvm.return
}

// Of the part, b and c are neighbours, and d is not to come back.
// CHECK: whole: 11 12 13 14
// CHECK: part: 1 12 13 4
// REMARK: remark: 'whole' takes 2 entries instead of 6
// REMARK: remark: 'part' takes 3 entries instead of 4
// PLAN: @.offload_sizes = {{.*}} [i64 0, i64 16, i64 0, i64 8, i64 4]
// PLAN: @.offload_maptypes = {{.*}} [i64 32, i64 [[#0x1000000000003]], i64 32, i64 [[#0x3000000000003]], i64 [[#0x3000000000001]]]
llvm.func @records(%whole: !llvm.ptr, %part: !llvm.ptr) {
  %wa = llvm.getelementptr %whole[0, 0] : (!llvm.ptr) -> !llvm.ptr, !record
  %wc = llvm.getelementptr %whole[0, 2] : (!llvm.ptr) -> !llvm.ptr, !record
  %pb = llvm.getelementptr %part[0, 1] : (!llvm.ptr) -> !llvm.ptr, !record
  %pc = llvm.getelementptr %part[0, 2] : (!llvm.ptr) -> !llvm.ptr, !record
  %pd = llvm.getelementptr %part[0, 3] : (!llvm.ptr) -> !llvm.ptr, !record
  %mwa = omp.map.info var_ptr(%wa : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  %mwc = omp.map.info var_ptr(%wc : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  %mw = omp.map.info var_ptr(%whole : !llvm.ptr, !record) map_clauses(tofrom) capture(ByRef) members(%mwa, %mwc : [0], [2] : !llvm.ptr, !llvm.ptr) -> !llvm.ptr {name = "whole"}
  %mpb = omp.map.info var_ptr(%pb : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  %mpc = omp.map.info var_ptr(%pc : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  %mpd = omp.map.info var_ptr(%pd : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  %mp = omp.map.info var_ptr(%part : !llvm.ptr, !record) map_clauses(tofrom) capture(ByRef) members(%mpb, %mpc, %mpd : [1], [2], [3] : !llvm.ptr, !llvm.ptr, !llvm.ptr) -> !llvm.ptr {name = "part", partial_map = true}
  omp.target map_entries(%mw -> %w, %mp -> %p : !llvm.ptr, !llvm.ptr) {
    %i0 = llvm.mlir.constant(0 : i32) : i32
    %i1 = llvm.mlir.constant(1 : i32) : i32
    %i2 = llvm.mlir.constant(2 : i32) : i32
    %i3 = llvm.mlir.constant(3 : i32) : i32
    llvm.call @add_ten(%w, %i0) : (!llvm.ptr, i32) -> ()
    llvm.call @add_ten(%w, %i1) : (!llvm.ptr, i32) -> ()
    llvm.call @add_ten(%w, %i2) : (!llvm.ptr, i32) -> ()
    llvm.call @add_ten(%w, %i3) : (!llvm.ptr, i32) -> ()
    llvm.call @add_ten(%p, %i1) : (!llvm.ptr, i32) -> ()
    llvm.call @add_ten(%p, %i2) : (!llvm.ptr, i32) -> ()
    llvm.call @add_ten(%p, %i3) : (!llvm.ptr, i32) -> ()
    omp.terminator
  }
  llvm.return
}

// Under `close`, a member moves with its record, and then again.
// CHECK: twice: 1 12 3 4
// REMARK: remark: 'twice' takes 2 entries instead of 3
llvm.func @twice(%whole: !llvm.ptr) {
  %b = llvm.getelementptr %whole[0, 1] : (!llvm.ptr) -> !llvm.ptr, !record
  %mb = omp.map.info var_ptr(%b : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  %mw = omp.map.info var_ptr(%whole : !llvm.ptr, !record) map_clauses(close, tofrom) capture(ByRef) members(%mb : [1] : !llvm.ptr) -> !llvm.ptr {name = "twice"}
  omp.target kernel_type(generic) map_entries(%mw -> %w : !llvm.ptr) {
    %i1 = llvm.mlir.constant(1 : i32) : i32
    llvm.call @add_ten(%w, %i1) : (!llvm.ptr, i32) -> ()
    omp.terminator
  }
  llvm.return
}

// An update of b and c as one would find no such block, and move nothing.
// CHECK: half_present: 1 12 3 4
llvm.func @half_present(%record: !llvm.ptr) {
  %b = llvm.getelementptr %record[0, 1] : (!llvm.ptr) -> !llvm.ptr, !record
  %c = llvm.getelementptr %record[0, 2] : (!llvm.ptr) -> !llvm.ptr, !record
  %kept = omp.map.info var_ptr(%b : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  %mb = omp.map.info var_ptr(%b : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr
  %mc = omp.map.info var_ptr(%c : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr
  %both = omp.map.info var_ptr(%record : !llvm.ptr, !record) map_clauses(from) capture(ByRef) members(%mb, %mc : [1], [2] : !llvm.ptr, !llvm.ptr) -> !llvm.ptr {partial_map = true}
  omp.target_data map_entries(%kept : !llvm.ptr) {
    omp.target map_entries(%kept -> %p : !llvm.ptr) {
      %i0 = llvm.mlir.constant(0 : i32) : i32
      llvm.call @add_ten(%p, %i0) : (!llvm.ptr, i32) -> ()
      omp.terminator
    }
    omp.target_update map_entries(%both : !llvm.ptr)
    omp.terminator
  }
  llvm.return
}

// The device address of x is left in an entry that has moved up.
// CHECK: after_a_record: 6
// REMARK: remark: 'before' takes 2 entries instead of 4
llvm.func @after_a_record(%record: !llvm.ptr, %x: !llvm.ptr) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %seen = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %b = llvm.getelementptr %record[0, 1] : (!llvm.ptr) -> !llvm.ptr, !record
  %mb = omp.map.info var_ptr(%b : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  %mr = omp.map.info var_ptr(%record : !llvm.ptr, !record) map_clauses(to) capture(ByRef) members(%mb : [1] : !llvm.ptr) -> !llvm.ptr {name = "before"}
  %mx = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  %wanted = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(return_param) capture(ByRef) -> !llvm.ptr
  omp.target_data map_entries(%mr, %mx : !llvm.ptr, !llvm.ptr) use_device_addr(%wanted -> %device : !llvm.ptr) {
    llvm.store %one, %x : i32, !llvm.ptr
    %there = omp.map.info var_ptr(%device : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
    %result = omp.map.info var_ptr(%seen : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr
    omp.target has_device_addr(%there -> %from : !llvm.ptr) map_entries(%result -> %to : !llvm.ptr) {
      %value = llvm.load %from : !llvm.ptr -> i32
      llvm.store %value, %to : i32, !llvm.ptr
      omp.terminator
    }
    omp.terminator
  }
  %result = llvm.load %seen : !llvm.ptr -> i32
  llvm.return %result : i32
}

}

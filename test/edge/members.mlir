// A kernel reaches a member through its record or by its own block argument,
// whichever the target lists. Only the mapped members come back.
// RUN: ferry build %{device} %s %S/Inputs/numbers.c -o %t
// RUN: %run %t | FileCheck %s --match-full-lines

!record = !llvm.struct<(i32, i32, i32, struct<(i32, i32)>, i32)>

llvm.func @print_host()

// Adds 100 to a number.
llvm.func @raise_one(%p: !llvm.ptr) {
  %old = llvm.load %p : !llvm.ptr -> i32
  %step = llvm.mlir.constant(100 : i32) : i32
  %new = llvm.add %old, %step : i32
  llvm.store %new, %p : i32, !llvm.ptr
  llvm.return
}

llvm.func @steps(%p: !llvm.ptr) {
  %at1 = llvm.getelementptr %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, !record
  %at4 = llvm.getelementptr %p[0, 3, 1] : (!llvm.ptr) -> !llvm.ptr, !record
  %m1 = omp.map.info var_ptr(%at1 : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  %m4 = omp.map.info var_ptr(%at4 : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  %part = omp.map.info var_ptr(%p : !llvm.ptr, !record) map_clauses(tofrom) capture(ByRef)
      members(%m4, %m1 : [3, 1], [1] : !llvm.ptr, !llvm.ptr) -> !llvm.ptr {partial_map = true}

  omp.target map_entries(%part -> %r : !llvm.ptr) {
    %n1 = llvm.getelementptr %r[1] : (!llvm.ptr) -> !llvm.ptr, i32
    llvm.call @raise_one(%n1) : (!llvm.ptr) -> ()
    %n2 = llvm.getelementptr %r[2] : (!llvm.ptr) -> !llvm.ptr, i32
    llvm.call @raise_one(%n2) : (!llvm.ptr) -> ()
    %n4 = llvm.getelementptr %r[4] : (!llvm.ptr) -> !llvm.ptr, i32
    llvm.call @raise_one(%n4) : (!llvm.ptr) -> ()
    omp.terminator
  }
  // CHECK: host 0 101 2 3 104 5 6 7 8 9
  llvm.call @print_host() : () -> ()

  omp.target map_entries(%m4 -> %y, %part -> %r, %m1 -> %x : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    llvm.call @raise_one(%x) : (!llvm.ptr) -> ()
    llvm.call @raise_one(%y) : (!llvm.ptr) -> ()
    omp.terminator
  }
  // CHECK: host 0 101 2 3 104 5 6 7 8 9
  llvm.call @print_host() : () -> ()

  // Both ways lead to the same storage.
  omp.target map_entries(%part -> %r, %m4 -> %y : !llvm.ptr, !llvm.ptr) {
    %n4 = llvm.getelementptr %r[4] : (!llvm.ptr) -> !llvm.ptr, i32
    llvm.call @raise_one(%n4) : (!llvm.ptr) -> ()
    llvm.call @raise_one(%y) : (!llvm.ptr) -> ()
    omp.terminator
  }
  // CHECK: host 0 1 2 3 204 5 6 7 8 9
  llvm.call @print_host() : () -> ()

  %single = omp.map.info var_ptr(%p : !llvm.ptr, !record) map_clauses(tofrom) capture(ByRef)
      members(%m4 : [3, 1] : !llvm.ptr) -> !llvm.ptr {partial_map = true}
  omp.target map_entries(%single -> %r, %m4 -> %y : !llvm.ptr, !llvm.ptr) {
    %n4 = llvm.getelementptr %r[4] : (!llvm.ptr) -> !llvm.ptr, i32
    llvm.call @raise_one(%n4) : (!llvm.ptr) -> ()
    llvm.call @raise_one(%y) : (!llvm.ptr) -> ()
    omp.terminator
  }
  // CHECK: host 0 1 2 3 204 5 6 7 8 9
  llvm.call @print_host() : () -> ()

  %whole = omp.map.info var_ptr(%p : !llvm.ptr, !record) map_clauses(to) capture(ByRef)
      members(%m1, %m4 : [1], [3, 1] : !llvm.ptr, !llvm.ptr) -> !llvm.ptr
  omp.target map_entries(%whole -> %r, %m1 -> %x : !llvm.ptr, !llvm.ptr) {
    llvm.call @raise_one(%r) : (!llvm.ptr) -> ()
    llvm.call @raise_one(%x) : (!llvm.ptr) -> ()
    omp.terminator
  }
  // CHECK: host 0 101 2 3 4 5 6 7 8 9
  llvm.call @print_host() : () -> ()
  llvm.return
}

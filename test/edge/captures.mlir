// Every capture kind, and a pointer of another address space, on the device and
// in the fallback.
// RUN: ferry build %{device} %s %S/Inputs/numbers.c -o %t
// RUN: %run %t | FileCheck %s --match-full-lines
// RUN: env OMP_TARGET_OFFLOAD=DISABLED %t | FileCheck %s --match-full-lines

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
  %third = llvm.getelementptr %p[3] : (!llvm.ptr) -> !llvm.ptr, i32
  %out = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr

  // An object is mapped like any other, also one of a variable-length type.
  %this = omp.map.info var_ptr(%third : !llvm.ptr, i32) map_clauses(tofrom) capture(This) -> !llvm.ptr
  omp.target map_entries(%this -> %x : !llvm.ptr) {
    llvm.call @raise_one(%x) : (!llvm.ptr) -> ()
    omp.terminator
  }
  // CHECK: host 0 1 2 103 4 5 6 7 8 9
  llvm.call @print_host() : () -> ()
  %array = omp.map.info var_ptr(%third : !llvm.ptr, i32) map_clauses(tofrom) capture(VLAType) -> !llvm.ptr
  omp.target map_entries(%array -> %x : !llvm.ptr) {
    llvm.call @raise_one(%x) : (!llvm.ptr) -> ()
    omp.terminator
  }
  // CHECK: host 0 1 2 103 4 5 6 7 8 9
  llvm.call @print_host() : () -> ()

  // The length of such a type moves no data, and is a value.
  %length = omp.map.info var_ptr(%third : !llvm.ptr, i32) map_clauses(implicit) capture(VLAType) -> !llvm.ptr
  omp.target map_entries(%length -> %x, %out -> %y : !llvm.ptr, !llvm.ptr) {
    llvm.call @raise_one(%x) : (!llvm.ptr) -> ()
    %value = llvm.load %x : !llvm.ptr -> i32
    llvm.store %value, %y : i32, !llvm.ptr
    omp.terminator
  }
  // CHECK: host 103 1 2 3 4 5 6 7 8 9
  llvm.call @print_host() : () -> ()

  // No map type brings a copy back.
  %copy = omp.map.info var_ptr(%third : !llvm.ptr, i32) map_clauses(tofrom) capture(ByCopy) -> !llvm.ptr
  omp.target map_entries(%copy -> %x, %out -> %y : !llvm.ptr, !llvm.ptr) {
    llvm.call @raise_one(%x) : (!llvm.ptr) -> ()
    %value = llvm.load %x : !llvm.ptr -> i32
    llvm.store %value, %y : i32, !llvm.ptr
    omp.terminator
  }
  // CHECK: host 103 1 2 3 4 5 6 7 8 9
  llvm.call @print_host() : () -> ()

  %far = llvm.addrspacecast %third : !llvm.ptr to !llvm.ptr<1>
  %other = omp.map.info var_ptr(%far : !llvm.ptr<1>, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr<1>
  omp.target map_entries(%other -> %x : !llvm.ptr<1>) {
    %near = llvm.addrspacecast %x : !llvm.ptr<1> to !llvm.ptr
    llvm.call @raise_one(%near) : (!llvm.ptr) -> ()
    omp.terminator
  }
  // CHECK: host 0 1 2 103 4 5 6 7 8 9
  llvm.call @print_host() : () -> ()
  llvm.return
}

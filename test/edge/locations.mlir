// A target with any kind of location, also one that it shares with another, gets
// a kernel of its own. Each here raises another number.
// RUN: ferry build %{device} %s %S/Inputs/numbers.c -o %t
// RUN: %run %t | FileCheck %s --match-full-lines
// RUN: env OMP_TARGET_OFFLOAD=DISABLED %t | FileCheck %s --match-full-lines

// The driver numbers kernels. Without it, their names come from the locations.
// RUN: sed '1i module attributes {omp.target_triples = ["x86_64-pc-linux-gnu"]} {' %s > %t.mlir
// RUN: echo '}' >> %t.mlir
// RUN: ferry mlir-translate --mlir-to-llvmir %t.mlir | grep '^@.*region_id = ' | count 10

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
  %all = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.array<10 x i32>) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%all -> %x : !llvm.ptr) {
    %one = llvm.getelementptr %x[0] : (!llvm.ptr) -> !llvm.ptr, i32
    llvm.call @raise_one(%one) : (!llvm.ptr) -> ()
    omp.terminator
  } loc(unknown)
  omp.target map_entries(%all -> %x : !llvm.ptr) {
    %one = llvm.getelementptr %x[1] : (!llvm.ptr) -> !llvm.ptr, i32
    llvm.call @raise_one(%one) : (!llvm.ptr) -> ()
    omp.terminator
  } loc(fused["a.f90":3:1, "b.f90":9:1])
  omp.target map_entries(%all -> %x : !llvm.ptr) {
    %one = llvm.getelementptr %x[2] : (!llvm.ptr) -> !llvm.ptr, i32
    llvm.call @raise_one(%one) : (!llvm.ptr) -> ()
    omp.terminator
  } loc("absent.f90":3:1)
  omp.target map_entries(%all -> %x : !llvm.ptr) {
    %one = llvm.getelementptr %x[3] : (!llvm.ptr) -> !llvm.ptr, i32
    llvm.call @raise_one(%one) : (!llvm.ptr) -> ()
    omp.terminator
  } loc("absent.f90":3:40)
  omp.target map_entries(%all -> %x : !llvm.ptr) {
    %one = llvm.getelementptr %x[4] : (!llvm.ptr) -> !llvm.ptr, i32
    llvm.call @raise_one(%one) : (!llvm.ptr) -> ()
    omp.terminator
  } loc("a name")
  omp.target map_entries(%all -> %x : !llvm.ptr) {
    %one = llvm.getelementptr %x[5] : (!llvm.ptr) -> !llvm.ptr, i32
    llvm.call @raise_one(%one) : (!llvm.ptr) -> ()
    omp.terminator
  } loc("a name"("a.f90":3:1))
  omp.target map_entries(%all -> %x : !llvm.ptr) {
    %one = llvm.getelementptr %x[6] : (!llvm.ptr) -> !llvm.ptr, i32
    llvm.call @raise_one(%one) : (!llvm.ptr) -> ()
    omp.terminator
  } loc(callsite("a.f90":3:1 at "b.f90":9:1))
  omp.target map_entries(%all -> %x : !llvm.ptr) {
    %one = llvm.getelementptr %x[7] : (!llvm.ptr) -> !llvm.ptr, i32
    llvm.call @raise_one(%one) : (!llvm.ptr) -> ()
    omp.terminator
  } loc("a.f90":3:1 to 8:2)
  omp.target map_entries(%all -> %x : !llvm.ptr) {
    %one = llvm.getelementptr %x[8] : (!llvm.ptr) -> !llvm.ptr, i32
    llvm.call @raise_one(%one) : (!llvm.ptr) -> ()
    omp.terminator
  } loc(fused<"tag">[unknown])
  omp.target map_entries(%all -> %x : !llvm.ptr) {
    %one = llvm.getelementptr %x[9] : (!llvm.ptr) -> !llvm.ptr, i32
    llvm.call @raise_one(%one) : (!llvm.ptr) -> ()
    omp.terminator
  } loc(".":4294967295:0)
  // CHECK: host 100 101 102 103 104 105 106 107 108 109
  llvm.call @print_host() : () -> ()
  llvm.return
}

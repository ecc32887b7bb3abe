// Counts and device numbers of any width, and a target within a target.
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

llvm.func @omp_get_team_num() -> i32

llvm.func @steps(%p: !llvm.ptr) {
  %m = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  %two = llvm.mlir.constant(2 : i64) : i64
  %wide = llvm.freeze %two : i64
  %zero = llvm.mlir.constant(0 : i8) : i8
  %narrow = llvm.freeze %zero : i8
  %int = llvm.sext %narrow : i8 to i32

  omp.target device(%narrow : i8) map_entries(%m -> %x : !llvm.ptr) {
    llvm.call @raise_one(%x) : (!llvm.ptr) -> ()
    omp.terminator
  }
  omp.target device(%int : i32) map_entries(%m -> %x : !llvm.ptr) {
    llvm.call @raise_one(%x) : (!llvm.ptr) -> ()
    omp.terminator
  }
  // CHECK: host 200 1 2 3 4 5 6 7 8 9
  llvm.call @print_host() : () -> ()

  // Each team raises the number at its own position.
  %all = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.array<10 x i32>) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target host_eval(%wide -> %teams, %wide -> %threads : i64, i64)
      map_entries(%all -> %x : !llvm.ptr) {
    omp.teams num_teams(to %teams : i64) thread_limit(%threads : i64) {
      %team = llvm.call @omp_get_team_num() : () -> i32
      %own = llvm.getelementptr %x[%team] : (!llvm.ptr, i32) -> !llvm.ptr, i32
      llvm.call @raise_one(%own) : (!llvm.ptr) -> ()
      omp.terminator
    }
    omp.terminator
  }
  // CHECK: host 100 101 2 3 4 5 6 7 8 9
  llvm.call @print_host() : () -> ()

  omp.target map_entries(%m -> %x : !llvm.ptr) {
    %inner = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
    omp.target map_entries(%inner -> %y : !llvm.ptr) {
      llvm.call @raise_one(%y) : (!llvm.ptr) -> ()
      omp.terminator
    }
    llvm.call @raise_one(%x) : (!llvm.ptr) -> ()
    omp.terminator
  }
  // CHECK: host 200 1 2 3 4 5 6 7 8 9
  llvm.call @print_host() : () -> ()
  llvm.return
}

// A module with no offload op translates exactly as it does without Ferry, with
// its declare-target globals and its host teams.
// RUN: %stock-bin/mlir-translate --mlir-to-llvmir %s -o %t.stock
// RUN: ferry mlir-translate --mlir-to-llvmir %s -o %t.ferry
// RUN: diff %t.stock %t.ferry

module attributes {omp.is_target_device = false, omp.target_triples = ["x86_64-pc-linux-gnu"]} {
  llvm.mlir.global private constant @known(";unknown;unknown;0;0;;\00")
  llvm.mlir.global external @table(0 : i32) {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (link)>} : i32
  llvm.func @work(%n: i32) {
    omp.teams num_teams(to %n : i32) {
      omp.parallel {
        omp.barrier
        omp.terminator
      }
      omp.terminator
    }
    llvm.return
  }
}

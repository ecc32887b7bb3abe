// A device module is never derived from a host that could disagree with it.
// RUN: ferry mlir-opt %s --split-input-file --verify-diagnostics --ferry-derive-device=triple=amdgcn-amd-amdhsa -o /dev/null

// expected-error @below {{run ferry-prepare-host first}}
module attributes {omp.target_triples = ["amdgcn-amd-amdhsa"]} {}

// -----

// expected-error @below {{'amdgcn-amd-amdhsa' is not in the host's omp.target_triples}}
module attributes {ferry.unit_id = 1, llvm.data_layout = "e", llvm.target_triple = "x86_64"} {}

// -----

module attributes {ferry.unit_id = 1, llvm.data_layout = "e", llvm.target_triple = "x86_64", omp.target_triples = ["amdgcn-amd-amdhsa"]} {
  llvm.func @launch(%n: i32) {
    // expected-error @below {{the host would not pass this kernel its host_eval values}}
    omp.target host_eval(%n -> %count : i32) { omp.terminator }
    llvm.return
  }
}

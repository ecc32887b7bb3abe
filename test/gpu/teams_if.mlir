// RUN: ferry mlir-translate --mlir-to-llvmir --verify-diagnostics %s -o %t.ll

module attributes {llvm.target_triple = "nvptx64-nvidia-cuda", omp.is_gpu = true, omp.is_target_device = true} {
  llvm.func @f() {
    omp.target {
      %no = llvm.mlir.constant(false) : i1
      // expected-warning@below {{a GPU's teams exist before this 'if' is evaluated}}
      omp.teams if(%no) {
        omp.terminator
      }
      omp.terminator
    }
    llvm.return
  }
}

// Valid, but a target region cannot launch another.
llvm.func @nested() {
  omp.target {
    omp.target {
      omp.terminator
    }
    omp.terminator
  }
  llvm.return
}

// RUN: ferry mlir-opt %s --ferry-prepare-host -o %t.mlir
// RUN: FileCheck %s < %t.mlir

// Preparing again changes nothing, and neither does the folder or file name.
// RUN: ferry mlir-opt %t.mlir --ferry-prepare-host | diff %t.mlir -
// RUN: cd %t.modules && cp %s other.mlir && ferry mlir-opt other.mlir --ferry-prepare-host | diff %t.mlir -

// Other content gets another number.
// RUN: sed 's/(4 : i32)/(5 : i32)/' %s | ferry mlir-opt --ferry-prepare-host | grep -o 'unit_id = [0-9]*' > %t.other
// RUN: not grep -f %t.other %t.mlir

// RUN: ferry mlir-opt %s --ferry-prepare-host='host=hexagon targets=nvptx64-nvidia-cuda,amdgcn-amd-amdhsa' | FileCheck %s --check-prefix=CHOSEN
// CHOSEN: llvm.data_layout = "e-m:e-p:32:32{{.*}}llvm.target_triple = "hexagon"{{.*}}omp.target_triples = ["nvptx64-nvidia-cuda", "amdgcn-amd-amdhsa"]

// CHECK: ferry.unit_id = {{[0-9]+}} : i64, llvm.data_layout = "e-{{.*}}", llvm.target_triple = [[HOST:"[^"]*"]], omp.is_target_device = false, omp.target_triples = {{\[}}[[HOST]]]

// CHECK: llvm.func internal @defined()
llvm.func @defined() attributes {sym_visibility = "private"} { llvm.return }
// CHECK: llvm.func @declared()
llvm.func @declared() attributes {sym_visibility = "private"}

// CHECK: llvm.func @launch(
llvm.func @launch(%n: i32) {
  %four = llvm.mlir.constant(4 : i32) : i32
  // CHECK: } {ferry.kernel_type = "generic"}
  omp.target kernel_type(generic) host_eval(%four -> %count : i32) {
    omp.teams thread_limit(%count : i32) { omp.terminator }
    omp.terminator
  }
  // CHECK: } {ferry.kernel_type = "generic", ferry.pass_host_eval}
  omp.target kernel_type(generic) host_eval(%n -> %count : i32) {
    omp.teams thread_limit(%count : i32) { omp.terminator }
    omp.terminator
  }
  llvm.return
}

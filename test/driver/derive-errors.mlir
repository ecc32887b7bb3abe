// RUN: ferry mlir-opt %s --split-input-file --verify-diagnostics --ferry-prepare-host --ferry-derive-device -o /dev/null

llvm.mlir.global internal @counter(0 : i32) : i32

llvm.func @callee() {
  // expected-error @below {{device code uses the host's variable 'counter'; mark it omp.declare_target}}
  %address = llvm.mlir.addressof @counter : !llvm.ptr
  llvm.return
}

llvm.func @launch() {
  omp.target {
    llvm.call @callee() : () -> ()
    omp.terminator
  }
  llvm.return
}

// -----

llvm.mlir.global internal @counter(0 : i32) : i32

llvm.mlir.global constant @pointer() {omp.declare_target = #omp.declaretarget<device_type = any, capture_clause = to>} : !llvm.ptr {
  // expected-error @below {{device code uses the host's variable 'counter'}}
  %address = llvm.mlir.addressof @counter : !llvm.ptr
  llvm.return %address : !llvm.ptr
}

// -----

llvm.func @callee() attributes {omp.declare_target = #omp.declaretarget<device_type = host, capture_clause = to>}

llvm.func @launch() {
  omp.target {
    // expected-error @below {{device code uses 'callee', which is declare target with device_type(host)}}
    llvm.call @callee() : () -> ()
    omp.terminator
  }
  llvm.return
}

// -----

// expected-error @below {{'func.func' is not lowered to the llvm dialect}}
func.func private @not_lowered()

// -----

// expected-error @below {{this is a device module}}
module attributes {omp.is_target_device = true} {}

// -----

// expected-error @below {{'pdp11' is not a target triple that LLVM knows}}
module attributes {omp.target_triples = ["pdp11"]} {}

// -----

// expected-error @below {{choose the device with 'triple'}}
module attributes {omp.target_triples = ["nvptx64-nvidia-cuda", "amdgcn-amd-amdhsa"]} {}

// -----

// expected-error @below {{a pointer has 4 bytes on 'hexagon' and 8 on 'amdgcn-amd-amdhsa'}}
module attributes {llvm.target_triple = "hexagon", omp.target_triples = ["amdgcn-amd-amdhsa"]} {}

// RUN: ferry mlir-opt %s --ferry-prepare-host=targets=amdgcn-amd-amdhsa,nvptx64-nvidia-cuda -o %t.mlir
// RUN: ferry mlir-opt %t.mlir --ferry-derive-device='triple=amdgcn-amd-amdhsa arch=gfx90a' -o %t.amd.mlir
// RUN: FileCheck %s --check-prefix=AMD --implicit-check-not=avx --implicit-check-not=haswell < %t.amd.mlir
// RUN: ferry mlir-translate --mlir-to-llvmir %t.amd.mlir | llc -o /dev/null
// RUN: ferry mlir-opt %t.mlir --ferry-derive-device='triple=nvptx64-nvidia-cuda arch=sm_90' -o %t.nv.mlir
// RUN: FileCheck %s --check-prefix=NV --implicit-check-not=addrspacecast < %t.nv.mlir
// RUN: ferry mlir-translate --mlir-to-llvmir %t.nv.mlir | llc -mcpu=sm_90 -o /dev/null

// Host and device agree on the kernel's name, though their files now differ.
// RUN: ferry mlir-translate --mlir-to-llvmir %t.mlir -o %t.ll
// RUN: ferry mlir-translate --mlir-to-llvmir %t.amd.mlir >> %t.ll
// RUN: FileCheck --input-file=%t.ll %s --check-prefix=NAME
// NAME: @.[[KERNEL:__omp_offloading_[a-z0-9_]*]].region_id =
// NAME: amdgpu_kernel void @[[KERNEL]](

// AMD: llvm.data_layout = "{{.*}}-A5-G1{{.*}}", llvm.target_triple = "amdgcn-amd-amdhsa"{{.*}}omp.is_gpu = true
// NV: llvm.target_triple = "nvptx64-nvidia-cuda"{{.*}}omp.is_gpu = true

// AMD: @seven(7 : i32) {addr_space = 1 : i32}
llvm.mlir.global internal constant @seven(7 : i32) : i32

llvm.func @not_on_the_device() { llvm.return }

// AMD: @launch({{.*}}target_cpu = "gfx90a"
// NV: @launch({{.*}}target_cpu = "sm_90"
llvm.func @launch(%p: !llvm.ptr) attributes {target_cpu = "haswell", target_features = #llvm.target_features<["+avx"]>} {
  %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr
  omp.target kernel_type(generic) map_entries(%map -> %out : !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i64) : i64
    // AMD: %[[LOCAL:.*]] = llvm.alloca {{.*}} -> !llvm.ptr<5>
    // AMD: %[[VIEW:.*]] = llvm.addrspacecast %[[LOCAL]]
    // AMD: llvm.intr.lifetime.start %[[LOCAL]] : !llvm.ptr<5>
    %local = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
    llvm.intr.lifetime.start %local : !llvm.ptr
    // AMD: llvm.mlir.addressof @seven : !llvm.ptr<1>
    %address = llvm.mlir.addressof @seven : !llvm.ptr
    %seven = llvm.load %address : !llvm.ptr -> i32
    // AMD: llvm.store %{{.*}}, %[[VIEW]]
    llvm.store %seven, %local : i32, !llvm.ptr
    %value = llvm.load %local : !llvm.ptr -> i32
    llvm.store %value, %out : i32, !llvm.ptr
    omp.terminator
  }
  llvm.return
}

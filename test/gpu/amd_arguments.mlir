// AMD's runtime passes eight bytes for each entry, and puts the implicit
// arguments right after them. So the kernel must declare the spare argument of
// the newer rules, and no pointer narrower than eight bytes.
// RUN: ferry mlir-translate --mlir-to-llvmir %s | llc -mcpu=gfx90a | FileCheck %s

// dyn_ptr, two maps and the spare argument.
// CHECK:      .args:
// CHECK:      .offset: 24
// CHECK-NEXT: .size: 8
// CHECK-NEXT: .value_kind: global_buffer
// CHECK-NEXT: .offset: 32
// CHECK-NEXT: .size: 4
// CHECK-NEXT: .value_kind: hidden_block_count_x
// CHECK:      .name: {{.*}}_newer_

// dyn_ptr and one map.
// CHECK:      .args:
// CHECK:      .offset: 8
// CHECK-NEXT: .size: 8
// CHECK-NEXT: .value_kind: global_buffer
// CHECK-NEXT: .offset: 16
// CHECK-NEXT: .size: 4
// CHECK-NEXT: .value_kind: hidden_block_count_x
// CHECK:      .name: {{.*}}_older_

module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.alloca_memory_space" = 5 : ui32>,
                   llvm.data_layout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5-G1",
                   llvm.target_triple = "amdgcn-amd-amdhsa", omp.is_gpu = true, omp.is_target_device = true} {
  llvm.func @newer(%a: !llvm.ptr, %b: !llvm.ptr) {
    %m = omp.map.info var_ptr(%a : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
    %n = omp.map.info var_ptr(%b : !llvm.ptr, i32) map_clauses(to) capture(ByCopy) -> !llvm.ptr
    omp.target kernel_type(generic) map_entries(%m -> %x, %n -> %y : !llvm.ptr, !llvm.ptr) {
      %value = llvm.load %y : !llvm.ptr -> i32
      llvm.store %value, %x : i32, !llvm.ptr
      omp.terminator
    }
    llvm.return
  }
  llvm.func @older(%a: !llvm.ptr<5>) {
    %m = omp.map.info var_ptr(%a : !llvm.ptr<5>, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
    omp.target map_entries(%m -> %x : !llvm.ptr) {
      %zero = llvm.mlir.constant(0 : i32) : i32
      llvm.store %zero, %x : i32, !llvm.ptr
      omp.terminator
    }
    llvm.return
  }
}

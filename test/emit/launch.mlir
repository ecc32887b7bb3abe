// The launch, the fallback and the offload entry.
// RUN: ferry mlir-translate --mlir-to-llvmir %s | FileCheck %s

// CHECK: @.[[KERNEL:__omp_offloading_[0-9a-f]+_[0-9a-f]+_scale_l7]].region_id = weak constant i8 0
// CHECK: c";k.f90;scale;7;3;;\00"
// CHECK: @.offload_sizes = private unnamed_addr constant [2 x i64] [i64 40, i64 4]
// CHECK: @.offload_maptypes = private unnamed_addr constant [2 x i64] [i64 35, i64 800]
// CHECK: c";a;k.f90;7;20;;\00"
// CHECK: @.offloading.entry.[[KERNEL]] = weak constant {{.*}} { i64 0, i16 1, i16 1, i32 0, ptr @.[[KERNEL]].region_id, {{.*}} section "llvm_offload_entries"
// CHECK: @.offloading.entry..requires = {{.*}} i32 16, ptr null, {{.*}} i64 0, i64 12, ptr null }

// CHECK-LABEL: define void @scale(ptr %0, ptr %1, i16 %2, i32 %3)
// CHECK: %[[DEVICE:.*]] = sext i16 %2 to i64
// CHECK: store ptr null, ptr %.casted
// CHECK: store i32 3, ptr
// CHECK: %[[STATUS:.*]] = call i32 @__tgt_target_kernel(ptr @{{.*}}, i64 %[[DEVICE]], i32 %3, i32 0, ptr @.[[KERNEL]].region_id, ptr %kernel_args)
// CHECK: icmp ne i32 %[[STATUS]], 0
// CHECK: call void @[[KERNEL]](i32 %3, ptr %0, ptr %1)
// CHECK: define internal void @[[KERNEL]](i32 %0, ptr %1, ptr %2)
// CHECK: !{i32 0, i32 {{.*}}, i32 {{.*}}, !"scale", i32 7, i32 0, i32 0}

module attributes {omp.target_triples = ["x86_64-pc-linux-gnu"],
                   omp.requires = #omp<clause_requires unified_address|unified_shared_memory>} {
  llvm.func @scale(%a: !llvm.ptr, %s: !llvm.ptr, %device: i16, %teams: i32) {
    %ma = omp.map.info var_ptr(%a : !llvm.ptr, !llvm.array<10 x f32>) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "a"} loc("k.f90":7:20)
    %ms = omp.map.info var_ptr(%s : !llvm.ptr, f32) map_clauses(implicit) capture(ByCopy) -> !llvm.ptr
    omp.target device(%device : i16) host_eval(%teams -> %n : i32) map_entries(%ma -> %x, %ms -> %y : !llvm.ptr, !llvm.ptr) {
      omp.teams num_teams(to %n : i32) {
        omp.terminator
      }
      omp.terminator
    } loc("k.f90":7:3)
    llvm.return
  }
}

// Private and firstprivate variables on omp.target: on the device, in the
// fallback, and deferred behind a task that waits until the host has moved on.
// RUN: ferry build %{device} -DON_GPU=%{on-gpu} %s %S/Inputs/private.c -o %t
// RUN: %run %t | FileCheck %s
// RUN: env OMP_TARGET_OFFLOAD=DISABLED %t | FileCheck %s

//      CHECK: resident: saw 2, original 2
// CHECK-NEXT: unmapped: saw 7, original 7
// CHECK-NEXT: deferred: saw 1 + 20 + 300 + 4000, original cleared
// CHECK-NEXT: allocated: saw 5, aligned 1

!box = !llvm.struct<(ptr, i64)>
!wide = !llvm.array<40 x i32>

llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)

omp.private {type = firstprivate} @first_i32 : i32 copy {
^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
  %v = llvm.load %from : !llvm.ptr -> i32
  llvm.store %v, %to : i32, !llvm.ptr
  omp.yield(%to : !llvm.ptr)
}

omp.private {type = firstprivate} @first_wide : !wide copy {
^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
  %v = llvm.load %from : !llvm.ptr -> !wide
  llvm.store %v, %to : !wide, !llvm.ptr
  omp.yield(%to : !llvm.ptr)
}

omp.private {type = firstprivate} @first_box : !box init {
^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
  %four = llvm.mlir.constant(4 : i64) : i64
  %data = llvm.call @malloc(%four) : (i64) -> !llvm.ptr
  llvm.br ^store
^store:
  llvm.store %data, %to : !llvm.ptr, !llvm.ptr
  omp.yield(%to : !llvm.ptr)
} copy {
^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
  %source = llvm.load %from : !llvm.ptr -> !llvm.ptr
  %data = llvm.load %to : !llvm.ptr -> !llvm.ptr
  %v = llvm.load %source : !llvm.ptr -> i32
  llvm.store %v, %data : i32, !llvm.ptr
  omp.yield(%to : !llvm.ptr)
} dealloc {
^bb0(%own: !llvm.ptr):
  %data = llvm.load %own : !llvm.ptr -> !llvm.ptr
  llvm.call @free(%data) : (!llvm.ptr) -> ()
  omp.yield
}

llvm.func @with_map(%x: !llvm.ptr, %seen: !llvm.ptr) {
  %mold = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  %out = omp.map.info var_ptr(%seen : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%out -> %result, %mold -> %unused : !llvm.ptr, !llvm.ptr) private(@first_i32 %x -> %own [map_idx=1] : !llvm.ptr) {
    %v = llvm.load %own : !llvm.ptr -> i32
    llvm.store %v, %result : i32, !llvm.ptr
    %zero = llvm.mlir.constant(0 : i32) : i32
    llvm.store %zero, %own : i32, !llvm.ptr
    omp.terminator
  }
  llvm.return
}

llvm.func @without_map(%x: !llvm.ptr, %seen: !llvm.ptr) {
  %out = omp.map.info var_ptr(%seen : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%out -> %result : !llvm.ptr) private(@first_i32 %x -> %own : !llvm.ptr) {
    %v = llvm.load %own : !llvm.ptr -> i32
    llvm.store %v, %result : i32, !llvm.ptr
    %zero = llvm.mlir.constant(0 : i32) : i32
    llvm.store %zero, %own : i32, !llvm.ptr
    omp.terminator
  }
  llvm.return
}

llvm.func @deferred(%gate: !llvm.ptr, %x: !llvm.ptr, %wide: !llvm.ptr, %box: !llvm.ptr, %big: !llvm.ptr, %seen: !llvm.ptr) {
  %out = omp.map.info var_ptr(%seen : !llvm.ptr, !llvm.array<4 x i32>) map_clauses(from) capture(ByRef) -> !llvm.ptr
  %mx = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  %mwide = omp.map.info var_ptr(%wide : !llvm.ptr, !wide) map_clauses(to) capture(ByRef) -> !llvm.ptr
  %slot = llvm.getelementptr %box[0, 0] : (!llvm.ptr) -> !llvm.ptr, !box
  %data = omp.map.info var_ptr(%box : !llvm.ptr, i32) map_clauses(to) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr) -> !llvm.ptr
  %mbox = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) members(%data : [0] : !llvm.ptr) -> !llvm.ptr
  %mbig = omp.map.info var_ptr(%big : !llvm.ptr, i128) map_clauses(implicit) capture(ByCopy) -> !llvm.ptr
  omp.target depend(taskdependin -> %gate : !llvm.ptr) nowait
      map_entries(%out -> %result, %mx -> %a, %mwide -> %b, %mbox -> %c, %mbig -> %own_big, %data -> %d : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr)
      private(@first_i32 %x -> %own_x [map_idx=1], @first_wide %wide -> %own_wide [map_idx=2], @first_box %box -> %own_box [map_idx=3] : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    %v0 = llvm.load %own_x : !llvm.ptr -> i32
    llvm.store %v0, %result : i32, !llvm.ptr
    %last = llvm.getelementptr %own_wide[39] : (!llvm.ptr) -> !llvm.ptr, i32
    %v1 = llvm.load %last : !llvm.ptr -> i32
    %r1 = llvm.getelementptr %result[1] : (!llvm.ptr) -> !llvm.ptr, i32
    llvm.store %v1, %r1 : i32, !llvm.ptr
    %own_data = llvm.load %own_box : !llvm.ptr -> !llvm.ptr
    %v2 = llvm.load %own_data : !llvm.ptr -> i32
    %r2 = llvm.getelementptr %result[2] : (!llvm.ptr) -> !llvm.ptr, i32
    llvm.store %v2, %r2 : i32, !llvm.ptr
    %v3 = llvm.load %own_big : !llvm.ptr -> i32
    %r3 = llvm.getelementptr %result[3] : (!llvm.ptr) -> !llvm.ptr, i32
    llvm.store %v3, %r3 : i32, !llvm.ptr
    omp.terminator
  }
  llvm.return
}

llvm.func @allocated(%allocator: i64, %x: !llvm.ptr, %seen: !llvm.ptr, %where: !llvm.ptr) {
  %out = omp.map.info var_ptr(%seen : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr
  %at = omp.map.info var_ptr(%where : !llvm.ptr, !llvm.ptr) map_clauses(from) capture(ByRef) -> !llvm.ptr
  omp.target allocate(%allocator : i64 -> %x : !llvm.ptr) map_entries(%out -> %result, %at -> %address : !llvm.ptr, !llvm.ptr) private(@first_i32 %x -> %own : !llvm.ptr) {
    %v = llvm.load %own : !llvm.ptr -> i32
    llvm.store %v, %result : i32, !llvm.ptr
    llvm.store %own, %address : !llvm.ptr, !llvm.ptr
    omp.terminator
  }
  llvm.return
}

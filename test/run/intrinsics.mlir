// Intrinsics in a kernel give the same values on the device and in the fallback.
// The input is 1 to 8. Each row of the output starts as eight zeros.
// RUN: ferry build %{device} %s %S/Inputs/intrinsics.c -o %t
// RUN: %run %t | FileCheck %s --match-full-lines -DWHERE=device
// RUN: %run %t fallback | FileCheck %s --match-full-lines -DWHERE=host
// RUN: ferry build -O2 -g %s %S/Inputs/intrinsics.c -o %t
// RUN: %run %t | FileCheck %s --match-full-lines -DWHERE=device
// RUN: %run %t fallback | FileCheck %s --match-full-lines -DWHERE=host
// RUN: ferry build -c -O2 --offload-arch=sm_90,gfx90a %s -o %t.o

!row = !llvm.array<8 x i32>

llvm.func @omp_is_initial_device() -> i32

llvm.func @intrinsics(%input: !llvm.ptr, %output: !llvm.ptr, %offload: i32) {
  %no = llvm.mlir.constant(0 : i32) : i32
  %go = llvm.icmp "ne" %offload, %no : i32
  %in_map = omp.map.info var_ptr(%input : !llvm.ptr, !row) map_clauses(to) capture(ByRef) -> !llvm.ptr
  %out_map = omp.map.info var_ptr(%output : !llvm.ptr, !llvm.array<13 x !row>) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target kernel_type(generic) if(%go) map_entries(%in_map -> %in, %out_map -> %out : !llvm.ptr, !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i64) : i64
    %three_items = llvm.mlir.constant(12 : i64) : i64
    %whole_row = llvm.mlir.constant(32 : i64) : i64
    %values = llvm.load %in {alignment = 4 : i64} : !llvm.ptr -> vector<8xi32>
    %others = llvm.mlir.constant(dense<-1> : vector<8xi32>) : vector<8xi32>
    %mask = llvm.mlir.constant(dense<[true, false, true, true, false, false, true, false]> : vector<8xi1>) : vector<8xi1>
    %backwards = llvm.mlir.constant(dense<[7, 6, 5, 4, 3, 2, 1, 0]> : vector<8xi64>) : vector<8xi64>

    // CHECK: ran on the [[WHERE]]
    %initial = llvm.call @omp_is_initial_device() : () -> i32
    llvm.store %initial, %out : i32, !llvm.ptr

    // CHECK-NEXT: 16843009 16843009 16843009 0 0 0 0 0
    %set = llvm.getelementptr %out[1] : (!llvm.ptr) -> !llvm.ptr, !row
    %byte = llvm.mlir.constant(1 : i8) : i8
    "llvm.intr.memset"(%set, %byte, %three_items) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()

    // CHECK-NEXT: 1 2 3 0 0 0 0 0
    %copied = llvm.getelementptr %out[2] : (!llvm.ptr) -> !llvm.ptr, !row
    "llvm.intr.memcpy"(%copied, %in, %three_items) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()

    // CHECK-NEXT: 1 1 2 3 5 6 7 8
    %moved = llvm.getelementptr %out[3] : (!llvm.ptr) -> !llvm.ptr, !row
    %moved_on = llvm.getelementptr %moved[1] : (!llvm.ptr) -> !llvm.ptr, i32
    "llvm.intr.memcpy"(%moved, %in, %whole_row) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
    "llvm.intr.memmove"(%moved_on, %moved, %three_items) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()

    // Through a local variable, with all the markers.
    // CHECK-NEXT: 1 2 3 4 5 6 7 8
    %marked = llvm.getelementptr %out[4] : (!llvm.ptr) -> !llvm.ptr, !row
    %local = llvm.alloca %one x !row : (i64) -> !llvm.ptr
    llvm.intr.lifetime.start %local : !llvm.ptr
    "llvm.intr.memcpy"(%local, %in, %whole_row) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
    %frozen = llvm.intr.invariant.start 32, %local : !llvm.ptr
    %first = llvm.load %local : !llvm.ptr -> i32
    %zero = llvm.mlir.constant(0 : i32) : i32
    %positive = llvm.icmp "sgt" %first, %zero : i32
    llvm.intr.assume %positive : i1
    "llvm.intr.memcpy"(%marked, %local, %whole_row) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
    llvm.intr.invariant.end %frozen, 32, %local : !llvm.ptr
    llvm.intr.lifetime.end %local : !llvm.ptr

    // add, mul, and, or, xor, smax, smin, umax
    // CHECK-NEXT: 36 40320 0 15 8 8 1 8
    %add = "llvm.intr.vector.reduce.add"(%values) : (vector<8xi32>) -> i32
    %mul = "llvm.intr.vector.reduce.mul"(%values) : (vector<8xi32>) -> i32
    %and = "llvm.intr.vector.reduce.and"(%values) : (vector<8xi32>) -> i32
    %or = "llvm.intr.vector.reduce.or"(%values) : (vector<8xi32>) -> i32
    %xor = "llvm.intr.vector.reduce.xor"(%values) : (vector<8xi32>) -> i32
    %smax = "llvm.intr.vector.reduce.smax"(%values) : (vector<8xi32>) -> i32
    %smin = "llvm.intr.vector.reduce.smin"(%values) : (vector<8xi32>) -> i32
    %umax = "llvm.intr.vector.reduce.umax"(%values) : (vector<8xi32>) -> i32
    %integers = vector.from_elements %add, %mul, %and, %or, %xor, %smax, %smin, %umax : vector<8xi32>
    %reduced = llvm.getelementptr %out[5] : (!llvm.ptr) -> !llvm.ptr, !row
    llvm.store %integers, %reduced {alignment = 4 : i64} : vector<8xi32>, !llvm.ptr

    // fadd and fmul from 2, fmax, fmin
    // CHECK-NEXT: 38 80640 8 1 0 0 0 0
    %reals = llvm.sitofp %values : vector<8xi32> to vector<8xf32>
    %two = llvm.mlir.constant(2.0 : f32) : f32
    %fadd = "llvm.intr.vector.reduce.fadd"(%two, %reals) : (f32, vector<8xf32>) -> f32
    %fmul = "llvm.intr.vector.reduce.fmul"(%two, %reals) : (f32, vector<8xf32>) -> f32
    %fmax = llvm.intr.vector.reduce.fmax(%reals) : (vector<8xf32>) -> f32
    %fmin = llvm.intr.vector.reduce.fmin(%reals) : (vector<8xf32>) -> f32
    %floats = vector.from_elements %fadd, %fmul, %fmax, %fmin : vector<4xf32>
    %rounded = llvm.fptosi %floats : vector<4xf32> to vector<4xi32>
    %reduced_reals = llvm.getelementptr %out[6] : (!llvm.ptr) -> !llvm.ptr, !row
    llvm.store %rounded, %reduced_reals {alignment = 4 : i64} : vector<4xi32>, !llvm.ptr

    // CHECK-NEXT: 1 -1 3 4 -1 -1 7 -1
    %loaded = llvm.intr.masked.load %in, %mask, %others {alignment = 4 : i32} : (!llvm.ptr, vector<8xi1>, vector<8xi32>) -> vector<8xi32>
    %load_row = llvm.getelementptr %out[7] : (!llvm.ptr) -> !llvm.ptr, !row
    llvm.store %loaded, %load_row {alignment = 4 : i64} : vector<8xi32>, !llvm.ptr

    // CHECK-NEXT: 1 0 3 4 0 0 7 0
    %store_row = llvm.getelementptr %out[8] : (!llvm.ptr) -> !llvm.ptr, !row
    llvm.intr.masked.store %values, %store_row, %mask {alignment = 4 : i32} : vector<8xi32>, vector<8xi1> into !llvm.ptr

    // CHECK-NEXT: 8 -1 6 5 -1 -1 2 -1
    %sources = llvm.getelementptr %in[%backwards] : (!llvm.ptr, vector<8xi64>) -> vector<8x!llvm.ptr>, i32
    %gathered = llvm.intr.masked.gather %sources, %mask, %others {alignment = 4 : i32} : (vector<8x!llvm.ptr>, vector<8xi1>, vector<8xi32>) -> vector<8xi32>
    %gather_row = llvm.getelementptr %out[9] : (!llvm.ptr) -> !llvm.ptr, !row
    llvm.store %gathered, %gather_row {alignment = 4 : i64} : vector<8xi32>, !llvm.ptr

    // CHECK-NEXT: 0 7 0 0 4 3 0 1
    %scatter_row = llvm.getelementptr %out[10] : (!llvm.ptr) -> !llvm.ptr, !row
    %places = llvm.getelementptr %scatter_row[%backwards] : (!llvm.ptr, vector<8xi64>) -> vector<8x!llvm.ptr>, i32
    llvm.intr.masked.scatter %values, %places, %mask {alignment = 4 : i32} : vector<8xi32>, vector<8xi1> into vector<8x!llvm.ptr>

    // CHECK-NEXT: 1 -1 2 3 -1 -1 4 -1
    %expanded = "llvm.intr.masked.expandload"(%in, %mask, %others) : (!llvm.ptr, vector<8xi1>, vector<8xi32>) -> vector<8xi32>
    %expand_row = llvm.getelementptr %out[11] : (!llvm.ptr) -> !llvm.ptr, !row
    llvm.store %expanded, %expand_row {alignment = 4 : i64} : vector<8xi32>, !llvm.ptr

    // CHECK-NEXT: 1 3 4 7 0 0 0 0
    %compress_row = llvm.getelementptr %out[12] : (!llvm.ptr) -> !llvm.ptr, !row
    "llvm.intr.masked.compressstore"(%values, %compress_row, %mask) : (vector<8xi32>, !llvm.ptr, vector<8xi1>) -> ()
    omp.terminator
  }
  llvm.return
}

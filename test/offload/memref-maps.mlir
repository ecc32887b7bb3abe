// A hand-written construct maps a memref with one line, whatever its views overlap.
// RUN: %run ferry --check=error run %{device} %s | FileCheck %s --match-full-lines
// RUN: %run ferry --optimize --sanitize run %{device} %s | FileCheck %s --match-full-lines

!tile = memref<2x2xi32, strided<[?, ?], offset: ?>>
!matrix = memref<4x4xi32>

omp.private {type = firstprivate} @first : i32 copy {
^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
  %x = llvm.load %from : !llvm.ptr -> i32
  llvm.store %x, %to : i32, !llvm.ptr
  omp.yield(%to : !llvm.ptr)
}

func.func @add(%a: !tile, %b: !tile, %c: !tile, %extra: !llvm.ptr) {
  %ma = omp.map.info var_ptr(%a : !tile, i32) map_clauses(to) capture(ByRef) -> !tile
  %mb = omp.map.info var_ptr(%b : !tile, i32) map_clauses(to) capture(ByRef) -> !tile
  %mc = omp.map.info var_ptr(%c : !tile, i32) map_clauses(from) capture(ByRef) -> !tile
  %me = omp.map.info var_ptr(%extra : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%ma -> %x, %mb -> %y, %mc -> %z, %me -> %unused : !tile, !tile, !tile, !llvm.ptr)
      private(@first %extra -> %own [map_idx=3] : !llvm.ptr) {
    %more = llvm.load %own : !llvm.ptr -> i32
    linalg.fill ins(%more : i32) outs(%z : !tile)
    linalg.add ins(%x, %z : !tile, !tile) outs(%z : !tile)
    linalg.add ins(%y, %z : !tile, !tile) outs(%z : !tile)
    omp.terminator
  }
  return
}

func.func @print(%m: !matrix) {
  %c0 = arith.constant 0 : index
  %all = vector.load %m[%c0, %c0] : !matrix, vector<4x4xi32>
  vector.print %all : vector<4x4xi32>
  return
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloc() : !matrix
  %start = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [0, 0, 0, 0], [9, 9, 9, 9]]> : vector<4x4xi32>
  vector.store %start, %m[%c0, %c0] : !matrix, vector<4x4xi32>
  %a = memref.subview %m[%c0, %c0] [2, 2] [%c1, %c1] : !matrix to !tile
  %b = memref.subview %m[%c0, %c2] [2, 2] [%c1, %c1] : !matrix to !tile
  %c = memref.subview %m[%c2, %c1] [2, 2] [%c1, %c2] : !matrix to !tile
  %hundred = arith.constant 100 : i32
  %one = arith.constant 1 : i32
  %extra = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %hundred, %extra : i32, !llvm.ptr
  call @add(%a, %b, %c, %extra) : (!tile, !tile, !tile, !llvm.ptr) -> ()
  call @print(%m) : (!matrix) -> ()
  // CHECK: ( ( 1, 2, 3, 4 ), ( 5, 6, 7, 8 ), ( 0, 104, 0, 106 ), ( 9, 112, 9, 114 ) )
  call @add(%c, %c, %b, %extra) : (!tile, !tile, !tile, !llvm.ptr) -> ()
  call @add(%b, %c, %a, %extra) : (!tile, !tile, !tile, !llvm.ptr) -> ()
  call @print(%m) : (!matrix) -> ()
  // CHECK-NEXT: ( ( 512, 518, 308, 312 ), ( 536, 542, 324, 328 ), ( 0, 104, 0, 106 ), ( 9, 112, 9, 114 ) )

  // An update moves a view's elements.
  %in = omp.map.info var_ptr(%m : !matrix, i32) map_clauses(to) capture(ByRef) -> !matrix
  %back = omp.map.info var_ptr(%c : !tile, i32) map_clauses(from) capture(ByRef) -> !tile
  %out = omp.map.info var_ptr(%m : !matrix, i32) map_clauses(delete) capture(ByRef) -> !matrix
  omp.target_enter_data map_entries(%in : !matrix)
  omp.target map_entries(%in -> %all : !matrix) {
    %seven = arith.constant 7 : i32
    linalg.fill ins(%seven : i32) outs(%all : !matrix)
    omp.terminator
  }
  omp.target_update map_entries(%back : !tile)
  omp.target_exit_data map_entries(%out : !matrix)
  %c3 = arith.constant 3 : index
  %last = memref.load %m[%c3, %c3] : !matrix
  vector.print %last : i32
  // CHECK-NEXT: 7
  %ok = arith.constant 0 : i32
  return %ok : i32
}

// An update moves a view's elements, and none between them.
// RUN: %run ferry run %{device} %s | FileCheck %s --match-full-lines
// RUN: %run ferry --optimize run -O2 %{device} %s | FileCheck %s --match-full-lines

!tile = memref<2x2xi32, strided<[?, ?], offset: ?>>
!matrix = memref<4x4xi32>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i32
  %m = memref.alloc() : !matrix
  linalg.fill ins(%zero : i32) outs(%m : !matrix)
  %view = memref.subview %m[%c2, %c1] [2, 2] [%c1, %c2] : !matrix to !tile

  %in = omp.map.info var_ptr(%m : !matrix, i32) map_clauses(to) capture(ByRef) -> !matrix
  %back = omp.map.info var_ptr(%view : !tile, i32) map_clauses(from) capture(ByRef) -> !tile
  %out = omp.map.info var_ptr(%m : !matrix, i32) map_clauses(delete) capture(ByRef) -> !matrix
  omp.target_enter_data map_entries(%in : !matrix)
  omp.target map_entries(%in -> %all : !matrix) {
    %seven = arith.constant 7 : i32
    linalg.fill ins(%seven : i32) outs(%all : !matrix)
    omp.terminator
  }
  omp.target_update map_entries(%back : !tile)
  omp.target_exit_data map_entries(%out : !matrix)

  %result = vector.load %m[%c0, %c0] : !matrix, vector<4x4xi32>
  vector.print %result : vector<4x4xi32>
  // CHECK: ( ( 0, 0, 0, 0 ), ( 0, 0, 0, 0 ), ( 0, 7, 0, 7 ), ( 0, 7, 0, 7 ) )
  return %zero : i32
}

// What upstream's conversion makes of a parallel loop within a target.
// RUN: ferry mlir-opt --convert-scf-to-openmp %s -o %t.mlir && grep -q memref.alloca_scope %t.mlir
// RUN: %run ferry run %{device} %t.mlir | FileCheck %s
// CHECK: {{^}}161700{{$}}

func.func @main() -> i32 {
  %total = memref.alloca() : memref<index>
  %map = omp.map.info var_ptr(%total : memref<index>, index) map_clauses(from) capture(ByRef) -> memref<index>
  omp.target map_entries(%map -> %out : memref<index>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %n = arith.constant 100 : index
    %zero = arith.constant 0 : i64
    %sum = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%zero) -> i64 {
      %cell = memref.alloca() : memref<index>
      memref.store %c0, %cell[] : memref<index>
      scf.for %j = %c0 to %i step %c1 {
        %old = memref.load %cell[] : memref<index>
        %new = arith.addi %old, %j : index
        memref.store %new, %cell[] : memref<index>
      }
      %own = memref.load %cell[] : memref<index>
      %term = arith.index_cast %own : index to i64
      scf.reduce(%term : i64) {
      ^bb0(%a: i64, %b: i64):
        %c = arith.addi %a, %b : i64
        scf.reduce.return %c : i64
      }
    }
    %result = arith.index_cast %sum : i64 to index
    memref.store %result, %out[] : memref<index>
    omp.terminator
  }
  %x = memref.load %total[] : memref<index>
  vector.print %x : index
  %ok = arith.constant 0 : i32
  return %ok : i32
}

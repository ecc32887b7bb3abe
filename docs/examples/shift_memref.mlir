// out[y, x] = a[y, x] >> b[y, x] over memrefs, which may be windows into larger
// images, or into the same one.
//
//   ferry run shift_memref.mlir shift_memref_main.c

!image = memref<?x?xi32, strided<[?, 1], offset: ?>>

func.func @shift_right(%a: !image, %b: !image, %out: !image) attributes {llvm.emit_c_interface} {
  %a_map = omp.map.info var_ptr(%a : !image, i32) map_clauses(to) capture(ByRef) name("a") -> !image
  %b_map = omp.map.info var_ptr(%b : !image, i32) map_clauses(to) capture(ByRef) name("b") -> !image
  %out_map = omp.map.info var_ptr(%out : !image, i32) map_clauses(from) capture(ByRef) name("out") -> !image

  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %rows = memref.dim %out, %zero : !image
  %columns = memref.dim %out, %one : !image
  omp.target host_eval(%zero -> %start, %rows -> %height, %columns -> %width, %one -> %step : index, index, index, index)
      map_entries(%a_map -> %values, %b_map -> %counts, %out_map -> %results : !image, !image, !image) {
    omp.teams {
      omp.parallel {
        omp.distribute {
          omp.wsloop {
            omp.loop_nest (%y, %x) : index = (%start, %start) to (%height, %width) step (%step, %step) collapse(2) {
              %value = memref.load %values[%y, %x] : !image
              %bits = memref.load %counts[%y, %x] : !image
              %shifted = arith.shrsi %value, %bits : i32
              memref.store %shifted, %results[%y, %x] : !image
              omp.yield
            }
          } {omp.composite}
        } {omp.composite}
        omp.terminator
      } {omp.composite}
      omp.terminator
    }
    omp.terminator
  }
  return
}

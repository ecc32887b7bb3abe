// Two kernels in one data region. The second adds up what the first wrote.
omp.declare_reduction @add : f32 init {
^bb0(%original: f32):
  %zero = arith.constant 0.0 : f32
  omp.yield(%zero : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  %sum = arith.addf %a, %b : f32
  omp.yield(%sum : f32)
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 100 : index
  %three = arith.constant 3.0 : f32
  %v = memref.alloc() : memref<100xf32>
  linalg.fill ins(%three : f32) outs(%v : memref<100xf32>)
  %one = arith.constant 1 : i64
  %zero = arith.constant 0.0 : f32
  %total = llvm.alloca %one x f32 : (i64) -> !llvm.ptr
  llvm.store %zero, %total : f32, !llvm.ptr

  %v_map = omp.map.info var_ptr(%v : memref<100xf32>, f32) map_clauses(to) capture(ByRef) name("v") -> memref<100xf32>
  %total_map = omp.map.info var_ptr(%total : !llvm.ptr, f32) map_clauses(tofrom) capture(ByRef) name("total") -> !llvm.ptr
  omp.target_data map_entries(%v_map : memref<100xf32>) {
    omp.target map_entries(%v_map -> %w : memref<100xf32>) {
      linalg.mul ins(%w, %w : memref<100xf32>, memref<100xf32>) outs(%w : memref<100xf32>)
      omp.terminator
    }
    omp.target host_eval(%c0 -> %first, %n -> %end, %c1 -> %step : index, index, index)
        map_entries(%v_map -> %w, %total_map -> %all : memref<100xf32>, !llvm.ptr) {
      omp.teams reduction(@add %all -> %of_team : !llvm.ptr) {
        omp.parallel {
          omp.distribute {
            omp.wsloop reduction(@add %of_team -> %of_thread : !llvm.ptr) {
              omp.loop_nest (%i) : index = (%first) to (%end) step (%step) {
                %x = memref.load %w[%i] : memref<100xf32>
                %old = llvm.load %of_thread : !llvm.ptr -> f32
                %new = arith.addf %old, %x : f32
                llvm.store %new, %of_thread : f32, !llvm.ptr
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
    omp.terminator
  }
  %result = llvm.load %total : !llvm.ptr -> f32
  vector.print %result : f32
  %ok = arith.constant 0 : i32
  return %ok : i32
}

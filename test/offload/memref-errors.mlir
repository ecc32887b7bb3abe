// RUN: ferry mlir-opt --ferry-legalize --verify-diagnostics %s

func.func @f(%m: memref<4xf32>, %far: memref<4xf32, 1>, %nested: memref<4xmemref<4xf32>>, %n: index) {
  %bounds = omp.map.bounds extent(%n : index)
  // expected-error @below {{cannot map this memref: it takes no bounds, members or mapper; map a memref.subview instead}}
  %a = omp.map.info var_ptr(%m : memref<4xf32>, f32) map_clauses(to) capture(ByRef) bounds(%bounds) -> memref<4xf32>
  // expected-error @below {{it must be captured ByRef}}
  %b = omp.map.info var_ptr(%m : memref<4xf32>, f32) map_clauses(to) capture(ByCopy) -> memref<4xf32>
  // expected-error @below {{the map's result must have the memref's type}}
  %c = omp.map.info var_ptr(%m : memref<4xf32>, f32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  // expected-error @below {{it is not in the default memory space}}
  %d = omp.map.info var_ptr(%far : memref<4xf32, 1>, f32) map_clauses(to) capture(ByRef) -> memref<4xf32, 1>
  // expected-error @below {{its elements are memrefs}}
  %e = omp.map.info var_ptr(%nested : memref<4xmemref<4xf32>>, f32) map_clauses(to) capture(ByRef) -> memref<4xmemref<4xf32>>
  // expected-error @below {{only the map_entries of a construct can take it}}
  %f = omp.map.info var_ptr(%m : memref<4xf32>, f32) map_clauses(to) capture(ByRef) -> memref<4xf32>
  omp.target_data use_device_addr(%f -> %device : memref<4xf32>) { omp.terminator }
  return
}

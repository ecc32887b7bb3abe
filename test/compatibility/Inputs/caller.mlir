// Today's side of a program with the stored library.
!data = !llvm.array<4 x i32>
llvm.mlir.global external @factor() {omp.declare_target = #omp.declaretarget<device_type = any, capture_clause = to>} : i32
llvm.func @times_factor(i32) -> i32

// Leaves the data on the device. There, and only there, it sets the library's
// factor to 10, and has the library's routine multiply data[0] by that.
llvm.func @make_resident(%data: !llvm.ptr) {
  %map = omp.map.info var_ptr(%data : !llvm.ptr, !data) map_clauses(to) capture(ByRef) name("resident") -> !llvm.ptr
  omp.target_enter_data map_entries(%map : !llvm.ptr)
  omp.target map_entries(%map -> %first : !llvm.ptr) {
    %ten = llvm.mlir.constant(10 : i32) : i32
    %factor = llvm.mlir.addressof @factor : !llvm.ptr
    llvm.store %ten, %factor : i32, !llvm.ptr
    %old = llvm.load %first : !llvm.ptr -> i32
    %new = llvm.call @times_factor(%old) : (i32) -> i32
    llvm.store %new, %first : i32, !llvm.ptr
    omp.terminator
  }
  llvm.return
}

// Gives the host the device's factor, which needs the library's offload entry.
llvm.func @fetch_factor() {
  %factor = llvm.mlir.addressof @factor : !llvm.ptr
  %map = omp.map.info var_ptr(%factor : !llvm.ptr, i32) map_clauses(from) capture(ByRef) name("factor") -> !llvm.ptr
  omp.target_update map_entries(%map : !llvm.ptr)
  llvm.return
}

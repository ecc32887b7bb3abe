// A record that points to its data, and a mapper that maps both.
!list = !llvm.struct<(ptr, i64)>

omp.declare_mapper @whole_list : !list {
^bb0(%list: !llvm.ptr):
  %slot = llvm.getelementptr %list[0, 0] : (!llvm.ptr) -> !llvm.ptr, !list
  %count_at = llvm.getelementptr %list[0, 1] : (!llvm.ptr) -> !llvm.ptr, !list
  %count = llvm.load %count_at : !llvm.ptr -> i64
  %all = omp.map.bounds extent(%count : i64)
  %items = omp.map.info var_ptr(%list : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef)
      var_ptr_ptr(%slot : !llvm.ptr) bounds(%all) name("items") -> !llvm.ptr
  %record = omp.map.info var_ptr(%list : !llvm.ptr, !list) map_clauses(to) capture(ByRef)
      members(%items : [0] : !llvm.ptr) name("list") -> !llvm.ptr
  omp.declare_mapper.info map_entries(%record, %items : !llvm.ptr, !llvm.ptr)
}

func.func @main() -> i32 {
  %one = arith.constant 1 : i64
  %count = arith.constant 4 : i64
  %numbers = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %items = llvm.alloca %one x vector<4xi32> : (i64) -> !llvm.ptr
  llvm.store %numbers, %items : vector<4xi32>, !llvm.ptr
  %list = llvm.alloca %one x !list : (i64) -> !llvm.ptr
  %count_at = llvm.getelementptr %list[0, 1] : (!llvm.ptr) -> !llvm.ptr, !list
  llvm.store %items, %list : !llvm.ptr, !llvm.ptr
  llvm.store %count, %count_at : i64, !llvm.ptr

  %map = omp.map.info var_ptr(%list : !llvm.ptr, !list) map_clauses(tofrom) capture(ByRef)
      mapper(@whole_list) name("list") -> !llvm.ptr
  omp.target map_entries(%map -> %copy : !llvm.ptr) {
    %first = llvm.load %copy : !llvm.ptr -> !llvm.ptr
    %answer = arith.constant 42 : i32
    llvm.store %answer, %first : i32, !llvm.ptr
    omp.terminator
  }
  %result = llvm.load %items : !llvm.ptr -> vector<4xi32>
  vector.print %result : vector<4xi32>
  %ok = arith.constant 0 : i32
  return %ok : i32
}

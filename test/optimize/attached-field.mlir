// A record is not passed by value if a map that starts from one of its fields attaches a pointer.
// RUN: ferry --optimize --remarks build %{device} %s -o %t 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %run %t | FileCheck %s --match-full-lines

// REMARK: the descriptor of 'pair' stays mapped: another map attaches a pointer in it
// CHECK: 7

!pair = !llvm.struct<(ptr, ptr)>

func.func @main() -> i32 {
  %one = arith.constant 1 : i32
  %seven = arith.constant 7 : i32
  %pair = llvm.alloca %one x !pair : (i32) -> !llvm.ptr
  %a = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %b = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %first = llvm.getelementptr %pair[0, 0] : (!llvm.ptr) -> !llvm.ptr, !pair
  %second = llvm.getelementptr %pair[0, 1] : (!llvm.ptr) -> !llvm.ptr, !pair
  llvm.store %seven, %a : i32, !llvm.ptr
  llvm.store %one, %b : i32, !llvm.ptr
  llvm.store %a, %first : !llvm.ptr, !llvm.ptr
  llvm.store %b, %second : !llvm.ptr, !llvm.ptr
  %m_b = omp.map.info var_ptr(%b : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) name("b") -> !llvm.ptr
  %m_a = omp.map.info var_ptr(%pair : !llvm.ptr, !pair) map_clauses(to) capture(ByRef) var_ptr_ptr(%first : !llvm.ptr, i32) name("a") -> !llvm.ptr
  %m_pair = omp.map.info var_ptr(%pair : !llvm.ptr, !pair) map_clauses(to) capture(ByRef) members(%m_a : [0] : !llvm.ptr) name("pair") -> !llvm.ptr
  %m_first = omp.map.info var_ptr(%pair : !llvm.ptr, !pair) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%first : !llvm.ptr, i32) name("first") -> !llvm.ptr
  %m_second = omp.map.info var_ptr(%second : !llvm.ptr, !llvm.ptr) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%second : !llvm.ptr, i32) name("second") -> !llvm.ptr
  omp.target map_entries(%m_b -> %d_b, %m_pair -> %d_pair, %m_a -> %d_a, %m_first -> %d_first, %m_second -> %d_second
      : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    %slot = llvm.getelementptr %d_pair[0, 1] : (!llvm.ptr) -> !llvm.ptr, !pair
    %from = llvm.load %d_pair : !llvm.ptr -> !llvm.ptr
    %to = llvm.load %slot : !llvm.ptr -> !llvm.ptr
    %x = llvm.load %from : !llvm.ptr -> i32
    llvm.store %x, %to : i32, !llvm.ptr
    omp.terminator
  }
  %result = llvm.load %b : !llvm.ptr -> i32
  vector.print %result : i32
  %ok = arith.constant 0 : i32
  return %ok : i32
}

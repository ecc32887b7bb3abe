module attributes {ferry.declare_target = {factor = #omp.declaretarget<device_type = (any), capture_clause = (to)>}, ferry.unit_id = 5963068872327216027 : i64, llvm.data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", llvm.target_triple = "x86_64-pc-linux-gnu", omp.is_target_device = false, omp.target_triples = ["x86_64-pc-linux-gnu"]} {
  llvm.mlir.global external @factor(1 : i32) {addr_space = 0 : i32} : i32
  llvm.func @times_factor(%arg0: i32) -> i32 attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} {
    %0 = llvm.mlir.constant(1 : index) : i64
    %1 = llvm.mlir.zero : !llvm.ptr
    %2 = llvm.getelementptr %1[%0] : (!llvm.ptr, i64) -> !llvm.ptr, i32
    %3 = llvm.ptrtoint %2 : !llvm.ptr to i64
    %4 = llvm.mlir.addressof @factor : !llvm.ptr
    %5 = llvm.getelementptr %4[0] : (!llvm.ptr) -> !llvm.ptr, i32
    %6 = llvm.mlir.constant(3735928559 : index) : i64
    %7 = llvm.inttoptr %6 : i64 to !llvm.ptr
    %8 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i64)>
    %9 = llvm.insertvalue %7, %8[0] : !llvm.struct<(ptr, ptr, i64)> 
    %10 = llvm.insertvalue %5, %9[1] : !llvm.struct<(ptr, ptr, i64)> 
    %11 = llvm.mlir.constant(0 : index) : i64
    %12 = llvm.insertvalue %11, %10[2] : !llvm.struct<(ptr, ptr, i64)> 
    %13 = llvm.extractvalue %12[1] : !llvm.struct<(ptr, ptr, i64)> 
    %14 = llvm.load %13 : !llvm.ptr -> i32
    %15 = llvm.mul %arg0, %14 : i32
    llvm.return %15 : i32
  }
  omp.declare_reduction @add : i32 init {
  ^bb0(%arg0: i32):
    %0 = llvm.mlir.constant(0 : i32) : i32
    omp.yield(%0 : i32)
  } combiner {
  ^bb0(%arg0: i32, %arg1: i32):
    %0 = llvm.add %arg0, %arg1 : i32
    omp.yield(%0 : i32)
  }
  llvm.func @scaled_sum(%arg0: !llvm.ptr, %arg1: i64, %arg2: i32) -> i32 {
    %0 = llvm.mlir.constant(0 : i64) : i64
    %1 = llvm.mlir.constant(1 : i64) : i64
    %2 = llvm.mlir.constant(0 : i32) : i32
    %3 = llvm.alloca %1 x !llvm.struct<(ptr, i64)> : (i64) -> !llvm.ptr
    %4 = llvm.alloca %1 x i32 : (i64) -> !llvm.ptr
    %5 = llvm.alloca %1 x i32 : (i64) -> !llvm.ptr
    llvm.store %arg0, %3 : !llvm.ptr, !llvm.ptr
    llvm.store %arg2, %4 : i32, !llvm.ptr
    llvm.store %2, %5 : i32, !llvm.ptr
    %6 = llvm.sub %arg1, %1 : i64
    %7 = omp.map.bounds lower_bound(%0 : i64) upper_bound(%6 : i64) extent(%arg1 : i64) stride(%1 : i64) start_idx(%0 : i64)
    %8 = omp.map.info var_ptr(%3 : !llvm.ptr, !llvm.struct<(ptr, i64)>) map_clauses(to) capture(ByRef) var_ptr_ptr(%3 : !llvm.ptr) bounds(%7) -> !llvm.ptr {ferry.has_attach_ptr, ferry.pointee_type = i32, name = "data"}
    %9 = omp.map.info var_ptr(%3 : !llvm.ptr, !llvm.struct<(ptr, i64)>) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%3 : !llvm.ptr) bounds(%7) -> !llvm.ptr {ferry.pointee_type = i32, name = "data"}
    %10 = omp.map.info var_ptr(%3 : !llvm.ptr, !llvm.struct<(ptr, i64)>) map_clauses(always, to) capture(ByRef) members(%8 : [0] : !llvm.ptr) -> !llvm.ptr {name = "box"}
    %11 = omp.map.info var_ptr(%4 : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "offset"}
    %12 = omp.map.info var_ptr(%5 : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "sum"}
    omp.target host_eval(%0 -> %arg3, %arg1 -> %arg4, %1 -> %arg5 : i64, i64, i64) map_entries(%10 -> %arg6, %8 -> %arg7, %9 -> %arg8, %11 -> %arg9, %12 -> %arg10 : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
      %14 = llvm.load %arg9 : !llvm.ptr -> i32
      llvm.store %14, %arg10 : i32, !llvm.ptr
      omp.parallel {
        omp.wsloop reduction(@add %arg10 -> %arg11 : !llvm.ptr) {
          omp.loop_nest (%arg12) : i64 = (%arg3) to (%arg4) step (%arg5) {
            %15 = llvm.load %arg6 : !llvm.ptr -> !llvm.ptr
            %16 = llvm.getelementptr %15[%arg12] : (!llvm.ptr, i64) -> !llvm.ptr, i32
            %17 = llvm.load %16 : !llvm.ptr -> i32
            %18 = llvm.call @times_factor(%17) : (i32) -> i32
            %19 = llvm.load %arg11 : !llvm.ptr -> i32
            %20 = llvm.add %19, %18 : i32
            llvm.store %20, %arg11 : i32, !llvm.ptr
            omp.yield
          }
        }
        omp.terminator
      }
      omp.terminator
    } {ferry.kernel_type = "generic", ferry.no_copy_back = array<i32: 3>, ferry.pass_host_eval, ferry.private_descriptors = array<i32: 0>}
    %13 = llvm.load %5 : !llvm.ptr -> i32
    llvm.return %13 : i32
  }
  llvm.func @first_element(%arg0: !llvm.ptr) -> i32 {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x !llvm.struct<(ptr, i64)> : (i64) -> !llvm.ptr
    %2 = llvm.alloca %0 x i32 : (i64) -> !llvm.ptr
    llvm.store %arg0, %1 : !llvm.ptr, !llvm.ptr
    %3 = omp.map.info var_ptr(%1 : !llvm.ptr, !llvm.struct<(ptr, i64)>) map_clauses(to) capture(ByRef) var_ptr_ptr(%1 : !llvm.ptr) -> !llvm.ptr {ferry.pointee_type = i32, name = "data"}
    %4 = omp.map.info var_ptr(%1 : !llvm.ptr, !llvm.struct<(ptr, i64)>) map_clauses(private, attach) capture(ByRef) var_ptr_ptr(%1 : !llvm.ptr) members(%3 : [0] : !llvm.ptr) -> !llvm.ptr {ferry.pointee_type = i32, ferry.target_param, name = "own"}
    %5 = omp.map.info var_ptr(%2 : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr {name = "seen"}
    omp.target map_entries(%4 -> %arg1, %3 -> %arg2, %5 -> %arg3 : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
      %7 = llvm.load %arg1 : !llvm.ptr -> !llvm.ptr
      %8 = llvm.load %7 : !llvm.ptr -> i32
      llvm.store %8, %arg3 : i32, !llvm.ptr
      omp.terminator
    } {ferry.kernel_type = "generic"}
    %6 = llvm.load %2 : !llvm.ptr -> i32
    llvm.return %6 : i32
  }
  llvm.func @swap_fields(%arg0: !llvm.ptr) {
    %0 = llvm.getelementptr %arg0[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, i32, i32, i32)>
    %1 = llvm.getelementptr %arg0[0, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, i32, i32, i32)>
    %2 = omp.map.info var_ptr(%0 : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "fields"}
    %3 = omp.map.info var_ptr(%1 : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "fields"}
    %4 = omp.map.info var_ptr(%arg0 : !llvm.ptr, !llvm.struct<(i32, i32, i32, i32)>) map_clauses(tofrom) capture(ByRef) members(%2, %3 : [1], [2] : !llvm.ptr, !llvm.ptr) -> !llvm.ptr {name = "record", partial_map = true}
    omp.target map_entries(%4 -> %arg1 : !llvm.ptr) {
      %5 = llvm.getelementptr %arg1[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, i32, i32, i32)>
      %6 = llvm.getelementptr %arg1[0, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, i32, i32, i32)>
      %7 = llvm.load %5 : !llvm.ptr -> i32
      %8 = llvm.load %6 : !llvm.ptr -> i32
      llvm.store %8, %5 : i32, !llvm.ptr
      llvm.store %7, %6 : i32, !llvm.ptr
      omp.terminator
    } {ferry.compact}
    llvm.return
  }
}


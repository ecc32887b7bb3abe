// Constructs within kernels that flang does not write. Inputs/nested.c checks
// what each kernel leaves in its array of 64 integers.
// RUN: ferry build %{device} -DON_GPU=%{on-gpu} %s %S/Inputs/nested.c -o %t
// RUN: %run %t | grep -x PASS

!out = !llvm.array<64 x i32>
!pair = !llvm.struct<(i32, i64)>
!descriptor = !llvm.struct<(ptr, i64, i32, i8, i8, i8, i8, array<1 x array<3 x i64>>)>

omp.private {type = private} @scratch : i32
omp.declare_reduction @add_in_place : !llvm.ptr alloc {
  %one = arith.constant 1 : i32
  %cell = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  omp.yield(%cell : !llvm.ptr)
} init {
^bb0(%original: !llvm.ptr, %cell: !llvm.ptr):
  %zero = arith.constant 0 : i32
  llvm.store %zero, %cell : i32, !llvm.ptr
  omp.yield(%cell : !llvm.ptr)
} combiner {
^bb0(%to: !llvm.ptr, %from: !llvm.ptr):
  %a = llvm.load %to : !llvm.ptr -> i32
  %b = llvm.load %from : !llvm.ptr -> i32
  %sum = llvm.add %a, %b : i32
  llvm.store %sum, %to : i32, !llvm.ptr
  omp.yield(%to : !llvm.ptr)
}
// Starts from the original, so no thread may finish before all have started.
omp.declare_reduction @largest : i32 init {
^bb0(%original: i32):
  omp.yield(%original : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  %larger = llvm.intr.smax(%a, %b) : (i32, i32) -> i32
  omp.yield(%larger : i32)
}

llvm.func @omp_get_thread_num() -> i32
llvm.func @omp_get_level() -> i32

// out[at] = 10 * out[at] + digit, which shows the order of the calls.
llvm.func @append(%out: !llvm.ptr, %at: i32, %digit: i32) {
  %ten = arith.constant 10 : i32
  %p = llvm.getelementptr %out[%at] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %old = llvm.load %p : !llvm.ptr -> i32
  %shifted = llvm.mul %old, %ten : i32
  %new = llvm.add %shifted, %digit : i32
  llvm.store %new, %p : i32, !llvm.ptr
  llvm.return
}

// Only the outer loop is shared out, so the inner one keeps its order.
llvm.func @uncollapsed(%host: !llvm.ptr) {
  %m = omp.map.info var_ptr(%host : !llvm.ptr, !out) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%m -> %out : !llvm.ptr) {
    %0 = arith.constant 0 : i32
    %1 = arith.constant 1 : i32
    %5 = arith.constant 5 : i32
    %64 = arith.constant 64 : i32
    omp.parallel {
      omp.wsloop {
        omp.loop_nest (%i, %j) : i32 = (%0, %1) to (%64, %5) step (%1, %1) {
          llvm.call @append(%out, %i, %j) : (!llvm.ptr, i32, i32) -> ()
          omp.yield
        }
      }
      omp.terminator
    }
    omp.terminator
  }
  llvm.return
}

// Tiles of 3 by 9 over 64 by 4: the last row of tiles is cut short.
llvm.func @tiled(%host: !llvm.ptr) {
  %m = omp.map.info var_ptr(%host : !llvm.ptr, !out) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%m -> %out : !llvm.ptr) {
    %0 = arith.constant 0 : i32
    %1 = arith.constant 1 : i32
    %5 = arith.constant 5 : i32
    %64 = arith.constant 64 : i32
    omp.parallel {
      omp.wsloop {
        omp.loop_nest (%i, %j) : i32 = (%0, %1) to (%64, %5) step (%1, %1) collapse(2) tiles(3, 9) {
          llvm.call @append(%out, %i, %j) : (!llvm.ptr, i32, i32) -> ()
          omp.yield
        }
      }
      omp.terminator
    }
    omp.terminator
  }
  llvm.return
}

llvm.func @copy_integer(%to: !llvm.ptr, %from: !llvm.ptr) {
  %value = llvm.load %from : !llvm.ptr -> i32
  llvm.store %value, %to : i32, !llvm.ptr
  llvm.return
}

llvm.func @copy_array(%to: !llvm.ptr, %from: !llvm.ptr) {
  %to_data = llvm.load %to : !llvm.ptr -> !llvm.ptr
  %from_data = llvm.load %from : !llvm.ptr -> !llvm.ptr
  llvm.call @copy_integer(%to_data, %from_data) : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}

// Each of five threads gets a scalar, and an array that lies on a stack.
llvm.func @broadcast(%host: !llvm.ptr) {
  %m = omp.map.info var_ptr(%host : !llvm.ptr, !out) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%m -> %out : !llvm.ptr) {
    %5 = arith.constant 5 : i32
    omp.parallel num_threads(%5 : i32) private(@scratch %out -> %scalar : !llvm.ptr) {
      %1 = arith.constant 1 : i32
      %2 = arith.constant 2 : i32
      %extent = arith.constant 1 : i64
      %length = arith.constant 4 : i64
      %data = llvm.alloca %1 x i32 : (i32) -> !llvm.ptr
      %array = llvm.alloca %1 x !descriptor : (i32) -> !llvm.ptr
      %d0 = llvm.mlir.zero : !descriptor
      %d1 = llvm.insertvalue %data, %d0[0] : !descriptor
      %d2 = llvm.insertvalue %length, %d1[1] : !descriptor
      %d3 = llvm.insertvalue %extent, %d2[7, 0, 1] : !descriptor
      llvm.store %d3, %array : !descriptor, !llvm.ptr
      omp.single copyprivate(%scalar -> @copy_integer : !llvm.ptr, %array -> @copy_array : !llvm.ptr) {
        llvm.store %1, %scalar : i32, !llvm.ptr
        llvm.store %2, %data : i32, !llvm.ptr
        omp.terminator
      }
      %thread = llvm.call @omp_get_thread_num() : () -> i32
      %first = llvm.load %scalar : !llvm.ptr -> i32
      %second = llvm.load %data : !llvm.ptr -> i32
      llvm.call @append(%out, %thread, %first) : (!llvm.ptr, i32, i32) -> ()
      llvm.call @append(%out, %thread, %second) : (!llvm.ptr, i32, i32) -> ()
      omp.terminator
    }
    omp.terminator
  }
  llvm.return
}

// out[0] gets the sum of 0 to 63, by reference, and out[1] their maximum.
llvm.func @reductions(%host: !llvm.ptr) {
  %m = omp.map.info var_ptr(%host : !llvm.ptr, !out) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%m -> %out : !llvm.ptr) {
    %0 = arith.constant 0 : i32
    %1 = arith.constant 1 : i32
    %64 = arith.constant 64 : i32
    %second = llvm.getelementptr %out[1] : (!llvm.ptr) -> !llvm.ptr, i32
    omp.parallel {
      omp.wsloop reduction(byref @add_in_place %out -> %sum, @largest %second -> %top : !llvm.ptr, !llvm.ptr) {
        omp.loop_nest (%i) : i32 = (%0) to (%64) step (%1) {
          %old = llvm.load %sum : !llvm.ptr -> i32
          %new = llvm.add %old, %i : i32
          llvm.store %new, %sum : i32, !llvm.ptr
          llvm.store %i, %top : i32, !llvm.ptr
          omp.yield
        }
      }
      omp.terminator
    }
    omp.terminator
  }
  llvm.return
}

// The runtime packs both values into one block, the second at offset 12.
llvm.func @packed(%host: !llvm.ptr, %three: !llvm.ptr, %pair: !llvm.ptr) {
  %m = omp.map.info var_ptr(%host : !llvm.ptr, !out) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  %a = omp.map.info var_ptr(%three : !llvm.ptr, !llvm.array<3 x i32>) map_clauses(to) capture(ByCopy) -> !llvm.ptr
  %b = omp.map.info var_ptr(%pair : !llvm.ptr, !pair) map_clauses(to) capture(ByCopy) -> !llvm.ptr
  omp.target map_entries(%m -> %out, %a -> %x, %b -> %y : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    %0 = arith.constant 0 : i32
    %7 = arith.constant 7 : i32
    %first = llvm.load %x : !llvm.ptr -> i32
    %field = llvm.getelementptr %y[0, 1] : (!llvm.ptr) -> !llvm.ptr, !pair
    %wide = llvm.load %field : !llvm.ptr -> i64
    %second = llvm.trunc %wide : i64 to i32
    %address = llvm.ptrtoint %y : !llvm.ptr to i32
    %excess = llvm.and %address, %7 : i32
    llvm.call @append(%out, %0, %first) : (!llvm.ptr, i32, i32) -> ()
    llvm.call @append(%out, %0, %second) : (!llvm.ptr, i32, i32) -> ()
    llvm.call @append(%out, %0, %excess) : (!llvm.ptr, i32, i32) -> ()
    omp.terminator
  }
  llvm.return
}

// A stated mode is not believed where the region has an effect of its own.
llvm.func @stated_spmd(%host: !llvm.ptr) {
  %m = omp.map.info var_ptr(%host : !llvm.ptr, !out) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target kernel_type(spmd) map_entries(%m -> %out : !llvm.ptr) {
    %1 = arith.constant 1 : i32
    llvm.atomicrmw add %out, %1 monotonic : !llvm.ptr, i32
    omp.parallel {
      omp.terminator
    }
    omp.terminator
  }
  llvm.return
}

// out[0] counts the threads that run a bare kernel's region; out[1] those of one
// that also calls the runtime.
llvm.func @bare(%host: !llvm.ptr) {
  %m = omp.map.info var_ptr(%host : !llvm.ptr, !out) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target kernel_type(bare) map_entries(%m -> %out : !llvm.ptr) {
    %1 = llvm.mlir.constant(1 : i32) : i32
    %40 = llvm.mlir.constant(40 : i32) : i32
    omp.teams num_teams(to %1 : i32) thread_limit(%40 : i32) {
      llvm.atomicrmw add %out, %1 monotonic : !llvm.ptr, i32
      omp.terminator
    }
    omp.terminator
  }
  omp.target kernel_type(bare) map_entries(%m -> %out : !llvm.ptr) {
    %1 = llvm.mlir.constant(1 : i32) : i32
    %40 = llvm.mlir.constant(40 : i32) : i32
    omp.teams num_teams(to %1 : i32) thread_limit(%40 : i32) {
      %second = llvm.getelementptr %out[1] : (!llvm.ptr) -> !llvm.ptr, i32
      %level = llvm.call @omp_get_level() : () -> i32
      %one = llvm.add %level, %1 : i32
      llvm.atomicrmw add %second, %one monotonic : !llvm.ptr, i32
      omp.terminator
    }
    omp.terminator
  }
  llvm.return
}

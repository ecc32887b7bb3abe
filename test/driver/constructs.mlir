// Constructs whose device code depends on the derivation: counts that only the
// host knows, a link variable, and a launch inside a host parallel region.
// RUN: ferry build %{device} %s -o %t && %run %t | FileCheck %s
// RUN: ferry build -O2 -g %s -o %t && %run %t | FileCheck %s
// RUN: ferry build -c -g --offload-arch=sm_90,gfx90a %s -o %t.o

llvm.mlir.global private constant @format("%ld\0A\00")
llvm.func @printf(!llvm.ptr, ...) -> i32
func.func private @omp_get_num_threads() -> i32

llvm.mlir.global @linked(1 : i64) {omp.declare_target = #omp.declaretarget<device_type = any, capture_clause = link>} : i64

omp.declare_reduction @add : i64 init {
^bb0(%old: i64):
  %zero = arith.constant 0 : i64
  omp.yield(%zero : i64)
} combiner {
^bb0(%a: i64, %b: i64):
  %sum = arith.addi %a, %b : i64
  omp.yield(%sum : i64)
}

func.func private @show_and_clear(%cell: !llvm.ptr) {
  %value = llvm.load %cell : !llvm.ptr -> i64
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %length = llvm.call @printf(%format, %value) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64) -> i32
  %zero = arith.constant 0 : i64
  llvm.store %zero, %cell : i64, !llvm.ptr
  return
}

func.func private @sum_below(%cell: !llvm.ptr, %n: i64, %teams: i32) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %map = omp.map.info var_ptr(%cell : !llvm.ptr, index) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target kernel_type(generic) host_eval(%zero -> %first, %n -> %end, %one -> %step, %teams -> %count : i64, i64, i64, i32) map_entries(%map -> %total : !llvm.ptr) {
    omp.teams num_teams(to %count : i32) reduction(@add %total -> %part : !llvm.ptr) {
      omp.distribute {
        omp.loop_nest (%i) : i64 = (%first) to (%end) step (%step) {
          %old = llvm.load %part : !llvm.ptr -> i64
          %new = arith.addi %old, %i : i64
          llvm.store %new, %part : i64, !llvm.ptr
          omp.yield
        }
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

func.func private @count_threads(%cell: !llvm.ptr, %threads: i32) {
  %map = omp.map.info var_ptr(%cell : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr
  omp.target kernel_type(generic) host_eval(%threads -> %count : i32) map_entries(%map -> %out : !llvm.ptr) {
    omp.parallel num_threads(%count : i32) {
      omp.master {
        %actual = func.call @omp_get_num_threads() : () -> i32
        llvm.store %actual, %out : i32, !llvm.ptr
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

func.func private @read_linked() -> i64 {
  %address = llvm.mlir.addressof @linked : !llvm.ptr
  %value = llvm.load %address : !llvm.ptr -> i64
  return %value : i64
}

func.func @main() -> i32 {
  %one = arith.constant 1 : i64
  %zero = arith.constant 0 : i64
  %hundred = arith.constant 100 : i64
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %cell = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  llvm.store %zero, %cell : i64, !llvm.ptr

  // CHECK: {{^}}4950{{$}}
  call @sum_below(%cell, %hundred, %two) : (!llvm.ptr, i64, i32) -> ()
  call @show_and_clear(%cell) : (!llvm.ptr) -> ()

  // CHECK-NEXT: {{^}}3{{$}}
  call @count_threads(%cell, %three) : (!llvm.ptr, i32) -> ()
  call @show_and_clear(%cell) : (!llvm.ptr) -> ()

  // CHECK-NEXT: {{^}}100{{$}}
  %linked = llvm.mlir.addressof @linked : !llvm.ptr
  llvm.store %hundred, %linked : i64, !llvm.ptr
  omp.parallel num_threads(%two : i32) {
    omp.single {
      %in = omp.map.info var_ptr(%linked : !llvm.ptr, i64) map_clauses(to) capture(ByRef) -> !llvm.ptr
      %out = omp.map.info var_ptr(%cell : !llvm.ptr, i64) map_clauses(from) capture(ByRef) -> !llvm.ptr
      omp.target kernel_type(generic) nowait map_entries(%in -> %unused, %out -> %result : !llvm.ptr, !llvm.ptr) {
        %value = func.call @read_linked() : () -> i64
        llvm.store %value, %result : i64, !llvm.ptr
        omp.terminator
      }
      omp.taskwait
      omp.terminator
    }
    omp.terminator
  }
  call @show_and_clear(%cell) : (!llvm.ptr) -> ()
  %status = arith.constant 0 : i32
  return %status : i32
}

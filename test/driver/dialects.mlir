// A kernel in the dialects that upstream can lower.
// RUN: ferry run %{device} %s | FileCheck %s
// RUN: ferry run -O2 -g %s | FileCheck %s
// 1 + 4 + 9 + 16, sqrt(49) + erf(0) + 10, ceil(7 / 2), then a count of calls.
// CHECK: {{^}}30 17 4 2{{$}}

memref.global "private" constant @numbers : memref<4xi32> = dense<[1, 2, 3, 4]>
memref.global "private" @calls : memref<i32> = dense<0> {omp.declare_target = #omp.declaretarget<device_type = any, capture_clause = to>}
llvm.mlir.global private constant @format("%d %d %d %d\0A\00")
llvm.func @printf(!llvm.ptr, ...) -> i32

func.func private @count() -> i32 {
  %calls = memref.get_global @calls : memref<i32>
  %old = memref.load %calls[] : memref<i32>
  %one = arith.constant 1 : i32
  %new = arith.addi %old, %one : i32
  memref.store %new, %calls[] : memref<i32>
  return %new : i32
}

func.func @main() -> i32 {
  %single = arith.constant 1 : i64
  %cell = llvm.alloca %single x vector<4xi32> : (i64) -> !llvm.ptr
  %start = arith.constant dense<[0, 49, 7, 0]> : vector<4xi32>
  llvm.store %start, %cell : vector<4xi32>, !llvm.ptr
  %map = omp.map.info var_ptr(%cell : !llvm.ptr, vector<4xi32>) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target kernel_type(generic) map_entries(%map -> %copy : !llvm.ptr) {
    %given = llvm.load %copy : !llvm.ptr -> vector<4xi32>
    %in:4 = vector.to_elements %given : vector<4xi32>
    %c0 = index.constant 0
    %c1 = index.constant 1
    %c4 = index.constant 4
    %numbers = memref.get_global @numbers : memref<4xi32>
    %squares = memref.alloca() : memref<4xi32>
    scf.for %i = %c0 to %c4 step %c1 {
      %n = memref.load %numbers[%i] : memref<4xi32>
      %square = arith.muli %n, %n : i32
      memref.store %square, %squares[%i] : memref<4xi32>
    }
    %all = vector.transfer_read %squares[%c0], %in#0 : memref<4xi32>, vector<4xi32>
    %sum = vector.reduction <add>, %all : vector<4xi32> into i32

    %real = arith.sitofp %in#1 : i32 to f64
    %nothing = arith.sitofp %in#0 : i32 to f64
    %root = math.sqrt %real : f64
    %erf = math.erf %nothing : f64
    %both = arith.addf %root, %erf : f64
    %whole = arith.fptosi %both : f64 to i32
    %is_odd = arith.trunci %whole : i32 to i1
    %ten = arith.constant 10 : i32
    %more = arith.addi %whole, %ten : i32
    cf.cond_br %is_odd, ^finish(%more : i32), ^finish(%whole : i32)
  ^finish(%chosen: i32):
    %two = arith.constant 2 : i32
    %half = arith.ceildivsi %in#2, %two : i32
    %once = func.call @count() : () -> i32
    %twice = func.call @count() : () -> i32
    %results = vector.from_elements %sum, %chosen, %half, %twice : vector<4xi32>
    llvm.store %results, %copy : vector<4xi32>, !llvm.ptr
    omp.terminator
  }
  %results = llvm.load %cell : !llvm.ptr -> vector<4xi32>
  %r:4 = vector.to_elements %results : vector<4xi32>
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %length = llvm.call @printf(%format, %r#0, %r#1, %r#2, %r#3) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32, i32, i32) -> i32
  %zero = arith.constant 0 : i32
  return %zero : i32
}

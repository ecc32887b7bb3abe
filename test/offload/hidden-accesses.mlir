// Accesses that an op does not state, or that reach further than their operand, and elements that
// move although no kernel touches them.
// RUN: ferry run %s > %t.host
// RUN: %run ferry --offload run %{device} %s 2> %t.remarks | diff %t.host -
// RUN: %run ferry --offload --check=error --sanitize run %{device} %s | diff %t.host -
// RUN: FileCheck %s --match-full-lines < %t.host
// RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not=remark: < %t.remarks

!vector = memref<?xi64>
!half = memref<4xi64, strided<[1]>>
memref.global "private" constant @table : memref<4xi64> = dense<[1, 2, 3, 4]>

func.func private @last_of_whole(%part: !half) -> i64 {
  %c7 = arith.constant 7 : index
  %whole = memref.reinterpret_cast %part to offset: [0], sizes: [8], strides: [1] : !half to memref<8xi64>
  %x = memref.load %whole[%c7] : memref<8xi64>
  return %x : i64
}

// CHECK: 5
func.func @grown() {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c4000 = arith.constant 4000 : index
  %five = arith.constant 5 : i64
  %old = memref.alloc(%c4) : !vector
  linalg.fill ins(%five : i64) outs(%old : !vector)
  %new = memref.realloc %old(%c4000) : !vector to !vector
  %x = memref.load %new[%c3] : !vector
  vector.print %x : i64
  return
}

// CHECK-NEXT: 2
func.func @reshaped() {
  %c1 = arith.constant 1 : index
  %two = arith.constant 2 : i64
  %shape = memref.alloc() : memref<2xi64>
  %flat = memref.alloc() : memref<4xi64>
  linalg.fill ins(%two : i64) outs(%shape : memref<2xi64>)
  %square = memref.reshape %flat(%shape) : (memref<4xi64>, memref<2xi64>) -> memref<?x?xi64>
  %columns = memref.dim %square, %c1 : memref<?x?xi64>
  vector.print %columns : index
  return
}

// CHECK-NEXT: 6
// CHECK-NEXT: 7
// CHECK-NEXT: 8
func.func @reinterpreted() {
  %c7 = arith.constant 7 : index
  %six = arith.constant 6 : i64
  %seven = arith.constant 7 : i64
  %eight = arith.constant 8 : i64
  %all = memref.alloc() : memref<8xi64>
  %part = memref.subview %all[0] [4] [1] : memref<8xi64> to !half
  linalg.fill ins(%six : i64) outs(%all : memref<8xi64>)
  %x = call @last_of_whole(%part) : (!half) -> i64
  vector.print %x : i64
  scf.forall (%i) in (8) {
    %same = memref.reinterpret_cast %all to offset: [0], sizes: [8], strides: [1] : memref<8xi64> to memref<8xi64>
    memref.store %seven, %same[%i] : memref<8xi64>
  }
  %y = memref.load %all[%c7] : memref<8xi64>
  vector.print %y : i64
  // REMARK: :[[@LINE+1]]:3: remark: {{.*}} the loop reinterprets it, and so may reach outside it
  scf.forall (%i) in (8) {
    %whole = memref.reinterpret_cast %part to offset: [0], sizes: [8], strides: [1] : !half to memref<8xi64>
    memref.store %eight, %whole[%i] : memref<8xi64>
  }
  %z = memref.load %all[%c7] : memref<8xi64>
  vector.print %z : i64
  return
}

// CHECK-NEXT: 9
func.func @blocks_out_of_order() {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9 : i64
  cf.br ^first
^second:
  %x = memref.load %v[%c0] : memref<4xi64>
  vector.print %x : i64
  return
^first:
  %v = memref.alloc() : memref<4xi64>
  linalg.fill ins(%nine : i64) outs(%v : memref<4xi64>)
  cf.br ^second
}

// The op's one iteration stores to only one element of %side.
// CHECK-NEXT: 10
func.func @store_in_body() {
  %c3 = arith.constant 3 : index
  %ten = arith.constant 10 : i64
  %one = memref.alloc() : memref<1xi64>
  %side = memref.alloc() : memref<4xi64>
  memref.store %ten, %side[%c3] : memref<4xi64>
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%one : memref<1xi64>) {
  ^bb0(%old: i64):
    %i = linalg.index 0 : index
    memref.store %ten, %side[%i] : memref<4xi64>
    linalg.yield %ten : i64
  }
  %x = memref.load %side[%c3] : memref<4xi64>
  vector.print %x : i64
  return
}

// For all that the pass knows, a kernel writes the constant.
// CHECK-NEXT: 8
func.func @constant_start() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %table = memref.get_global @table : memref<4xi64>
  %work = memref.alloc() : memref<4xi64>
  %r:2 = scf.for %t = %c0 to %c1 step %c1 iter_args(%from = %table, %to = %work)
      -> (memref<4xi64>, memref<4xi64>) {
    linalg.add ins(%from, %from : memref<4xi64>, memref<4xi64>) outs(%to : memref<4xi64>)
    scf.yield %to, %from : memref<4xi64>, memref<4xi64>
  }
  %x = memref.load %r#0[%c3] : memref<4xi64>
  vector.print %x : i64
  return
}

func.func private @get_table() -> memref<4xi64> {
  %table = memref.get_global @table : memref<4xi64>
  return %table : memref<4xi64>
}

func.func @constant_given_away() {
  // REMARK: :[[@LINE+1]]:3: remark: {{.*}} calls a function that gives away the constant 'table'
  scf.forall (%i) in (4) { %table = func.call @get_table() : () -> memref<4xi64> }
  return
}

// CHECK-NEXT: 11
func.func @no_dimension() {
  %eleven = arith.constant 11 : i64
  %cell = memref.alloca() : memref<i64>
  // REMARK: :[[@LINE+1]]:3: remark: {{.*}} it has no dimension, and so runs only once
  linalg.fill {ferry.offload} ins(%eleven : i64) outs(%cell : memref<i64>)
  %x = memref.load %cell[] : memref<i64>
  vector.print %x : i64
  return
}

func.func @reset(%v: memref<4xi64, strided<[2]>>) {
  %one = arith.constant 1 : i64
  linalg.fill ins(%one : i64) outs(%v : memref<4xi64, strided<[2]>>)
  linalg.fill ins(%one : i64) outs(%v : memref<4xi64, strided<[2]>>)
  return
}

// The gaps of the view come back with it.
// CHECK-NEXT: 12
func.func @gaps_in_region() {
  %twelve = arith.constant 12 : i64
  %all = memref.alloc() : memref<8xi64>
  %map = omp.map.info var_ptr(%all : memref<8xi64>, i64) map_clauses(to) capture(ByRef) -> memref<8xi64>
  omp.target_data map_entries(%map : memref<8xi64>) {
    %c1 = arith.constant 1 : index
    memref.store %twelve, %all[%c1] : memref<8xi64>
    %even = memref.subview %all[0] [4] [2] : memref<8xi64> to memref<4xi64, strided<[2]>>
    func.call @reset(%even) : (memref<4xi64, strided<[2]>>) -> ()
    omp.terminator
  }
  %x = affine.load %all[1] : memref<8xi64>
  vector.print %x : i64
  return
}

// CHECK-NEXT: 13
func.func @passed_by_branch(%always: i1) {
  %one = arith.constant 1 : i64
  %thirteen = arith.constant 13 : i64
  %v = memref.alloc() : memref<4xi64>
  linalg.fill ins(%one : i64) outs(%v : memref<4xi64>)
  scf.if %always {
    scf.execute_region {
      cf.br ^next(%v : memref<4xi64>)
    ^next(%same: memref<4xi64>):
      linalg.fill ins(%thirteen : i64) outs(%v : memref<4xi64>)
      scf.yield
    }
  }
  linalg.max ins(%v, %v : memref<4xi64>, memref<4xi64>) outs(%v : memref<4xi64>)
  %x = affine.load %v[3] : memref<4xi64>
  vector.print %x : i64
  return
}

// Copying elements that hold no value is no mistake.
// CHECK-NEXT: 14
func.func @half_written() {
  %fourteen = arith.constant 14 : i64
  %a = memref.alloc() : memref<8xi64>
  %b = memref.alloc() : memref<8xi64>
  scf.forall (%i) in (4) { memref.store %fourteen, %a[%i] : memref<8xi64> }
  memref.copy %a, %b : memref<8xi64> to memref<8xi64>
  scf.forall (%i) = (4) to (8) step (1) { memref.store %fourteen, %b[%i] : memref<8xi64> }
  %x = affine.load %b[0] : memref<8xi64>
  vector.print %x : i64
  return
}

// The range that covers both views begins at an odd address.
// CHECK-NEXT: 15
// CHECK-NEXT: 16
func.func @mixed_elements() {
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  %fifteen = arith.constant 15 : i8
  %sixteen = arith.constant 16 : i64
  %arena = memref.alloc() {alignment = 64} : memref<64xi8>
  %bytes = memref.view %arena[%c3][] : memref<64xi8> to memref<61xi8>
  %words = memref.view %arena[%c8][] : memref<64xi8> to memref<4xi64>
  linalg.fill ins(%fifteen : i8) outs(%bytes : memref<61xi8>)
  linalg.fill ins(%sixteen : i64) outs(%words : memref<4xi64>)
  %x = affine.load %bytes[0] : memref<61xi8>
  vector.print %x : i8
  %y = affine.load %words[1] : memref<4xi64>
  vector.print %y : i64

  // CHECK-NEXT: 15
  %in = omp.map.info var_ptr(%bytes : memref<61xi8>, i8) map_clauses(to) capture(ByRef) -> memref<61xi8>
  %out = omp.map.info var_ptr(%words : memref<4xi64>, i64) map_clauses(from) capture(ByRef) -> memref<4xi64>
  omp.target map_entries(%in -> %from, %out -> %to : memref<61xi8>, memref<4xi64>) {
    %c0 = arith.constant 0 : index
    %byte = memref.load %from[%c0] : memref<61xi8>
    %word = arith.extsi %byte : i8 to i64
    memref.store %word, %to[%c0] : memref<4xi64>
    omp.terminator
  }
  %z = affine.load %words[0] : memref<4xi64>
  vector.print %z : i64
  return
}

func.func @main() -> i32 {
  %yes = arith.constant true
  call @grown() : () -> ()
  call @reshaped() : () -> ()
  call @reinterpreted() : () -> ()
  call @blocks_out_of_order() : () -> ()
  call @store_in_body() : () -> ()
  call @constant_start() : () -> ()
  call @no_dimension() : () -> ()
  call @gaps_in_region() : () -> ()
  call @passed_by_branch(%yes) : (i1) -> ()
  call @half_written() : () -> ()
  call @mixed_elements() : () -> ()
  %ok = arith.constant 0 : i32
  return %ok : i32
}

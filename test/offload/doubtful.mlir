// A memref without storage is not mapped for a kernel that does not run. The buffers are large, so
// that freeing one unmaps its pages.
// RUN: ferry --offload build %{device} %s -o %t
// RUN: env LIBOMPTARGET_INFO=48 %run stdbuf -oL %t 2>&1 | %python %S/Inputs/traffic.py \
// RUN:   | FileCheck %s --match-full-lines

!vector = memref<?xi64>

func.func @double(%v: !vector) {
  linalg.add ins(%v, %v : !vector, !vector) outs(%v : !vector)
  return
}

func.func @large() -> !vector {
  %n = arith.constant 8000000 : index
  %v = memref.alloc(%n) : !vector
  return %v : !vector
}

func.func @release(%v: !vector, %is_done: i1) {
  scf.if %is_done { memref.dealloc %v : !vector }
  return
}

func.func @with_option(%v: !vector, %option: !vector, %has_option: i1) {
  call @double(%v) : (!vector) -> ()
  scf.if %has_option { func.call @double(%option) : (!vector) -> () }
  return
}

func.func @passing_on(%v: !vector, %option: !vector, %has_option: i1) {
  call @with_option(%v, %option, %has_option) : (!vector, !vector, i1) -> ()
  return
}

func.func @survivor(%a: !vector, %b: !vector, %keeps_first: i1) {
  %dead = arith.select %keeps_first, %b, %a : !vector
  memref.dealloc %dead : !vector
  affine.for %t = 0 to 2 {
    %live = arith.select %keeps_first, %a, %b : !vector
    func.call @double(%live) : (!vector) -> ()
  }
  return
}

func.func @freed_in_earlier_turn(%v: !vector, %other: !vector) {
  %c1 = arith.constant 1 : index
  affine.for %t = 0 to 2 {
    %is_first = arith.cmpi ult, %t, %c1 : index
    func.call @double(%v) : (!vector) -> ()
    scf.for %never = %t to %t step %c1 { func.call @double(%other) : (!vector) -> () }
    func.call @release(%other, %is_first) : (!vector, i1) -> ()
  }
  return
}

func.func @same(%v: !vector) -> !vector { return %v : !vector }

func.func @nothing() -> !vector {
  %none = ub.poison : !vector
  return %none : !vector
}

func.func @freed_by_another_name(%turns: index) {
  %c1 = arith.constant 1 : index
  %n = arith.constant 8000000 : index
  %a = memref.alloc(%n) : !vector
  %returned = call @same(%a) : (!vector) -> !vector
  cf.br ^next(%a : !vector)
^next(%passed: !vector):
  memref.dealloc %a : !vector
  scf.for %t = %c1 to %turns step %c1 { func.call @double(%returned) : (!vector) -> () }
  scf.for %t = %c1 to %turns step %c1 { func.call @double(%passed) : (!vector) -> () }
  return
}

func.func @returned_poison(%turns: index) {
  %c1 = arith.constant 1 : index
  %none = call @nothing() : () -> !vector
  scf.for %t = %c1 to %turns step %c1 { func.call @double(%none) : (!vector) -> () }
  return
}

func.func @fresh_each_turn() {
  %c100 = arith.constant 100 : index
  %one = arith.constant 1 : i64
  affine.for %t = 0 to 2 {
    %v = memref.alloc(%c100) : !vector
    linalg.fill ins(%one : i64) outs(%v : !vector)
    affine.for %u = 0 to 3 { func.call @double(%v) : (!vector) -> () }
    memref.dealloc %v : !vector
  }
  return
}

func.func @small() -> !vector {
  %c100 = arith.constant 100 : index
  %v = memref.alloc(%c100) : !vector
  return %v : !vector
}

func.func @unrelated_results() {
  %one = arith.constant 1 : i64
  %spare = call @small() : () -> !vector
  %v = call @small() : () -> !vector
  memref.dealloc %spare : !vector
  linalg.fill {ferry.offload = false} ins(%one : i64) outs(%v : !vector)
  affine.for %u = 0 to 3 { func.call @double(%v) : (!vector) -> () }
  return
}

func.func @main() -> i32 {
  %c100 = arith.constant 100 : index
  %one = arith.constant 1 : i64
  %yes = arith.constant true
  %no = arith.constant false
  %v = memref.alloc(%c100) : !vector
  linalg.fill {ferry.offload = false} ins(%one : i64) outs(%v : !vector)

  %none = ub.poison : !vector
  call @passing_on(%v, %none, %no) : (!vector, !vector, i1) -> ()
  %a = call @large() : () -> !vector
  call @survivor(%v, %a, %yes) : (!vector, !vector, i1) -> ()
  call @passing_on(%v, %a, %no) : (!vector, !vector, i1) -> ()
  %b = call @large() : () -> !vector
  call @freed_in_earlier_turn(%v, %b) : (!vector, !vector) -> ()
  %c0 = arith.constant 0 : index
  call @freed_by_another_name(%c0) : (index) -> ()
  call @returned_poison(%c0) : (index) -> ()
  %x = affine.load %v[99] : !vector
  vector.print %x : i64
  vector.print str "part doubtful\n"
  // CHECK: 64
  // CHECK-NEXT: doubtful: 6 launches, 4800 in, 4800 out

  call @fresh_each_turn() : () -> ()
  vector.print str "part fresh\n"
  // CHECK-NEXT: fresh: 8 launches, 0 in, 0 out

  call @unrelated_results() : () -> ()
  vector.print str "part unrelated\n"
  // CHECK-NEXT: unrelated: 3 launches, 800 in, 800 out
  %ok = arith.constant 0 : i32
  return %ok : i32
}

// Data move only when the host needs them. Each vector has 800 bytes.
// RUN: ferry --offload --check=error build %{device} %s -o %t
// RUN: env LIBOMPTARGET_INFO=48 %run stdbuf -oL %t 2>&1 | %python %S/Inputs/traffic.py \
// RUN:   | FileCheck %s --match-full-lines

!vector = memref<?xi64>
func.func private @printI64(i64)
func.func private @printNewline()

func.func @step(%from: !vector, %to: !vector) {
  linalg.map ins(%from : !vector) outs(%to : !vector) (%x: i64, %unused: i64) {
    %one = arith.constant 1 : i64
    %y = arith.addi %x, %one : i64
    linalg.yield %y : i64
  }
  return
}

func.func @double(%v: !vector) {
  linalg.add ins(%v, %v : !vector, !vector) outs(%v : !vector)
  return
}

func.func private @show(%v: !vector) {
  %last = arith.constant 99 : index
  %x = memref.load %v[%last] : !vector
  call @printI64(%x) : (i64) -> ()
  call @printNewline() : () -> ()
  return
}

// The arguments may be one buffer for all that the pass knows.
func.func @watched(%v: !vector, %log: !vector) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  scf.for %t = %c0 to %c5 step %c1 {
    func.call @double(%v) : (!vector) -> ()
    %x = memref.load %v[%c1] : !vector
    memref.store %x, %log[%t] : !vector
    memref.store %x, %v[%c0] : !vector
  }
  return
}

func.func @seldom(%v: !vector) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  scf.for %t = %c0 to %c5 step %c1 {
    func.call @double(%v) : (!vector) -> ()
    %is_time = arith.cmpi eq, %t, %c1 : index
    scf.if %is_time {
      func.call @show(%v) : (!vector) -> ()
    }
  }
  return
}

func.func @swapping(%a: !vector, %b: !vector) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c50 = arith.constant 50 : index
  %r:2 = scf.for %t = %c0 to %c50 step %c1 iter_args(%old = %a, %new = %b) -> (!vector, !vector) {
    func.call @step(%old, %new) : (!vector, !vector) -> ()
    scf.yield %new, %old : !vector, !vector
  }
  call @show(%r#0) : (!vector) -> ()
  return
}

func.func @through_temporary(%v: !vector) {
  %c100 = arith.constant 100 : index
  %temporary = memref.alloc(%c100) : !vector
  call @step(%v, %temporary) : (!vector, !vector) -> ()
  call @step(%temporary, %v) : (!vector, !vector) -> ()
  memref.dealloc %temporary : !vector
  call @show(%v) : (!vector) -> ()
  return
}

// The host sets a boundary from the element beside it.
func.func @bounded_step(%v: !vector) {
  linalg.add ins(%v, %v : !vector, !vector) outs(%v : !vector)
  %x = affine.load %v[98] : !vector
  %y = arith.addi %x, %x : i64
  affine.store %y, %v[99] : !vector
  return
}

func.func @bounded(%v: !vector) {
  affine.for %t = 0 to 5 {
    func.call @bounded_step(%v) : (!vector) -> ()
  }
  call @show(%v) : (!vector) -> ()
  return
}

func.func @copying(%a: !vector, %b: !vector) {
  affine.for %t = 0 to 5 {
    func.call @step(%a, %b) : (!vector, !vector) -> ()
    memref.copy %b, %a : !vector to !vector
  }
  call @show(%a) : (!vector) -> ()
  return
}

func.func @main() -> i32 {
  %c100 = arith.constant 100 : index
  %zero = arith.constant 0 : i64
  %a = memref.alloc(%c100) : !vector
  %b = memref.alloc(%c100) : !vector
  linalg.fill {ferry.offload = false} ins(%zero : i64) outs(%a : !vector)
  vector.print str "part host\n"
  // CHECK: host: 0 launches, 0 in, 0 out

  call @step(%a, %b) : (!vector, !vector) -> ()
  call @show(%b) : (!vector) -> ()
  vector.print str "part overwritten\n"
  // CHECK-NEXT: 1
  // CHECK-NEXT: overwritten: 1 launches, 800 in, 800 out

  call @swapping(%a, %b) : (!vector, !vector) -> ()
  vector.print str "part swapping\n"
  // CHECK-NEXT: 50
  // CHECK-NEXT: swapping: 50 launches, 1600 in, 1600 out

  call @watched(%a, %b) : (!vector, !vector) -> ()
  vector.print str "part watched\n"
  // CHECK-NEXT: watched: 5 launches, 840 in, 840 out

  call @seldom(%a) : (!vector) -> ()
  vector.print str "part seldom\n"
  // CHECK-NEXT: 6400
  // CHECK-NEXT: seldom: 5 launches, 1600 in, 1600 out

  call @through_temporary(%a) : (!vector) -> ()
  vector.print str "part temporary\n"
  // CHECK-NEXT: 51202
  // CHECK-NEXT: temporary: 2 launches, 800 in, 800 out

  // A caller's own data region changes nothing that the host sees.
  %map = omp.map.info var_ptr(%a : !vector, i64) map_clauses(storage) capture(ByRef) -> !vector
  omp.target_data map_entries(%map : !vector) {
    func.call @double(%a) : (!vector) -> ()
    omp.terminator
  }
  call @show(%a) : (!vector) -> ()
  vector.print str "part region\n"
  // CHECK-NEXT: 102404
  // CHECK-NEXT: region: 1 launches, 800 in, 800 out

  call @bounded(%a) : (!vector) -> ()
  vector.print str "part bounded\n"
  // CHECK-NEXT: 6553856
  // CHECK-NEXT: bounded: 5 launches, 840 in, 840 out

  call @copying(%a, %b) : (!vector, !vector) -> ()
  vector.print str "part copying\n"
  // CHECK-NEXT: 6553861
  // CHECK-NEXT: copying: 10 launches, 1600 in, 1600 out
  %ok = arith.constant 0 : i32
  return %ok : i32
}

// Host code whose regions hold kernels or stack buffers computes what it does without the option.
// RUN: %run ferry --offload run %{device} %s | FileCheck %s --match-full-lines

#each = affine_map<(i) -> (i)>

// The host's linalg op reads and writes the buffer between the runs of the kernel in its body.
// CHECK: 10
// CHECK-NEXT: 10
func.func @kernel_in_linalg() {
  %five = arith.constant 5 : i32
  %a = memref.alloc() : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  linalg.fill ins(%five : i32) outs(%a : memref<4xi32>)
  linalg.generic {indexing_maps = [#each], iterator_types = ["parallel"]} outs(%a : memref<4xi32>)
      attrs = {ferry.offload = false} {
  ^bb0(%old: i32):
    linalg.copy ins(%a : memref<4xi32>) outs(%b : memref<4xi32>)
    %new = arith.addi %old, %old : i32
    linalg.yield %new : i32
  }
  %x = affine.load %a[3] : memref<4xi32>
  %y = affine.load %b[2] : memref<4xi32>
  vector.print %x : i32
  vector.print %y : i32
  return
}

// Each turn has a new buffer, and reads that of the turn before.
// CHECK-NEXT: 6
func.func @lasting_buffers() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %five = arith.constant 5 : i32
  memref.alloca_scope {
    %first = memref.alloca() : memref<i32>
    memref.store %one, %first[] : memref<i32>
    %last:2 = scf.while (%n = %zero, %old = %first) : (i32, memref<i32>) -> (i32, memref<i32>) {
      %go = arith.cmpi slt, %n, %five : i32
      scf.condition(%go) %n, %old : i32, memref<i32>
    } do {
    ^bb0(%n: i32, %old: memref<i32>):
      %new = memref.alloca() : memref<i32>
      memref.store %zero, %new[] : memref<i32>
      %before = memref.load %old[] : memref<i32>
      %sum = arith.addi %before, %one : i32
      memref.store %sum, %new[] : memref<i32>
      %next = arith.addi %n, %one : i32
      scf.yield %next, %new : i32, memref<i32>
    }
    %x = memref.load %last#1[] : memref<i32>
    vector.print %x : i32
  }
  return
}

func.func @main() -> i32 {
  call @kernel_in_linalg() : () -> ()
  call @lasting_buffers() : () -> ()
  %ok = arith.constant 0 : i32
  return %ok : i32
}

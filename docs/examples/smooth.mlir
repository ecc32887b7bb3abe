// Smooths a row of numbers for a hundred steps, and prints the middle one.
func.func @step(%old: memref<?xf64>, %new: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %half = arith.constant 0.5 : f64
  %n = memref.dim %old, %c0 : memref<?xf64>
  %last = arith.subi %n, %c1 : index
  scf.parallel (%i) = (%c1) to (%last) step (%c1) {
    %before = arith.subi %i, %c1 : index
    %after = arith.addi %i, %c1 : index
    %left = memref.load %old[%before] : memref<?xf64>
    %right = memref.load %old[%after] : memref<?xf64>
    %sum = arith.addf %left, %right : f64
    %mean = arith.mulf %sum, %half : f64
    memref.store %mean, %new[%i] : memref<?xf64>
  }
  return
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %steps = arith.constant 50 : index
  %middle = arith.constant 500 : index
  %n = arith.constant 1000 : index
  %zero = arith.constant 0.0 : f64
  %peak = arith.constant 1000.0 : f64
  %a = memref.alloc(%n) : memref<?xf64> loc("a")
  %b = memref.alloc(%n) : memref<?xf64> loc("b")
  linalg.fill ins(%zero : f64) outs(%a : memref<?xf64>)
  linalg.fill ins(%zero : f64) outs(%b : memref<?xf64>)
  memref.store %peak, %a[%middle] : memref<?xf64>
  scf.for %t = %c0 to %steps step %c1 {
    func.call @step(%a, %b) : (memref<?xf64>, memref<?xf64>) -> ()
    func.call @step(%b, %a) : (memref<?xf64>, memref<?xf64>) -> ()
  }
  %result = memref.load %a[%middle] : memref<?xf64>
  vector.print %result : f64
  %ok = arith.constant 0 : i32
  return %ok : i32
}

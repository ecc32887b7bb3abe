! RUN: env FERRY_OPTIONS=--check %offload-flang -S -emit-llvm -O0 %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s
! RUN: env FERRY_OPTIONS=--check %offload-flang -S -emit-llvm -O2 %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s

! Without optimisation, a kernel assigns to a whole array by calling the runtime.
program main
  real :: whole(100), half(100)
  ! warning: writes 'whole' and the host reads it on line @+4
  !$omp target map(to: whole, half)
  whole = 1
  half(1:50) = 3
  !$omp end target
  print *, whole, half(60), half(51:100)
end program

// The newer spellings of attributes print as LLVM 22's.
// RUN: ferry mlir-opt %s -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: ferry mlir-opt %t.mlir | diff %t.mlir -
// RUN: ferry mlir-opt %s --emit-bytecode | ferry mlir-opt | diff %t.mlir -

// CHECK: omp.requires = #omp<clause_requires unified_address|unified_shared_memory>
module attributes {omp.requires = #omp.clause_requires<unified_address | unified_shared_memory>} {}
// CHECK: omp.requires = #omp<clause_requires none>
module attributes {omp.requires = #omp.clause_requires<none>} {}
// CHECK: omp.requires = #omp<clause_requires reverse_offload>
module attributes {omp.requires = #omp<clause_requires reverse_offload>} {}
// CHECK: omp.integer_wrap_around = false
module attributes {omp.integer_wrap_around = #omp.integer_wrap_around<integer_wrap_around = false>} {}

// CHECK: @bare_words() {{.*}}<device_type = (nohost), capture_clause = (enter)>
llvm.func @bare_words() attributes {omp.declare_target = #omp.declaretarget<device_type = nohost, capture_clause = enter>}
// CHECK: @implicit() {{.*}}<device_type = (any), capture_clause = (to)>
llvm.func @implicit() attributes {omp.declare_target = #omp.declaretarget<capture_clause = to, device_type = any, implicit = true, indirect = false>}
// CHECK: @parentheses() {{.*}}<device_type = (host), capture_clause = (link), automap = true>
llvm.func @parentheses() attributes {omp.declare_target = #omp.declaretarget<device_type = (host), capture_clause = (link), automap = true>}
// CHECK: @defaults() {{.*}}<device_type = (any), capture_clause = (to), automap = false>
llvm.func @defaults() attributes {omp.declare_target = #omp.declaretarget<automap = false>}

// Each rule's row, by each route.
// RUN: ferry --explain mlir-translate --mlir-to-llvmir %s -o %t.ll 2> %t.txt
// RUN: FileCheck %s --match-full-lines < %t.txt
// RUN: ferry --explain mlir-opt %s -o %t.mlir 2>&1 | diff - %t.txt
// RUN: ferry mlir-opt %s | diff - %t.mlir
// RUN: ferry mlir-opt --ferry-explain %s -o /dev/null 2>&1 | diff - %t.txt
// RUN: ferry mlir-opt --ferry-explain=format=json %s -o /dev/null 2> %t.json
// RUN: %python %S/Inputs/against_ir.py %t.json %t.ll
// RUN: ferry mlir-opt --ferry-explain=format=short %s -o /dev/null 2> %t.short
// RUN: ferry --explain=short mlir-translate --mlir-to-llvmir %s -o %t.ll 2>&1 | diff - %t.short
// RUN: FileCheck %s --match-full-lines --check-prefix=SHORT < %t.short

!record = !llvm.struct<(i32, f64, array<4 x i16>, i64)>
!descriptor = !llvm.struct<(ptr, i64, i64)>
module attributes {llvm.target_triple = "x86_64-pc-linux-gnu", omp.is_target_device = false,
                   omp.target_triples = ["x86_64-pc-linux-gnu"]} {
  llvm.mlir.global @linked(0 : i32) {omp.declare_target =
      #omp.declaretarget<device_type = (any), capture_clause = (link)>} : i32

  omp.declare_mapper @inner : i64 {
  ^bb0(%p: !llvm.ptr):
    %m = omp.map.info var_ptr(%p : !llvm.ptr, i64) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "self"}
    omp.declare_mapper.info map_entries(%m : !llvm.ptr)
  }
  omp.declare_mapper @outer : i64 {
  ^bb0(%p: !llvm.ptr):
    %m = omp.map.info var_ptr(%p : !llvm.ptr, i64) map_clauses(tofrom) capture(ByRef) mapper(@inner) -> !llvm.ptr {name = "it"}
    omp.declare_mapper.info map_entries(%m : !llvm.ptr)
  }
  omp.declare_mapper @unused : i64 {
  ^bb0(%p: !llvm.ptr):
    %m = omp.map.info var_ptr(%p : !llvm.ptr, i64) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.declare_mapper.info map_entries(%m : !llvm.ptr)
  }

  llvm.func @rules(%p: !llvm.ptr, %q: !llvm.ptr, %r: !llvm.ptr, %n: i64) {
    %linked = llvm.mlir.addressof @linked : !llvm.ptr
    %small = omp.map.info var_ptr(%p : !llvm.ptr, i16) map_clauses(implicit) capture(ByCopy) -> !llvm.ptr {name = "small"}
    %global = omp.map.info var_ptr(%linked : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
    %large = omp.map.info var_ptr(%q : !llvm.ptr, !record) map_clauses(to) capture(ByCopy) -> !llvm.ptr {name = "large"}
    %there = omp.map.info var_ptr(%r : !llvm.ptr, f32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "there"}
    // CHECK: {{.*}}rules.mlir:[[@LINE+6]]:5: target in rules
    // CHECK-NEXT: # variable direction bytes flags param attach rule
    // CHECK-NEXT: 1 small value 2 implicit 1 by_copy
    // CHECK-NEXT: 2 linked tofrom 4 ptr_and_obj always global
    // CHECK-NEXT: 3 large to 32 private 2 large_copy
    // CHECK-NEXT: 4 there value 4 3 has_device_addr
    omp.target has_device_addr(%there -> %d : !llvm.ptr) map_entries(%small -> %a, %global -> %b, %large -> %c : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
      omp.terminator
    }

    // The plan measures gaps as distances between addresses.
    %at = llvm.getelementptr %q[0, 2] : (!llvm.ptr) -> !llvm.ptr, !record
    %field = omp.map.info var_ptr(%at : !llvm.ptr, !llvm.array<4 x i16>) map_clauses(from) capture(ByRef) -> !llvm.ptr {name = "s.v"}
    %whole = omp.map.info var_ptr(%q : !llvm.ptr, !record) map_clauses(to) capture(ByRef) members(%field : [2] : !llvm.ptr) -> !llvm.ptr {name = "s"}
    %found = omp.map.info var_ptr(%r : !llvm.ptr, f32) map_clauses(return_param) capture(ByRef) -> !llvm.ptr {name = "found"}
    // CHECK: {{.*}}rules.mlir:[[@LINE+7]]:5: target data in rules
    // CHECK-NEXT: # variable direction bytes flags rule
    // CHECK-NEXT: 1 s alloc 32 parent
    // CHECK-NEXT: 2 s to 16 gap of #1
    // CHECK-NEXT: 3 s to 8 gap of #1
    // CHECK-NEXT: 4 s.v from 8 member of #1
    // CHECK-NEXT: 5 found none 0 return_param use_device
    omp.target_data map_entries(%whole, %field : !llvm.ptr, !llvm.ptr) use_device_addr(%found -> %a : !llvm.ptr) {
      omp.terminator
    }

    // Maps of one slot are matched although each computes its address.
    %slot = llvm.getelementptr %p[0, 0] : (!llvm.ptr) -> !llvm.ptr, !descriptor
    %again = llvm.getelementptr %p[0, 0] : (!llvm.ptr) -> !llvm.ptr, !descriptor
    %all = omp.map.bounds extent(%n : i64)
    %data = omp.map.info var_ptr(%p : !llvm.ptr, !descriptor) map_clauses(tofrom) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, f64) bounds(%all) -> !llvm.ptr
    %d = omp.map.info var_ptr(%p : !llvm.ptr, !descriptor) map_clauses(always, to) capture(ByRef) members(%data : [0] : !llvm.ptr) -> !llvm.ptr {name = "d"}
    %auto = omp.map.info var_ptr(%p : !llvm.ptr, !descriptor) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%again : !llvm.ptr, f64) -> !llvm.ptr {name = "d"}
    %always = omp.map.info var_ptr(%p : !llvm.ptr, !descriptor) map_clauses(always, attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%slot : !llvm.ptr, f64) -> !llvm.ptr {name = "d"}
    // CHECK: {{.*}}rules.mlir:[[@LINE+7]]:5: target in rules
    // CHECK-NEXT: # variable direction bytes flags param attach rule
    // CHECK-NEXT: 1 d alloc 24 1 parent
    // CHECK-NEXT: 2 d to 24 always contents of #1
    // CHECK-NEXT: 3 d tofrom 8 * arg3, 0 if null by #4 pointee
    // CHECK-NEXT: 4 d none 24, 0 if null attach if new attach
    // CHECK-NEXT: 5 - value 0 reserved
    omp.target kernel_type(generic) map_entries(%d -> %a, %auto -> %b, %data -> %c : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
      omp.terminator
    }
    // CHECK: 3 d tofrom 8 * arg3, 0 if null never pointee
    omp.target_data map_entries(%d, %data : !llvm.ptr, !llvm.ptr) {
      omp.terminator
    }
    // CHECK: 1 d none 24, 0 if null always, attach always attach
    omp.target_data map_entries(%always : !llvm.ptr) {
      omp.terminator
    }

    %zero = llvm.mlir.constant(0 : i64) : i64
    %back = llvm.mlir.constant(-2 : i64) : i64
    %down = omp.map.bounds lower_bound(%n : i64) upper_bound(%zero : i64) stride(%back : i64)
    %span = omp.map.info var_ptr(%r : !llvm.ptr, f32) map_clauses(storage) capture(ByRef) bounds(%down) -> !llvm.ptr {name = "down"}
    // CHECK: 1 down release 4 * (2 * (arg3 / 2) + 1) variable
    omp.target_exit_data map_entries(%span : !llvm.ptr)

    %mapped = omp.map.info var_ptr(%r : !llvm.ptr, i64) map_clauses(to) capture(ByRef) mapper(@outer) -> !llvm.ptr {name = "m"}
    // CHECK: 1 m to 8 variable, by mapper outer
    omp.target_update map_entries(%mapped : !llvm.ptr)

    // CHECK: {{.*}}rules.mlir:[[@LINE+2]]:5: target in rules
    // CHECK-NEXT: no entries
    omp.target {
      // CHECK: {{.*}}rules.mlir:[[@LINE+1]]:7: target in rules (not offloaded)
      omp.target {
        omp.terminator
      }
      omp.terminator
    }
    %never = llvm.mlir.constant(false) : i1
    // CHECK: {{.*}}rules.mlir:[[@LINE+1]]:5: target in rules (not offloaded)
    omp.target if(%never) {
      omp.terminator
    }
    llvm.return
  }
}

// Only the mappers that are emitted, each once.
// CHECK: {{.*}}: declare mapper outer
// CHECK: 1 it tofrom 8 variable of the object, by mapper inner
// CHECK: {{.*}}: declare mapper inner
// CHECK: 1 self to 8 variable of the object
// CHECK-NOT: {{.*}}mapper{{.*}}

// The short report has no line for a value, a descriptor or an attach map.
// SHORT: {{.*}}: target in rules
// SHORT-NEXT: linked tofrom 4 bytes
// SHORT-NEXT: there device address
// SHORT: s.v from 8 bytes
// SHORT: {{.*}}: target in rules
// SHORT-NEXT: d tofrom 8 * arg3 bytes
// SHORT-NEXT: {{.*}}: target data in rules
// SHORT-NEXT: d tofrom 8 * arg3 bytes
// SHORT-NEXT: {{.*}}: target data in rules: no arrays
// SHORT-NOT: {{.*}}declare mapper{{.*}}

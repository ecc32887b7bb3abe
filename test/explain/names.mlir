// Any name keeps the table aligned, the terminal sane and the JSON valid.
// RUN: ferry mlir-opt --ferry-explain %s -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --strict-whitespace --match-full-lines
// RUN: ferry mlir-opt --ferry-explain=format=json %s -o /dev/null 2> %t.json
// RUN: %python -m json.tool %t.json | FileCheck %s --check-prefix=JSON

//      CHECK:a "b"\c\x0a.f90:3:4: target enter data in größe (not offloaded)
// CHECK-NEXT:  #  variable     direction  bytes  rule
// CHECK-NEXT:  1  température  to         4      variable
// CHECK-NEXT:  2  温度         to         4      variable
// CHECK-NEXT:  3  "%s\x1b\xff  to         4      variable

// JSON: "version": 1,
// JSON: "symbol": "gr\u00f6\u00dfe",
// JSON: "file": "a \"b\"\\c\n.f90",
// JSON: "offloaded": false,
// JSON: "variable": "temp\u00e9rature",
// JSON: "variable": "\"%s\u001b\ufffd",

llvm.func @"größe"(%p: !llvm.ptr, %q: !llvm.ptr, %r: !llvm.ptr) {
  %a = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "température"}
  %b = omp.map.info var_ptr(%q : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "温度"}
  %c = omp.map.info var_ptr(%r : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "\"%s\1B\FF"}
  omp.target_enter_data map_entries(%a, %b, %c : !llvm.ptr, !llvm.ptr, !llvm.ptr) loc("a \"b\"\\c\0A.f90":3:4)
  llvm.return
}

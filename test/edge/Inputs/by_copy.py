"""Prints a module with one kernel for each type and capture that takes a copy."""

# Each with the number of bytes that hold its value.
TYPES = [(f"!llvm.array<{n} x i8>", n) for n in [*range(10), 15, 16, 17, 4099]] + [
    ("i8", 1), ("i16", 2), ("i24", 3), ("i32", 4), ("i64", 8), ("i128", 16), ("f16", 2),
    ("f32", 4), ("f64", 8), ("f80", 10), ("!llvm.ptr", 8), ("vector<2xf32>", 8),
    ("vector<8xi32>", 32), ("!llvm.struct<(f32, f32)>", 8), ("!llvm.struct<(f64, f64)>", 16),
    ("!llvm.struct<packed (i8, i32)>", 5)]

print("llvm.func @check(!llvm.ptr, i64)")
for number, (text, size) in enumerate(TYPES):
    print(f"""
llvm.func @copy{number}(%value: !llvm.ptr, %seen: !llvm.ptr) {{
  %v = omp.map.info var_ptr(%value : !llvm.ptr, {text}) map_clauses(to) capture(ByCopy)
      -> !llvm.ptr
  %s = omp.map.info var_ptr(%seen : !llvm.ptr, !llvm.array<4200 x i8>) map_clauses(tofrom)
      capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%v -> %copy, %s -> %out : !llvm.ptr, !llvm.ptr) {{
    %size = llvm.mlir.constant({size} : i64) : i64
    %zero = llvm.mlir.constant(0 : i8) : i8
    "llvm.intr.memcpy"(%out, %copy, %size) <{{isVolatile = false}}>
        : (!llvm.ptr, !llvm.ptr, i64) -> ()
    "llvm.intr.memset"(%copy, %zero, %size) <{{isVolatile = true}}> : (!llvm.ptr, i8, i64) -> ()
    omp.terminator
  }}
  llvm.return
}}""")
print("llvm.func @check_all() {")
for number, (_, size) in enumerate(TYPES):
    print(f"  %f{number} = llvm.mlir.addressof @copy{number} : !llvm.ptr\n"
          f"  %n{number} = llvm.mlir.constant({size} : i64) : i64\n"
          f"  llvm.call @check(%f{number}, %n{number}) : (!llvm.ptr, i64) -> ()")
print("  llvm.return\n}")

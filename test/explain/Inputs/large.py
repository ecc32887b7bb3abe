"""Prints a module whose sizes would be huge if they were spelled out naively."""

MEMBERS, RANK = 20000, 200
print('module attributes {omp.is_target_device = false, omp.target_triples = ["x86_64"]} {')
print("llvm.func @large(%p: !llvm.ptr, %v0: i64, %w: i64) {")
print("%one = llvm.mlir.constant(1 : i64) : i64")


def enter(name, rest):
    print(f"%{name} = omp.map.info var_ptr(%p : !llvm.ptr, i64) map_clauses(to) capture(ByRef)"
          f' {rest} -> !llvm.ptr {{name = "{name}"}}')
    print(f"omp.target_enter_data map_entries(%{name} : !llvm.ptr)")


# Each value uses the one before it twice.
for i in range(100):
    print(f"%s{i} = llvm.add %v{i}, %w : i64\n%v{i + 1} = llvm.mul %s{i}, %v{i} : i64")
print("%shared = omp.map.bounds extent(%v100 : i64)")
enter("reused", "bounds(%shared)")

print("%dimension = omp.map.bounds lower_bound(%v0 : i64) upper_bound(%w : i64)")
enter("ranks", f"bounds({', '.join(['%dimension'] * RANK)})")

# Each gap begins where the members before it, in an unknown order, end.
print(f"%r = llvm.alloca %one x !llvm.array<{MEMBERS} x i8> : (i64) -> !llvm.ptr")
for i in range(MEMBERS):
    print(f"%a{i} = llvm.getelementptr %r[%w] : (!llvm.ptr, i64) -> !llvm.ptr, i8")
    print(f"%m{i} = omp.map.info var_ptr(%a{i} : !llvm.ptr, i8) map_clauses(to) capture(ByRef)"
          " -> !llvm.ptr")
members = [", ".join(form.format(i) for i in range(MEMBERS))
           for form in ("%m{}", "[{}]", "!llvm.ptr")]
print(f"%all = omp.map.info var_ptr(%r : !llvm.ptr, !llvm.array<{MEMBERS} x i8>) map_clauses(to)"
      f' capture(ByRef) members({" : ".join(members)}) -> !llvm.ptr {{name = "chain"}}')
print("omp.target_enter_data map_entries(%all : !llvm.ptr)\nllvm.return\n}\n}")

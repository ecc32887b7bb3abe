"""Prints a test of every allowed subset of a bounds op's operands, with its CHECK lines."""

import itertools

VALUES = {"lower_bound": 2, "upper_bound": 5, "extent": 7, "stride": 1, "start_idx": -3}
WIDTHS = itertools.cycle([8, 16, 32, 64, 128, 24, 7])


def step(number, keywords, text, is_constant):
    """Without a lower bound a section starts at 0. Without an upper one, it has `extent` items."""
    first = VALUES["lower_bound"] if "lower_bound" in keywords else 0
    end = VALUES["upper_bound"] + 1 if "upper_bound" in keywords else first + VALUES["extent"]
    print("// CHECK: device", *(i if first <= i < end else "-" for i in range(10)))
    operands = []
    for keyword in keywords:
        name, width = f"%{keyword}{number}", next(WIDTHS)
        print(f"{name} = llvm.mlir.constant({VALUES[keyword]} : i{width}) : i{width}")
        if not is_constant:
            print(f"{name}_late = llvm.freeze {name} : i{width}")
        operands.append(f"{keyword}({name}{'' if is_constant else '_late'} : i{width})")
    print(f"""%bounds{number} = omp.map.bounds {' '.join(operands)}
%map{number} = omp.map.info var_ptr(%p : !llvm.ptr, {text}) map_clauses(to) capture(ByRef)
    bounds(%bounds{number}) -> !llvm.ptr
omp.target_data map_entries(%map{number} : !llvm.ptr) {{
  llvm.call @print_device() : () -> ()
  omp.terminator
}}""")


subsets = [keywords for size in range(1, 6) for keywords in itertools.combinations(VALUES, size)
           if {"upper_bound", "extent"} & set(keywords)]
print("llvm.func @print_device()\nllvm.func @steps(%p: !llvm.ptr) {")
for number, choice in enumerate(
        itertools.product(subsets, ["i32", "!llvm.array<10 x i32>"], [True, False])):
    step(number, *choice)
print("llvm.return\n}")

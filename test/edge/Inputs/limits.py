"""Prints a module that is as large, in one respect, as its second argument says."""

import sys

kind, size = sys.argv[1], int(sys.argv[2])
PTR = "!llvm.ptr"


def info(name, text="i32", rest=""):
    return (f"%{name} = omp.map.info var_ptr(%p : {PTR}, {text}) map_clauses(to) capture(ByRef) "
            f'{rest} -> {PTR} {{name = "{name}"}}')


def enter(names):
    return (f"omp.target_enter_data map_entries({', '.join('%' + name for name in names)} : "
            f"{', '.join([PTR] * len(names))})")


def member(path):
    return f"members(%field : {path} : {PTR})"


if kind == "position":
    lines = [info("other"), info("field"), info("last", "!llvm.struct<(i32, i32)>", member([0])),
             enter(["other"] * (size - 1) + ["last"])]
elif kind == "regions":
    lines = ([info("x")] + [f"omp.target_data map_entries(%x : {PTR}) {{"] * (size - 1)
             + [enter(["x"])] + ["omp.terminator }"] * (size - 1))
elif kind == "path":
    lines = [info("field"),
             info("x", "!llvm." + "struct<(" * size + "i32" + ")>" * size, member([0] * size)),
             enter(["x"])]
else:
    lines = ["%one = llvm.mlir.constant(1 : i64) : i64", "%b = omp.map.bounds extent(%one : i64)",
             info("x", rest=f"bounds({', '.join(['%b'] * size)})"), enter(["x"])]
print('module attributes {omp.target_triples = ["x86_64-pc-linux-gnu"]} {',
      f"llvm.func @f(%p: {PTR}) {{", *lines, "llvm.return", "}", "}", sep="\n")

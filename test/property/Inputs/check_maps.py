"""Runs random offload programs on a device, and compares every byte with a model.

Case N depends on N alone, so `--seed N --cases 1` repeats one that failed.
Unknown flags go to `ferry build`, and FERRY_OPTIONS=--simulate chooses the simulated GPU.
"""

import argparse
import itertools
import os
import pathlib
import re
import subprocess
import sys

from case import Case
from model import ABSENT, ANY, AddressByte

HARNESS = """\
llvm.func @opaque(i64) -> i64
llvm.func @declare(!llvm.ptr, i64, i64)
llvm.func @freeze(i64, i64, i64)
llvm.func @point(i64, i64, !llvm.ptr)
llvm.func @refill()
llvm.func @show(!llvm.ptr, i64)
llvm.func @checkpoint()
llvm.func @run_case(!llvm.ptr)
"""


def program(cases):
    calls = "".join(f"  %{case.name} = llvm.mlir.addressof @{case.name} : !llvm.ptr\n"
                    f"  llvm.call @run_case(%{case.name}) : (!llvm.ptr) -> ()\n" for case in cases)
    return (HARNESS + "".join(case.text for case in cases)
            + f"llvm.func @all_cases() {{\n{calls}  llvm.return\n}}\n")


def spell(byte, addresses):
    if isinstance(byte, AddressByte):
        byte = addresses[byte.variable] >> 8 * byte.index & 0xFF
    return ".." if byte is ANY else "--" if byte == ABSENT else f"{byte:02x}"


def judge(case, output, status):
    """What is wrong with a case's output, or None."""
    addresses = [int(text, 16) for text in re.findall(r"^address (\w+)$", output, re.M)]
    lines = re.findall(r"^bytes (.*)$", output, re.M)
    for number, ((what, expected), got) in enumerate(zip(case.expected, lines)):
        pattern = "".join(spell(byte, addresses) for byte in expected)
        wrong = [i // 2 for i, (a, b) in enumerate(zip(pattern, got)) if a not in (b, ".")]
        if wrong or len(got) != len(pattern):
            return f"line {number}, {what}: wrong at {wrong[:1]}\n  want {pattern}\n  got  {got}"
    if status != "0" or len(lines) != len(case.expected):
        messages = re.sub(r"^(address|bytes) .*\n", "", output, flags=re.M)
        return f"wait status {status} before line {len(lines)}\n{messages}"
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=pathlib.Path, help="where the program is written")
    parser.add_argument("--seed", type=int, default=0, help="the number of the first case")
    parser.add_argument("--cases", type=int, default=100)
    parser.add_argument("--optimize", action="store_true", help="build with ferry --optimize")
    options, build_flags = parser.parse_known_args()

    # Ferry refuses, for AMD's GPUs, most records that hold a 128-bit integer.
    is_amd = any("gfx" in flag for flag in build_flags)
    candidates = map(Case, itertools.count(options.seed))
    usable = (case for case in candidates if not (is_amd and "i128" in case.text))
    cases = list(itertools.islice(usable, options.cases))
    options.folder.mkdir(parents=True, exist_ok=True)
    source, binary = options.folder / "cases.mlir", options.folder.resolve() / "cases"
    source.write_text(program(cases))
    subprocess.run(["ferry", *["--optimize"] * options.optimize, "build", *build_flags, source,
                    pathlib.Path(__file__).with_name("harness.c"), "-o", binary], check=True)
    output = subprocess.run([binary], check=True, stdout=subprocess.PIPE, text=True,
                            env={**os.environ, "OMP_TARGET_OFFLOAD": "MANDATORY"}).stdout

    results = re.findall(r"(.*?)^status (-?\d+)$", output, re.M | re.S)
    failures = 0
    for case, result in zip(cases, results, strict=True):
        if problem := judge(case, *result):
            failures += 1
            print(f"{case.name}: {problem}")
    compared = sum(byte is not ANY for case in cases for _, line in case.expected for byte in line)
    print(f"{len(cases) - failures} of {len(cases)} cases agree; {compared} bytes are specified")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

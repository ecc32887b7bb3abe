"""Measure launches and kernels on the CPU device, beside clang's offloading.

launches.f90 is built by Ferry without and with --optimize, and launches.c by
clang, all at -O2. A time is the wall time of a launch in the fastest batch of
several runs, and the three programs take turns.
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

HERE = Path(__file__).resolve().parent
OFFLOAD = ["-O2", "-fopenmp", "-fopenmp-targets=x86_64-pc-linux-gnu"]
PLAIN, OPTIMIZED, CLANG = "Ferry", "Ferry --optimize", "clang"

# The name in the programs, the function in Fortran, and the bytes touched for each element.
KERNELS = {
    "triad, assumed shape": ("strided", "strided_triad", 24),
    "triad, contiguous": ("triad", "triad", 24),
    "Jacobi": ("jacobi", "jacobi", 16),
    "dot product": ("dot", "dot", 16),
}
FEW_ELEMENTS = 16

Programs = dict[str, Path]


def run(command: Sequence[object], **variables: str) -> "subprocess.CompletedProcess[str]":
    words = [str(word) for word in command]
    environment = os.environ | {"OMP_TARGET_OFFLOAD": "MANDATORY"} | variables
    environment.pop("FERRY_OPTIONS", None)
    done = subprocess.run(words, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"failed: {shlex.join(words)}\n{done.stderr[-2000:]}")
    return done


def build(ferry: Path, llvm_bin: Path, scratch: Path) -> tuple[Programs, str]:
    """The programs, and the optimised LLVM IR of the Fortran kernels."""
    programs = {name: scratch / f"program{i}" for i, name in enumerate((PLAIN, OPTIMIZED, CLANG))}
    flang = ["flang", *OFFLOAD, "-fopenmp-version=52", "-module-dir", scratch,
             HERE / "launches.f90"]
    libraries = llvm_bin.parent / "lib"
    run([ferry, *flang, "-o", programs[PLAIN]])
    run([ferry, "--optimize", *flang, "-o", programs[OPTIMIZED]])
    run([llvm_bin / "clang", *OFFLOAD, HERE / "launches.c", "-lm", f"-L{libraries}",
         "-rpath", libraries, "-o", programs[CLANG]])
    device = run([ferry, *flang, "--offload-device-only", "-S", "-emit-llvm", "-o", "-"])
    return programs, device.stdout


def traffic(program: Path) -> tuple[int, int]:
    """The copies and bytes that one more launch adds to the runtime's trace."""
    def sizes(launches: int) -> list[int]:
        trace = run([program, "strided", FEW_ELEMENTS, launches, 1], LIBOMPTARGET_INFO="32").stderr
        return [int(size) for size in re.findall(r"Copying data .*Size=(\d+)", trace)]

    one, two = sizes(1), sizes(2)
    return len(two) - len(one), sum(two) - sum(one)


def fastest(programs: Programs, rounds: int, arguments: Sequence[object],
            **variables: str) -> dict[str, float]:
    runs = [{name: float(run([program, *arguments], **variables).stdout)
             for name, program in programs.items()} for _ in range(rounds)]
    return {name: min(seconds[name] for seconds in runs) for name in programs}


def is_vectorised(device_ir: str, function: str) -> bool:
    bodies = re.findall(rf"^define [^\n]*P{function}_l\d+.*?^}}", device_ir, re.M | re.S)
    return any(re.search(r"= fadd [a-z ]*<\d+ x double>", body) for body in bodies)


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    print_row(*columns)
    print_row("---", *["---:"] * (len(columns) - 1))


def report_launches(programs: Programs, rounds: int) -> None:
    seconds = fastest(programs, rounds, ["strided", FEW_ELEMENTS, 200, 25])
    print_heading("A launch on three resident assumed-shape arrays", "Build", "Copies", "Bytes",
                  "Microseconds", f"Of {PLAIN}'s", "Of clang's")
    for name, program in programs.items():
        time = seconds[name]
        print_row(name, *traffic(program), f"{time * 1e6:.1f}", f"{time / seconds[PLAIN]:.2f}",
                  f"{time / seconds[CLANG]:.2f}")


def report_kernels(programs: Programs, device_ir: str, rounds: int, elements: int) -> None:
    print_heading(f"Kernels on {elements:,} doubles, in GB/s", "Kernel", *programs,
                  "Optimised, of clang's", "Vectorised", "All cores over one")
    for title, (kernel, function, element_bytes) in KERNELS.items():
        arguments = [kernel, elements, 2, 25]
        seconds = fastest(programs, rounds, arguments)
        alone = fastest({OPTIMIZED: programs[OPTIMIZED]}, rounds, arguments, OMP_NUM_THREADS="1")
        print_row(title, *(f"{elements * element_bytes / time / 1e9:.1f}"
                           for time in seconds.values()),
                  f"{seconds[CLANG] / seconds[OPTIMIZED]:.2f}",
                  "yes" if is_vectorised(device_ir, function) else "no",
                  f"{alone[OPTIMIZED] / seconds[OPTIMIZED]:.2f}")


def report(ferry: Path, llvm_bin: Path, quick: bool) -> None:
    rounds = 2 if quick else 9
    with tempfile.TemporaryDirectory() as scratch:
        programs, device_ir = build(ferry, llvm_bin, Path(scratch))
        report_launches(programs, rounds)
        # One size for the caches, where the code sets the pace, and one for memory.
        for elements in (256**2,) if quick else (256**2, 2048**2):
            report_kernels(programs, device_ir, rounds, elements)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ferry", default="ferry", help="the launcher; by default that on PATH")
    parser.add_argument("--clang", default="clang-22", help="the clang of Ferry's LLVM")
    parser.add_argument("--quick", action="store_true", help="a trial, not a measurement")
    args = parser.parse_args()
    ferry = shutil.which(args.ferry) or sys.exit(f"no launcher at {args.ferry}")
    clang = shutil.which(args.clang) or sys.exit(f"no clang at {args.clang}")
    report(Path(ferry).absolute(), Path(clang).resolve().parent, args.quick)


if __name__ == "__main__":
    main()

"""Measure Ferry beside the stock tools, and print Markdown tables.

Run it as `./build.sh bench`, on an otherwise idle machine. A time is the CPU
time, user and system, of a command and its children. The commands of one row
run in turns, and each counts with its fastest run.
"""

import argparse
import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import gpu
import launches
import profiler
import sanitizer
import simulator
import workload

ROOT = Path(__file__).resolve().parents[2]
SIZES = {"kernels": 2000, "launches": 1500, "maps": 12000, "members": 15000, "data": 3000,
         "loops": 2000}
PARTS = ("translation", "startup", "offload", "gpu", "simulator", "sanitizer", "profile")

FLOOR = """\
The floor is the time that `opt` takes to parse, verify and print Ferry's output. The bound is the
work that no translation can avoid: stock `mlir-translate` on the input wrapped in one more module,
which it parses and verifies but does not translate, plus what verifying and printing add to `opt`'s
time for parsing the output."""

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Setup:
    ferry: Path
    llvm_bin: Path
    scratch: Path
    quick: bool


def run(command: Command) -> Cost:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        assert process.stderr
        messages = process.stderr.read().decode(errors="replace")
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"failed: {shlex.join(map(str, command))}\n{messages[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def measure(rounds: int, **commands: Command) -> dict[str, Cost]:
    """Taking turns spreads a drift in the machine's speed over all commands."""
    runs = [{name: run(command) for name, command in commands.items()} for _ in range(rounds)]
    return {name: Cost(min(costs[name].seconds for costs in runs),
                       max(costs[name].megabytes for costs in runs)) for name in commands}


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    print_row(*columns)
    print("|---|" + "--:|" * (len(columns) - 1))


def wrapped(lines: Iterable[str]) -> Iterable[str]:
    """The same module inside another. Type aliases have to stay outside."""
    for line in lines:
        yield "module {\n" + line if line == workload.MODULE else line
    yield "}"


def write(path: Path, lines: Iterable[str]) -> Path:
    with path.open("w") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path


def measure_shape(setup: Setup, shape: str, size: int) -> dict[str, Cost]:
    large = write(setup.scratch / "large.mlir", workload.module(shape, size))
    small = write(setup.scratch / "small.mlir", workload.module(shape, size // 10))
    inert = write(setup.scratch / "inert.mlir", wrapped(workload.module(shape, size)))
    output = setup.scratch / "output.ll"
    ferry: Command = [setup.ferry, "mlir-translate", "--mlir-to-llvmir"]
    stock: Command = [setup.llvm_bin / "mlir-translate", "--mlir-to-llvmir"]
    opt: Command = [setup.llvm_bin / "opt", "-disable-verify", output]
    run([*ferry, large, "-o", output])
    return measure(1 if setup.quick else 3,
                   ferry=[*ferry, large, "-o", os.devnull],
                   tenth=[*ferry, small, "-o", os.devnull],
                   stock=[*stock, large, "-o", os.devnull],
                   read_input=[*stock, inert, "-o", os.devnull],
                   read_output=[*opt, "-disable-output"],
                   round_trip=[*opt, "-passes=verify", "-S", "-o", os.devnull])


def translation(setup: Setup, shapes: Sequence[str]) -> None:
    print_heading("Translation", "Shape", "Size", "Stock", "Ferry", "Speed-up", "Growth for 10x",
                  "Floor", "Ferry / floor", "Ferry / bound")
    memory = []
    for shape in shapes:
        size = SIZES[shape] // (10 if setup.quick else 1)
        costs = measure_shape(setup, shape, size)
        time = {name: cost.seconds for name, cost in costs.items()}
        ferry = time["ferry"]
        floor = time["round_trip"]
        bound = time["read_input"] + max(floor - time["read_output"], 0)
        print_row(f"`{shape}`", f"{size:,}", f"{time['stock']:.2f} s", f"{ferry:.2f} s",
                  f"{time['stock'] / ferry:.1f}x", f"{ferry / time['tenth']:.1f}x",
                  f"{floor:.2f} s", f"{ferry / floor:.2f}", f"{ferry / bound:.2f}")
        memory.append((shape, costs["stock"].megabytes, costs["ferry"].megabytes))
    print(f"\n{FLOOR}")
    print_heading("Peak memory", "Shape", "Stock", "Ferry", "Ferry / stock")
    for shape, stock, ours in memory:
        print_row(f"`{shape}`", f"{stock:.0f} MiB", f"{ours:.0f} MiB", f"{ours / stock:.2f}")


def startup(setup: Setup) -> None:
    demo = ROOT / "docs" / "demo"
    inputs: list[tuple[str, str, int, Command]] = [
        ("increment.mlir", "mlir-translate", 40, ["--mlir-to-llvmir", "-o", os.devnull]),
        ("saxpy.f90", "flang", 15,
         ["-fopenmp", "-fopenmp-targets=x86_64-pc-linux-gnu", "-c", "-o", setup.scratch / "x.o"]),
    ]
    print_heading("Small inputs", "Input", "Stock", "Ferry", "Overhead")
    for name, tool, rounds, flags in inputs:
        costs = measure(3 if setup.quick else rounds,
                        stock=[setup.llvm_bin / tool, *flags, demo / name],
                        ferry=[setup.ferry, tool, *flags, demo / name])
        stock, ferry = costs["stock"].seconds, costs["ferry"].seconds
        print_row(f"`{tool} docs/demo/{name}`", f"{1000 * stock:.1f} ms", f"{1000 * ferry:.1f} ms",
                  f"{ferry / stock - 1:+.1%}")


def find_llvm_bin(ferry: Path) -> Path:
    """The folder of the stock tools that the launcher runs, which -v shows."""
    shown = subprocess.run([ferry, "-v", "mlir-translate", "--version"], check=True, text=True,
                           capture_output=True).stderr
    return next(Path(word).parent for word in shlex.split(shown)
                if word.endswith("/mlir-translate"))


def processor() -> str:
    for line in Path("/proc/cpuinfo").read_text().splitlines():
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.machine()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", metavar="PART", nargs="*",
                        help=f"of {', '.join(PARTS)}; by default all")
    parser.add_argument("--shape", action="append", choices=SIZES,
                        help="translate only this shape; may be repeated")
    parser.add_argument("--quick", action="store_true",
                        help="a tenth of the sizes and few runs: a trial, not a measurement")
    parser.add_argument("--ferry", default="ferry", help="the launcher; by default that on PATH")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no part is called {', '.join(sorted(unknown))}")
    parts = args.parts or PARTS
    ferry = Path(shutil.which(args.ferry) or sys.exit(f"no launcher at {args.ferry}")).absolute()
    os.environ.pop("FERRY_OPTIONS", None)

    print(f"{processor()}, {len(os.sched_getaffinity(0))} cores."
          + (" A quick run: the figures are rough." if args.quick else ""))
    with tempfile.TemporaryDirectory() as scratch:
        setup = Setup(ferry, find_llvm_bin(ferry), Path(scratch), args.quick)
        if "translation" in parts:
            translation(setup, args.shape or list(SIZES))
        if "startup" in parts:
            startup(setup)
    if "offload" in parts:
        launches.report(ferry, setup.llvm_bin, args.quick)
    if "gpu" in parts:
        gpu.report(ferry, setup.llvm_bin, args.quick)
    if "simulator" in parts:
        simulator.report(ferry, args.quick)
    if "sanitizer" in parts:
        sanitizer.report(ferry, args.quick)
    if "profile" in parts:
        profiler.report(ferry, setup.llvm_bin, args.quick)


if __name__ == "__main__":
    main()

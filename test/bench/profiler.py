"""Measure what `ferry profile` adds to a launch that does next to no work.

The programs are those of launches.py. Each times many short batches of launches
and prints the fastest, so neither its start nor a busy machine counts. A round
runs it alone and under the profiler, in turns, and the overhead is the median of
the rounds' ratios.
"""

import statistics
import tempfile
from pathlib import Path

import launches

ARGUMENTS = ["strided", launches.FEW_ELEMENTS, 20, 100]
THREADS: dict[str, dict[str, str]] = {"1": {"OMP_NUM_THREADS": "1"}, "all": {}}


def measure(ferry: Path, program: Path, rounds: int, variables: dict[str, str]) -> list[str]:
    """The microseconds of a launch, and the overhead without and with the search."""
    prefixes: list[list[object]] = [[], [ferry, "profile", "--no-waste"], [ferry, "profile"]]
    runs = [[float(launches.run([*prefix, program, *ARGUMENTS], **variables).stdout)
             for prefix in prefixes] for _ in range(rounds)]
    alone = statistics.median(seconds[0] for seconds in runs)
    ratios = (statistics.median(seconds[i] / seconds[0] for seconds in runs) for i in (1, 2))
    return [f"{alone * 1e6:.1f}", *(f"{ratio - 1:+.1%}" for ratio in ratios)]


def report(ferry: Path, llvm_bin: Path, quick: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        programs, _ = launches.build(ferry, llvm_bin, Path(scratch))
        launches.print_heading("The profiler on a launch-bound program", "Build", "Threads",
                               "Microseconds alone", "With --no-waste", "With the search")
        for name, program in programs.items():
            for threads, variables in THREADS.items():
                launches.print_row(name, threads,
                                   *measure(ferry, program, 3 if quick else 21, variables))

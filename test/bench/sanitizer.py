"""Measure --sanitize beside a plain build, on the CPU device and the kernels of launches.f90.

A launch's time is the wall time in the fastest batch, and a run's the CPU time of a whole
program with ten launches, in which mapping and the first writes count too. Memory is what the
sanitizer adds to the peak of the resident set.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import launches

ARRAYS, DOUBLE = 3, 8


def whole_run(program: Path, kernel: str, elements: int) -> tuple[float, int]:
    """CPU seconds and peak bytes."""
    with subprocess.Popen([program, kernel, str(elements), "10", "1"], stdout=subprocess.DEVNULL,
                          env=os.environ | {"OMP_TARGET_OFFLOAD": "MANDATORY",
                                            "KMP_BLOCKTIME": "0"}) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"failed: {program} {kernel} {elements}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024


def report(ferry: Path, quick: bool) -> None:
    rounds = 1 if quick else 5
    with tempfile.TemporaryDirectory() as scratch:
        programs = {name: Path(scratch, name) for name in ("plain", "sanitized")}
        for name, options in (("plain", ""), ("sanitized", "--sanitize")):
            launches.run([ferry, *options.split(), "flang", *launches.OFFLOAD,
                          "-fopenmp-version=52", "-module-dir", scratch,
                          launches.HERE / "launches.f90", "-o", programs[name]])
        launches.print_heading("The sanitizer, in times the plain build's cost", "Kernel",
                               "Doubles", "A launch", "A run", "Memory, of the mapped bytes")
        for title, (kernel, _, _) in launches.KERNELS.items():
            for elements in (1000**2,) if quick else (256**2, 1000**2, 3163**2):
                launch = launches.fastest(programs, rounds, [kernel, elements, 2, 5])
                plain, sanitized = (min(whole_run(program, kernel, elements) for _ in range(rounds))
                                    for program in programs.values())
                launches.print_row(
                    title, f"{elements:,}", f"{launch['sanitized'] / launch['plain']:.1f}",
                    f"{sanitized[0] / plain[0]:.1f}",
                    f"{(sanitized[1] - plain[1]) / (ARRAYS * DOUBLE * elements):.2f}")

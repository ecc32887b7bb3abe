"""Measure the simulated GPU beside the CPU device, on the kernels of launches.f90.

A time is the CPU time that more launches add to a run on one core, so starting
the program does not count, and neither does waiting for a busy machine.
"""

import resource
import tempfile
from pathlib import Path

import launches

ONE_CORE = {"OMP_NUM_THREADS": "1", "FERRY_SIMULATOR_CORES": "1"}
# The options of the launcher and of flang, and enough launches to take a while.
DEVICES: dict[str, tuple[list[str], str, int]] = {
    "cpu": ([], "-fopenmp-targets=x86_64-pc-linux-gnu", 2000),
    "simulated": (["--simulate"], "--offload-arch=sm_90", 10),
}
ELEMENTS = 256**2


def cpu_seconds(program: Path, kernel: str, count: int) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    launches.run([program, kernel, ELEMENTS, count, 1], **ONE_CORE)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def launch_seconds(program: Path, kernel: str, count: int, rounds: int) -> float:
    few, many = (min(cpu_seconds(program, kernel, n) for _ in range(rounds))
                 for n in (1, 1 + count))
    return (many - few) / count


def report(ferry: Path, quick: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name, (options, target, _) in DEVICES.items():
            launches.run([ferry, *options, "flang", "-O2", "-fopenmp", "-fopenmp-version=52",
                          target, "-module-dir", scratch, launches.HERE / "launches.f90",
                          "-o", Path(scratch, name)])
        launches.print_heading(f"The simulated GPU on {ELEMENTS:,} doubles, in CPU time", "Kernel",
                               "CPU device, ms", "Simulated, ms", "Times as long")
        for title, (kernel, _, _) in launches.KERNELS.items():
            cpu, simulated = (launch_seconds(Path(scratch, name), kernel, count, 1 if quick else 3)
                              for name, (_, _, count) in DEVICES.items())
            launches.print_row(title, f"{cpu * 1e3:.3f}", f"{simulated * 1e3:.1f}",
                               f"{simulated / cpu:.0f}")

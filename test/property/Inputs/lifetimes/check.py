"""Runs random sequences of allocations, re-pointings and maps in Fortran, against a model.

After each step the host's associations, bounds, addresses and current values must be the model's,
and so must what is present on the device. Case N depends on N alone, so `--seed N --cases 1`
repeats one that failed and leaves its source in the folder.
Unknown flags go to flang, and FERRY_OPTIONS=--simulate chooses the simulated GPU.
"""

import argparse
import itertools
import os
import pathlib
import re
import subprocess
import sys

from case import Case

BATCH = 10  # cases in one program; flang's time grows faster than the file


def program(cases):
    calls = "".join(f"if (seed == '{case.seed}') call case{case.seed}()\n" for case in cases)
    return ("".join(case.text() for case in cases)
            + f"character(20) :: seed\ncall get_command_argument(1, seed)\n{calls}end\n")


def build(cases, folder, options, flags):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "cases.f90").write_text(program(cases))
    if not any(flag.startswith("--offload-arch") for flag in flags):
        flags = [*flags, "-fopenmp-targets=x86_64-pc-linux-gnu"]
    result = subprocess.run(
        ["ferry", *["--optimize"] * options.optimize, *["--sanitize"] * options.sanitize, "flang",
         "-fopenmp", "-fopenmp-version=52", *flags,
         pathlib.Path(__file__).with_name("report.f90").resolve(), "cases.f90",
         "-o", "cases"], cwd=folder, stderr=subprocess.PIPE, text=True)
    if result.returncode:
        sys.exit(f"{folder}: the build failed\n{result.stderr}")


def judge(case, result):
    """What is wrong with a case's output, or None. An array must keep its first address."""
    addresses = {}
    printed = re.split(r"^step .*\n", result.stdout, flags=re.M)[1:]
    for step, (statement, expected) in enumerate(case.expected):
        where = f"step {step}, `{statement}`"
        if step == len(printed):
            return f"{where}: stopped with status {result.returncode}: {result.stderr[:300]}"
        for (want, array), line in itertools.zip_longest(expected, printed[step].splitlines(),
                                                         fillvalue=("", None)):
            got, _, address = str(line).partition("@")
            if got.strip() != want:
                return f"{where}: printed `{got.strip()}`, not `{want}`"
            if addresses.setdefault(array, address) != address:
                return f"{where}: {want.split()[0]} has the address of another array"
    return f"status {result.returncode}: {result.stderr[:300]}" if result.returncode else None


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("folder", type=pathlib.Path, help="where the programs are written")
    parser.add_argument("--seed", type=int, default=0, help="the number of the first case")
    parser.add_argument("--cases", type=int, default=20)
    parser.add_argument("--optimize", action="store_true", help="build with ferry --optimize")
    parser.add_argument("--sanitize", action="store_true",
                        help="build with ferry --sanitize, which must find nothing")
    options, flags = parser.parse_known_args()

    cases = [Case(seed) for seed in range(options.seed, options.seed + options.cases)]
    failures = 0
    for start in range(0, len(cases), BATCH):
        batch = cases[start:start + BATCH]
        folder = options.folder.resolve() / str(batch[0].seed)
        build(batch, folder, options, flags)
        # Each case has a process of its own, since it may leave data on the device.
        for case in batch:
            result = subprocess.run([folder / "cases", str(case.seed)], capture_output=True,
                                    env={**os.environ, "OMP_TARGET_OFFLOAD": "MANDATORY"},
                                    text=True, timeout=60)
            if problem := judge(case, result):
                failures += 1
                print(f"seed {case.seed}: {problem}", flush=True)
    print(f"{len(cases) - failures} of {len(cases)} cases agree")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

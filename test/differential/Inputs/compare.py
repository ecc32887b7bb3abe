"""Builds random programs with and without --optimize, and compares each with a model.

Three builds are plain, optimised as a whole program, and optimised in two files. The last
two also run --check, which must be silent. A fourth, with --sanitize, runs the cases that use no
outdated value, and must not stop. Case N depends on N alone,
so `--seed N --cases 1` repeats one that failed and leaves its sources in the folder.
`descriptors` and `memrefs` are small generators with models of their own.
Unknown flags go to the compiler, and FERRY_OPTIONS=--simulate chooses the simulated GPU.
"""

import argparse
import os
import pathlib
import re
import subprocess
import sys
from collections import namedtuple

import descriptors
import memrefs
import spell_fortran
import spell_mlir
from compose import Composer
from machine import within

Build = namedtuple("Build", "name is_split options")
OPTIMIZE = ["--optimize", "--remarks", "--check", "--no-warn=repeated-copy"]
BUILDS = [Build("plain", False, []), Build("whole", False, OPTIMIZE),
          Build("split", True, OPTIMIZE), Build("sanitized", True, ["--sanitize"])]
CHANGES = {"copies back dropped": "is not copied back",
           "passed by value": "is passed by value",
           "sent only when changed": "is sent only when it changes"}
LANGUAGES = {"mlir": spell_mlir, "fortran": spell_fortran, "descriptors": descriptors,
             "memrefs": memrefs}
BATCH = 40  # cases in one program; flang's time grows faster than the file


def compile_program(build, cases, folder, language, flags):
    """Returns the compiler's messages. --check only warns here, so that one case hides no other."""
    is_fortran = language.SUFFIX == ".f90"
    names = [name + language.SUFFIX for name in ["routines"] * build.is_split + ["program"]]
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in zip(names, language.files(cases, build.is_split)):
        (folder / name).write_text(text)
    tool = ["flang", "-fopenmp", "-fopenmp-version=52"] if is_fortran else ["build"]
    if is_fortran and not any(flag.startswith("--offload-arch") for flag in flags):
        tool.append("-fopenmp-targets=x86_64-pc-linux-gnu")
    result = subprocess.run(["ferry", *build.options, *tool, *flags, *names, "-o", "program"],
                            cwd=folder, stderr=subprocess.PIPE, text=True)
    if result.returncode:
        errors = [line for line in result.stderr.splitlines() if "remark:" not in line]
        sys.exit("\n".join([f"{folder}: the build failed", *errors]))
    return result.stderr


def seed_at(path, line):
    """Each function's name holds its case's seed."""
    before = "\n".join(path.read_text().splitlines()[:line])
    return int(re.findall(r"(?:subroutine |llvm\.func .*?@)(?:case|f)(\d+)", before)[-1])


def false_warnings(messages, cases, folder):
    found = re.findall(r"(\w+\.(?:mlir|f90)):(\d+):\d+: warning: (.*\[[a-z-]+\])$", messages, re.M)
    warnings = {(seed_at(folder / name, int(line)), f"{name}:{line}: {text}")
                for name, line, text in found}
    excused = {case.seed for case in cases if case.loses_pointers}
    return [(seed, text) for seed, text in warnings
            if not (seed in excused and text.endswith("[lost-write]"))]


def run(folder, number=0):
    """Runs one case, counting from 1, or all."""
    return subprocess.run([folder / "program", *["-"] * number], capture_output=True, text=True,
                          env={**os.environ, "OMP_TARGET_OFFLOAD": "MANDATORY"}, timeout=300)


def judge(case, result):
    """What is wrong with a case's output, or None."""
    lines = re.findall(rf"^case {case.seed}: (.*)$", result.stdout, re.M)
    expected = case.machine.output
    if len(lines) != len(expected):
        return f"stopped with status {result.returncode}: {result.stderr.strip()[:300]}"
    for (cell, values), line in zip(expected, lines):
        if list(values) != list(map(int, line.split())):
            notes = {note for location, note in case.machine.notes if within(cell, location)}
            return "; ".join([f"printed {line}, not {' '.join(map(str, values))}", *sorted(notes)])
    return None


def wrong_results(cases, folder):
    """A case that fails is run again alone, as an earlier one may have stopped the program."""
    together = run(folder)
    problems = [(case.seed, problem) for number, case in enumerate(cases, 1)
                if judge(case, together) and (problem := judge(case, run(folder, number)))]
    return problems or [(case.seed, f"only after earlier cases, {problem}") for case in cases
                        if (problem := judge(case, together))][:1]


def check(build, cases, options, flags):
    """Prints what one build shows, and returns whether it passes, with its counts of changes."""
    wrong, warned, remarks = [], [], ""
    optimizes = "--optimize" in build.options
    if "--sanitize" in build.options:
        cases = [case for case in cases if not case.machine.uses_old_values]
    for start in range(0, len(cases), BATCH):
        batch = cases[start:start + BATCH]
        folder = options.folder.resolve() / f"{build.name}-{batch[0].seed}"
        messages = compile_program(build, batch, folder, LANGUAGES[options.language], flags)
        wrong += wrong_results(batch, folder)
        warned += false_warnings(messages, batch, folder)
        remarks += messages
    for seed, problem in sorted(wrong + warned):
        print(f"{build.name}: seed {seed}: {problem}")
    summary = f"{build.name}: {len(cases) - len(wrong)} of {len(cases)} cases agree"
    counts = {what: remarks.count(text) for what, text in CHANGES.items() if optimizes}
    print(", ".join([summary] + [f"{len(warned)} false warnings"] * optimizes
                    + [f"{count} {what}" for what, count in counts.items()]), flush=True)
    return bool(cases) and not (wrong or warned), counts


def is_vacuous(counts, language):
    """Whether an optimised build changed nothing, or none made one kind of change. Only
    Fortran's descriptors are sent when they change."""
    kinds = {"mlir": ["copies back dropped", "passed by value"], "fortran": CHANGES,
             "descriptors": ["passed by value", "sent only when changed"],
             "memrefs": ["passed by value"]}[language]
    return (any(not any(build.values()) for build in counts)
            or any(not any(build[kind] for build in counts) for kind in kinds))


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("language", choices=LANGUAGES)
    parser.add_argument("folder", type=pathlib.Path, help="where the programs are written")
    parser.add_argument("--seed", type=int, default=0, help="the number of the first case")
    parser.add_argument("--cases", type=int, default=50)
    parser.add_argument("--builds", nargs="+", choices=[build.name for build in BUILDS],
                        help="make only these")
    options, flags = parser.parse_known_args()

    language = LANGUAGES[options.language]
    cases = [language.Case(seed) if hasattr(language, "Case")
             else Composer(seed, options.language == "fortran").compose()
             for seed in range(options.seed, options.seed + options.cases)]
    results = [check(build, cases, options, flags) for build in BUILDS
               if not options.builds or build.name in options.builds]
    optimised = [counts for _, counts in results if counts]
    if len(cases) > 1 and optimised and is_vacuous(optimised, options.language):
        sys.exit("the optimiser had too little to do; raise --cases")
    return 0 if all(passes for passes, _ in results) else 1


if __name__ == "__main__":
    sys.exit(main())

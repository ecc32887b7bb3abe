"""Deletes each data directive of the example in turn, each clause, and each item of a list.

usage: delete.py EXAMPLE FOLDER

The sanitizer must be silent on the example, and report every deletion after which a plain
build no longer passes.
"""

import pathlib
import re
import shutil
import subprocess
import sys

FILES = ["grid", "tiles", "halo", "dynamics", "diagnostics", "reference", "main"]
FLANG = ["flang", "-fopenmp", "-fopenmp-version=52", "-fopenmp-targets=x86_64-pc-linux-gnu"]
DIRECTIVE = re.compile(r"!\$omp (?:target|taskwait)(?:.*&\n)*.*")
CLAUSE = re.compile(r"\b(map|to|from|use_device_addr|depend)\(((?:[^()]|\([^()]*\))*)\)")
REPORT = re.compile(r"f90:\d+:\d+: (?:error|warning): .* (\[[a-z-]+\])$", re.M)
ITEM = re.compile(r"(?:[\w%]|\([^()]*\))+")


def without(text, start, end):
    return text[:start] + re.sub(r"[^\n]", " ", text[start:end]) + text[end:]


def deletions(text):
    """Each is a position, what goes, and the text without it."""
    for directive in DIRECTIVE.finditer(text):
        clauses = list(CLAUSE.finditer(text, *directive.span()))
        is_kernel = "teams" in directive[0]
        if not is_kernel:
            rest = without(text, *directive.span())
            if "target data" in directive[0]:
                end = text.index("!$omp end target data", directive.end())
                rest = without(rest, end, text.index("\n", end))
            yield directive.start(), directive[0].split("(")[0], rest
        for clause in clauses:
            if is_kernel or len(clauses) > 1:
                yield clause.start(), clause[0], without(text, *clause.span())
            start = clause.start(2) + re.match(r"([\w, ]*:)?", clause[2]).end()
            items = list(ITEM.finditer(text, start, clause.end(2)))
            for k, item in enumerate(items if len(items) > 1 else []):
                span = (items[k - 1].end(), item.end()) if k else (item.start(), items[1].start())
                yield item.start(), item[0], without(text, *span)


class Build:
    def __init__(self, example, folder, options):
        self.folder, self.ferry = folder, ["ferry", *options, *FLANG]
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "changed").mkdir(parents=True)
        self.call("clang", "-fopenmp", "-c", example / "gauge.c")
        self.call(*self.ferry, "-c", *(example / f"{name}.f90" for name in FILES))

    def call(self, *command):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr)

    def run(self, changed=None, text=None):
        inputs = [f"{name}.o" for name in FILES if name != changed]
        if changed:
            inputs.append(f"changed/{changed}.f90")
            (self.folder / inputs[-1]).write_text(text)
        self.call(*self.ferry, "-J", "changed", "gauge.o", *inputs, "-o", "program")
        return subprocess.run([self.folder / "program"], capture_output=True, text=True, timeout=60)


def passes(result):
    return not result.returncode and result.stdout.endswith("PASS\n")


def main(example, folder):
    sanitized = Build(example, folder / "sanitized", ["--sanitize"])
    plain = Build(example, folder / "plain", [])
    result = sanitized.run()
    if not passes(result) or result.stderr:
        sys.exit(f"the example itself fails:\n{result.stderr}")
    counts = {"reported": 0, "harmless": 0, "missed": 0}
    for name in FILES:
        text = (example / f"{name}.f90").read_text()
        for position, what, rest in deletions(text):
            result = sanitized.run(name, rest)
            report = REPORT.search(result.stderr)
            verdict = ("reported" if report else
                       "harmless" if passes(result) and passes(plain.run(name, rest)) else "missed")
            counts[verdict] += 1
            line = text.count("\n", 0, position) + 1
            print(f"{name}.f90:{line}: {what}: {report[1] if report else verdict}", flush=True)
    print(", ".join(f"{count} {verdict}" for verdict, count in counts.items()))
    return counts["missed"] != 0


if __name__ == "__main__":
    sys.exit(main(*(pathlib.Path(word).resolve() for word in sys.argv[1:])))

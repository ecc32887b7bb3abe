"""Runs each case of a program with its mistake and without it.

usage: expect.py PROGRAM SOURCE...

The program takes a case's name, and then `fixed` if it is to make no mistake. A source marks
the line of each case's report with `CASE: KIND NAME`, and the line of a note with `CASE: note
TEXT`, in a comment that starts with `!!` or `///`.
"""

import collections
import pathlib
import re
import subprocess
import sys


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def problems(program, case, marks):
    right, wrong = run(program, case, "fixed"), run(program, case)
    if right.returncode or right.stderr or right.stdout.split() != ["start", "PASS"]:
        yield f"when fixed, it ends with {right.returncode}:\n{right.stdout}{right.stderr}"
    if (wrong.returncode, wrong.stdout.split(), wrong.stderr.count("error:")) != (1, ["start"], 1):
        yield f"it ends with {wrong.returncode}:\n{wrong.stdout}{wrong.stderr}"
    for place, kind, text in marks:
        wanted = (f"note: .*{re.escape(text)}" if kind == "note"
                  else rf"error: .*{re.escape(text)}.* \[{kind}\]$")
        if not re.search(rf"{re.escape(place)}:\d+: {wanted}", wrong.stderr, re.M):
            yield f"it lacks {kind} {text} at {place}:\n{wrong.stderr}"


def main(program, *sources):
    cases = collections.defaultdict(list)
    for source in map(pathlib.Path, sources):
        for number, line in enumerate(source.read_text().splitlines(), 1):
            for case, kind, text in re.findall(r"(?:!!|///) (\w+): (\S+) ([^!]*[^! ])", line):
                cases[case].append((f"{source.name}:{number}", kind, text))
    found = [f"{case}: {problem}" for case, marks in cases.items()
             for problem in problems(program, case, marks)]
    print("\n".join([*found, f"{len(cases)} cases"]))
    return 1 if found or not cases else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

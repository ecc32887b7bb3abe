"""Runs the `console` blocks of Markdown pages and compares what they print.

A page's commands run in one shell, in a scratch copy of docs/. There `docs` and
`build` lead where they would from the top of the checkout. A line that starts
with `$ ` is a command, continued by a trailing backslash. The lines up to the
next command are its standard output and error. `...` stands for any lines when
alone on a line, and for any text within one. A command may fail only if its
shown output says `error`, or if the next command is `echo $?`.
"""

import argparse
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

MARK = "end-of-documented-command"


@dataclass
class Step:
    line: int
    command: str
    shown: list[str] = field(default_factory=list)


def read_steps(page):
    steps = []
    inside = False
    for number, line in enumerate(page.read_text(encoding="utf-8").splitlines(), 1):
        if line.startswith("```"):
            inside = line.strip() == "```console"
        elif not inside:
            continue
        elif line.startswith("$ "):
            steps.append(Step(number, line[2:]))
        elif not steps:
            sys.exit(f"{page}:{number}: a console block starts with a command")
        elif steps[-1].command.endswith("\\"):
            steps[-1].command += "\n" + line
        else:
            steps[-1].shown.append(line)
    return steps


def matches(shown, printed):
    pattern = ""
    for line in "\n".join(shown).rstrip().splitlines():
        if line.strip() == "...":
            pattern += r"(?:.*\n)*?"
        else:
            pattern += ".*".join(map(re.escape, line.rstrip().split("..."))) + r"\n"
    text = "".join(line.rstrip() + "\n" for line in printed.rstrip().splitlines())
    return re.fullmatch(pattern, text) is not None


def run_steps(steps, folder):
    """Returns each command's output and status."""
    report = f'status=$?; printf "\\n{MARK} %d\\n" $status; (exit $status)'
    script = "".join(f"{step.command}\n{report}\n" for step in steps)
    shell = subprocess.run(["bash", "-c", script], cwd=folder, stdin=subprocess.DEVNULL,
                           stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                           encoding="utf-8", errors="replace", timeout=600)
    parts = re.split(rf"\n{MARK} (\d+)\n", shell.stdout)
    if len(parts) != 2 * len(steps) + 1:
        sys.exit(f"the shell ended early:\n{shell.stdout}")
    return zip(parts[0::2], map(int, parts[1::2]))


def check_page(page, steps, folder):
    wrong = 0
    for index, (printed, status) in enumerate(run_steps(steps, folder)):
        step = steps[index]
        status_is_shown = any(s.command == "echo $?" for s in steps[index + 1:index + 2])
        may_fail = status_is_shown or any("error" in line for line in step.shown)
        if not matches(step.shown, printed) or (status and not may_fail):
            print(f"{page}:{step.line}: $ {step.command}\n--- shown", *step.shown,
                  f"--- printed, with status {status}", printed, sep="\n")
            wrong += 1
    return wrong


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="the top of the checkout")
    parser.add_argument("build", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("pages", type=Path, nargs="*", help="by default, all of them")
    args = parser.parse_args()
    pages = args.pages or [*args.source.glob("README.md"), *sorted(args.source.glob("docs/*.md"))]
    total = wrong = 0
    for page in pages:
        folder = args.scratch / page.stem
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(args.source / "docs", folder)
        (folder / "docs").symlink_to(".")
        (folder / "build").symlink_to(args.build.resolve())
        steps = read_steps(page)
        total += len(steps)
        wrong += check_page(page, steps, folder)
    print(f"{total - wrong} of {total} commands are as shown")
    return 1 if wrong or not total else 0


if __name__ == "__main__":
    sys.exit(main())

"""Compare a compiler's diagnostics with the comments in its Fortran source.

    expect.py SOURCE < OUTPUT

A comment `! warning: TEXT` or `! remark: TEXT` asks for one such diagnostic, on the next line
that is not such a comment. `...` in TEXT stands for anything, and `@+N` or `@-N` for the number
of a line relative to that one. Any other diagnostic fails the test, apart from warnings about
the command line.
"""

import os
import re
import sys

path = sys.argv[1]
expected = []
pending = []
with open(path, encoding="utf-8") as source:
    for number, line in enumerate(source, 1):
        if match := re.match(r"\s*! ((?:warning|remark): .*)", line):
            pending.append(match[1])
            continue
        for text in pending:
            text = re.sub(r"@([+-]\d+)", lambda offset: str(number + int(offset[1])), text)
            expected.append((number, text))
        pending = []

problems = []
for line in sys.stdin:
    severity = re.search(r"\b(warning|remark|error):", line)
    place = re.search(re.escape(os.path.basename(path)) + r'"?:(\d+):\d+', line)
    if not severity or (severity[1] == "warning" and not place):
        continue
    for number, text in expected:
        kind, message = text.split(": ", 1)
        pattern = ".*".join(map(re.escape, message.split("...")))
        if place and int(place[1]) == number and kind == severity[1] and re.search(pattern, line):
            expected.remove((number, text))
            break
    else:
        problems.append(f"unexpected: {line.rstrip()}")
problems += [f"missing on line {number}: {text}" for number, text in expected]
sys.exit("\n".join(problems) or None)

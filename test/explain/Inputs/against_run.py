"""Usage: against_run.py REPORT.json TRACE NAME=VALUE...

Checks a report against what the runtime printed under LIBOMPTARGET_INFO=1: the
place of each construct, and the name and size of each entry. The formulas are
evaluated with the given values.
"""

import collections
import json
import re
import sys
from pathlib import Path

values = dict(word.split("=") for word in sys.argv[3:])


def evaluate(formula):
    numbers = re.sub(r"[a-z]\w*(\([\w,]+\))?", lambda name: values[name[0]], formula)
    return eval(numbers.replace("/", "//"))


calls = collections.defaultdict(list)
for line in Path(sys.argv[2]).read_text().splitlines():
    if start := re.search(r" at (.*) with \d+ arguments:", line):
        calls[start[1]].append(call := [])
    elif entry := re.search(r"info: [\w:]+\((.*)\)\[(\d+)\]", line):
        call.append((entry[1], int(entry[2])))

checked = 0
for construct in json.loads(Path(sys.argv[1]).read_text())["constructs"]:
    if construct["kind"] == "declare mapper":
        continue
    at, entries = construct["location"], construct["entries"]
    seen = calls.pop(f"{Path(at['file']).name}:{at['line']}:{at['column']}")
    wanted = [(e["variable"] or "unknown", evaluate(e["formula"])) for e in entries]
    if entries[0]["pieces"]:
        pieces = [call[0] for call in seen if call[0][1]]
        assert len(pieces) == evaluate(entries[0]["pieces"]), (entries, seen)
        seen = [[(pieces[0][0], sum(size for _, size in pieces))]]
    assert all(call == wanted for call in seen), (wanted, seen)
    checked += len(entries)
assert not calls, calls
print(f"{checked} entries agree")

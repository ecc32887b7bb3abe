"""Usage: against_ir.py REPORT.json OUTPUT.ll

Checks that the IR has the report's map types, construct by construct, and that
each size that is a constant in the IR is that number in the report.
"""

import json
import re
import sys
from pathlib import Path

ARRAY = re.compile(r"@\.offload_(sizes|maptypes)\S* = .* \[(\d+) x i64\] (.*)")


def arrays(ir):
    """Each (types, sizes). A size that is stored at run time is 0 here."""
    sizes = None
    for kind, count, values in ARRAY.findall(ir):
        numbers = [int(n) % 2**64 for n in re.findall(r"i64 (-?\d+)", values)] or [0] * int(count)
        if kind == "sizes":
            sizes = numbers
        else:
            yield numbers, sizes or [0] * int(count)
            sizes = None


report = json.loads(Path(sys.argv[1]).read_text())
emitted = arrays(Path(sys.argv[2]).read_text())
constants = 0
constructs = [c for c in report["constructs"] if c["kind"] != "declare mapper" and c["entries"]]
for construct in constructs:
    wanted = [int(entry["map_type"]) for entry in construct["entries"]]
    # An update in pieces has a further array for them, which is passed over.
    sizes = next((sizes for types, sizes in emitted if types == wanted), None)
    assert sizes, construct
    for entry, size in zip(construct["entries"], sizes):
        if size:
            assert (entry["bytes"], entry["assumes"]) == (size, []), (entry, size)
            constants += 1
print(f"{len(constructs)} constructs and {constants} constant sizes agree")

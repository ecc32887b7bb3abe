"""Usage: schema.py REPORT.json explain.md

Checks that the manual's schema lists exactly the fields of a report.
"""

import json
import re
import sys
from pathlib import Path


def keys(value):
    if isinstance(value, dict):
        return set(value) | keys(list(value.values()))
    return set().union(*map(keys, value)) if isinstance(value, list) else set()


schema = Path(sys.argv[2]).read_text().partition("\n## JSON\n")[2]
cells = re.findall(r"^\| (`.*?`) \|", schema, re.MULTILINE)
documented = set(re.findall(r"`(\w+)`", " ".join(cells)))
written = keys(json.loads(Path(sys.argv[1]).read_text()))
assert written == documented, written ^ documented

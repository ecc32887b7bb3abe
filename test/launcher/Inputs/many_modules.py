"""Prints COUNT copies of the module in FILE, as parts of a split input or nested in one."""

import sys
from pathlib import Path

how, count, file = sys.argv[1:]
copies = [Path(file).read_text().replace("@increment", f"@copy{i}") for i in range(int(count))]
print({"split": "// -----\n", "nested": ""}[how].join(copies))

"""Sums up libomptarget's trace for each part of a program, which prints a part's name after it."""

import re
import sys

sent = fetched = launches = 0
for line in sys.stdin:
    # The runtime's own copies have no name.
    if copy := re.search(r"Copying data from (host|device).*Size=(\d+), Name=(?!unknown)", line):
        sent += int(copy[2]) * (copy[1] == "host")
        fetched += int(copy[2]) * (copy[1] == "device")
    elif "Launching kernel" in line:
        launches += 1
    elif line.startswith("part "):
        print(f"{line[5:].strip()}: {launches} launches, {sent} in, {fetched} out")
        sent = fetched = launches = 0
    elif " info: " not in line:
        print(line, end="")

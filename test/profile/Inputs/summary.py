"""Prints a JSON profile without its times, in the order of the source.

With a second file, the runtime's own trace of copies from the same run, it also
requires that the two agree on the number of copies and their bytes. The trace
may also have a nameless copy by which the runtime sets up each GPU.
"""

import json
import re
import sys

with open(sys.argv[1], encoding="utf-8") as file:
    profile = json.load(file)
constructs = profile["constructs"]
FLOWS = {"to_device": "to", "from_device": "from", "descriptors": "descriptors"}

times = [construct["time_ns"] for construct in constructs]
assert times == sorted(times, reverse=True), "the costliest construct is not first"
print(*(f"{key}={json.dumps(profile[key])}" for key in
        ("schema", "version", "status", "signal", "processes", "searched", "complete")))

for construct in sorted(constructs, key=lambda c: (c["location"]["line"], c["kind"], c["device"])):
    print("{kind} in '{function}' on {device}: runs={runs} launches={launches}".format(**construct),
          "at {file}:{line}".format(**construct["location"]))
    for variable in sorted(construct["variables"], key=lambda v: v["name"]):
        words = [f"{word}={variable[key]['count']}/{variable[key]['bytes']}"
                 for key, word in (FLOWS | {"allocations": "allocations"}).items()
                 if variable[key]["count"]]
        for waste in variable["waste"]:
            words.append("[{kind} {count}/{bytes}]".format(**waste))
            if waste["fetched_by"] is not None:
                words.append(f"after {constructs[waste['fetched_by']]['location']['line']}")
        print(f"  {variable['name']}:", *words)

if len(sys.argv) > 2:
    with open(sys.argv[2], encoding="utf-8") as file:
        found = re.findall(r"Copying data .*Size=(?!48, Name=unknown)([1-9]\d*)", file.read())
    sizes = [int(size) for size in found]
    flows = [variable[key] for construct in constructs for variable in construct["variables"]
             for key in FLOWS]
    counted = sum(flow["count"] for flow in flows), sum(flow["bytes"] for flow in flows)
    assert sizes and counted == (len(sizes), sum(sizes)), (counted, len(sizes), sum(sizes))
print("end")

"""Counts the events of a timeline by name, and requires that they nest."""

import collections
import json
import sys

with open(sys.argv[1], encoding="utf-8") as file:
    events = json.load(file)["traceEvents"]
spans = [event for event in events if event["ph"] == "X"]
constructs = collections.defaultdict(list)
for span in spans:
    span["begin"] = round(span["ts"] * 1000)
    span["end"] = span["begin"] + round(span["dur"] * 1000)
    assert 0 <= span["begin"] <= span["end"] < 60e9, span
    if span["cat"] == "construct":
        constructs[span["pid"], span["tid"]].append(span)
for span in spans:
    assert any(outer["begin"] <= span["begin"] and span["end"] <= outer["end"]
               for outer in constructs[span["pid"], span["tid"]]), span

print("processes:", *(event["args"]["name"] for event in events if event["ph"] == "M"))
print("threads:", len(constructs))
for name, count in sorted(collections.Counter(span["name"] for span in spans).items()):
    print(count, name)

"""Requires that a hundred times the launches take the profiler no more memory."""

import os
import subprocess
import sys


def peak_kib(launches):
    child = subprocess.Popen(["ferry", "profile", sys.argv[1], "wander", str(launches)],
                             stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    return usage.ru_maxrss


# The history of copies has a fixed size of 3.5 MiB, and may come to use it all.
few, many = peak_kib(2000), peak_kib(200000)
assert many - few < 5 * 1024, (few, many)

"""lit's shell tests, with two additions.

Each test has an empty folder %t.modules for flang's .mod files. A test that
uses %{device} or %{flang-device} is run once for each of DEVICES, which give those
flags, and %{on-gpu} as 0 or 1.
"""

import os
import re
import shutil

import lit.formats
import lit.TestRunner

CPU = "-fopenmp-targets=x86_64-pc-linux-gnu"
DEVICES = [None, "--offload-arch=sm_90 -g", "--offload-arch=sm_90 -O2"]


def run_on(gpu, test, lit_config):
    _, stem = lit.TestRunner.getTempPaths(test)
    modules = stem + ".tmp.modules"
    shutil.rmtree(modules, ignore_errors=True)
    os.makedirs(modules)
    substitutions = [("%{device}", gpu or ""), ("%{flang-device}", gpu or CPU), ("%{on-gpu}", "1" if gpu else "0")]
    preamble = ["export FERRY_OPTIONS=--simulate"] if gpu else []
    return lit.TestRunner.executeShTest(test, lit_config, False, substitutions, preamble)


class FerryTest(lit.formats.ShTest):
    def execute(self, test, lit_config):
        with open(test.getSourcePath(), "rb") as file:
            is_for_all = re.search(rb"%{(flang-)?device}", file.read())
        for gpu in DEVICES if is_for_all else [None]:
            result = run_on(gpu, test, lit_config)
            if result.code.isFailure:
                break
        return result

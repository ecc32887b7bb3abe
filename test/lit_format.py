"""lit's shell tests, with two additions.

Each test has an empty folder %t.modules for flang's .mod files.

A test that says %{device} or %{flang-device}, itself or through a substitution,
is run once for each device. They stand for that device's flags to `ferry build`
and to flang, and %{on-gpu} for 0 or 1. A GPU is a simulated one.
"""

import os
import shutil

import lit.formats
import lit.Test
import lit.TestRunner

CPU = "-fopenmp-targets=x86_64-pc-linux-gnu"
USUAL_DEVICES = [None, "--offload-arch=sm_90 -O2"]
MORE_DEVICES = ["--offload-arch=sm_90 -O0 -g", "--offload-arch=gfx90a -O2"]


def run_on(gpu, test, lit_config):
    _, stem = lit.TestRunner.getTempPaths(test)
    modules = stem + ".tmp.modules"
    shutil.rmtree(modules, ignore_errors=True)
    os.makedirs(modules)
    substitutions = [("%{device}", gpu or ""), ("%{flang-device}", gpu or CPU),
                     ("%{on-gpu}", "1" if gpu else "0")]
    preamble = ["export FERRY_OPTIONS=--simulate"] if gpu else []
    return lit.TestRunner.executeShTest(test, lit_config, False, substitutions, preamble)


class FerryTest(lit.formats.ShTest):
    def execute(self, test, lit_config):
        with open(test.getSourcePath(), errors="replace") as file:
            text = file.read()
        is_for_all = "device}" in text or "%same-result" in text
        if "extended" not in lit_config.params:
            devices = USUAL_DEVICES if is_for_all else [None]
        elif is_for_all or "%runs-on-" in text or "REQUIRES: extended" in text:
            devices = MORE_DEVICES if is_for_all else [None]
        else:
            return lit.Test.Result(lit.Test.EXCLUDED)
        for gpu in devices:
            result = run_on(gpu, test, lit_config)
            if result.code.isFailure:
                break
        return result

"""lit's shell tests, each with an empty folder %t.modules for flang's .mod files."""

import os
import shutil

import lit.formats
import lit.TestRunner


class FerryTest(lit.formats.ShTest):
    def execute(self, test, lit_config):
        _, stem = lit.TestRunner.getTempPaths(test)
        modules = stem + ".tmp.modules"
        shutil.rmtree(modules, ignore_errors=True)
        os.makedirs(modules)
        return super().execute(test, lit_config)

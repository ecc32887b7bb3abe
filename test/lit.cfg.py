"""Ferry's lit suite. Run it, or a part of it, through the build folder:

    lit-22 -sv build/test
    lit-22 -sv build/test/launcher
    lit-22 -sv build/test --param extended
    lit-22 -sv build/test --param outside=FOLDER

Tests that run programs do so on the CPU device, and optimised on the simulated
GPU. With `extended`, only they are run: unoptimised on the simulated GPU, and
with AMD's code. The Fortran ones then also run optimised on the CPU device, and
are linked for real GPUs. A few slow tests require `extended`, and run only then.

The last runs the tests in FOLDER instead, with the stand-ins on PATH, so that
a suite written for the stock tools runs under Ferry unchanged.
"""

import importlib
import os
import shlex
import shutil
import sys

config = globals()["config"]
lit_config = globals()["lit_config"]

if not hasattr(config, "ferry_build"):
    lit_config.fatal("name tests through the build folder: build/test/...")

build = config.ferry_build
config.name = "Ferry"
sys.dont_write_bytecode = True
sys.path.append(os.path.dirname(__file__))
config.test_format = importlib.import_module("lit_format").FerryTest()
config.suffixes = [".mlir", ".f90", ".c", ".test"]
config.excludes = ["Inputs", "unit", "bench"]
config.test_source_root = os.path.join(config.ferry_source, "test")
config.test_exec_root = os.path.join(build, "test")

path = [os.path.join(build, "bin"), config.llvm_bindir, os.environ["PATH"]]
outside = lit_config.params.get("outside")
if outside:
    config.name = "Outside"
    config.test_source_root = os.path.abspath(outside)
    config.test_exec_root = os.path.join(build, "test", "outside")
    path.insert(0, os.path.join(build, "libexec", "ferry"))
config.environment["PATH"] = os.pathsep.join(path)
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

# With lld a small program links in a quarter of the time. The tests of installing and of
# the application keep the system's linker.
config.environment["COMPILER_PATH"] = os.path.join(build, "test", "fast-linker")

if "extended" in lit_config.params:
    config.available_features.add("extended")
if shutil.which("ptxas") and shutil.which("nvlink"):
    config.available_features.add("cuda-toolkit")

if config.sanitizer_runtime:
    config.available_features.add("sanitizers")
    # A report must abort: status 1 is what tests of bad input expect anyway.
    config.environment["ASAN_OPTIONS"] = "abort_on_error=1:verify_asan_link_order=0"
    config.environment["UBSAN_OPTIONS"] = "abort_on_error=1:print_stacktrace=1"
    leaks = os.path.join(config.ferry_source, "test", "stock-leaks.supp")
    config.environment["LSAN_OPTIONS"] = f'print_suppressions=0:suppressions="{leaks}"'

# Each test has a folder of its own for .mod files, so that two tests can both
# define a module of one name.
offload_flang = (
    "ferry flang -fopenmp -fopenmp-version=52 "
    "-fopenmp-targets=x86_64-pc-linux-gnu -module-dir %t.modules"
)
config.substitutions += [
    ("%offload-flang", offload_flang),
    ("%run", "env OMP_TARGET_OFFLOAD=MANDATORY timeout 60"),
    ("%python", shlex.quote(sys.executable)),
    ("%cmake", shlex.quote(config.cmake)),
    ("%stock-bin", shlex.quote(config.llvm_bindir)),
    ("%stock-lib", shlex.quote(config.llvm_libdir)),
    ("%plugin", shlex.quote(os.path.join(build, "lib", "FerryPlugin.so"))),
    ("%ferry-build", shlex.quote(build)),
    ("%ferry-source", shlex.quote(config.ferry_source)),
]

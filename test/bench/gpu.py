"""Measure Ferry's kernels for GPUs, beside CUDA's.

gpu_kernels.f90 is built by Ferry at -O2 and gpu_kernels.cu by nvcc. Their machine code needs
no GPU. Where the machine has an NVIDIA GPU, the programs are also timed on it, in turns.
"""

import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import machine_code
from launches import HERE, OPTIMIZED, PLAIN, fastest, print_heading, print_row, run


@dataclass(frozen=True)
class Kernel:
    title: str
    name: str
    peer: str
    marker: str  # An instruction that each turn of the innermost loop has once.


KERNELS = (
    Kernel("triad", "triad", "triad", "ST"),
    Kernel("triad, assumed shape", "strided", "triad", "ST"),
    Kernel("Jacobi", "jacobi", "jacobi", "ST"),
    Kernel("dot product", "dot", "dot", "DFMA"),
    Kernel("3-D stencil", "stencil", "stencil", "ST"),
    Kernel("matrix product", "product", "product", "DFMA"),
    Kernel("array reduction", "moments", "moments", "LDG"),
)
CUDA_TOOLS = ("nvcc", "cuobjdump", "nvdisasm")

Facts = TypeVar("Facts")


def facts_of(kernel: Kernel, image: Mapping[str, Facts]) -> Facts:
    return next(facts for name, facts in image.items() if f"P{kernel.name}_l" in name)


def build(ferry: Path, arch: str, program: Path, *options: str) -> Path:
    """Builds the Fortran program, and gives its GPU's image."""
    run(["env", "-C", program.parent, ferry, *options, "flang", "-O2", "-fopenmp",
         "-fopenmp-version=52", f"--offload-arch={arch}", HERE / "gpu_kernels.f90",
         "-Wl,--save-temps", "-o", program.name])
    return next(program.parent.glob(f"{program.name}.*.{arch}.img"))


def report_nvidia(ferry: Path, scratch: Path) -> None:
    run(["nvcc", "-arch=sm_90", "-cubin", HERE / "gpu_kernels.cu", "-o", scratch / "cuda.cubin"])
    peers = machine_code.read_cubin(scratch / "cuda.cubin")
    image = machine_code.read_cubin(build(ferry, "sm_90", scratch / "nvidia"))
    print_heading("Machine code for sm_90", "Kernel", "Registers", "CUDA's", "Stack", "CUDA's",
                  "Calls", "Inner loop", "CUDA's", "Of CUDA's")
    for kernel in KERNELS:
        ours, peer = facts_of(kernel, image), peers[kernel.peer]
        turn, peer_turn = (code.turn_length(kernel.marker) for code in (ours, peer))
        print_row(kernel.title, ours.registers, peer.registers, ours.stack, peer.stack, ours.calls,
                  f"{turn:.1f}", f"{peer_turn:.1f}", f"{turn / peer_turn:.2f}")


def report_amd(ferry: Path, llvm_bin: Path, scratch: Path) -> None:
    image = machine_code.read_code_object(build(ferry, "gfx90a", scratch / "amd"), llvm_bin)
    print_heading("Machine code for gfx90a", "Kernel", "Vector registers", "Scalar registers",
                  "Scratch")
    for kernel in KERNELS:
        facts = facts_of(kernel, image)
        print_row(kernel.title, facts.vector_registers, facts.scalar_registers, facts.scratch)


def report_times(ferry: Path, arch: str, scratch: Path, quick: bool) -> None:
    programs = {PLAIN: scratch / "plain", OPTIMIZED: scratch / "optimized"}
    build(ferry, arch, programs[PLAIN])
    build(ferry, arch, programs[OPTIMIZED], "--optimize")
    cuda = {"CUDA": scratch / "cuda"}
    run(["nvcc", "-O2", f"-arch={arch}", HERE / "gpu_kernels.cu", "-o", cuda["CUDA"]])
    side, launches, batches = (128, 5, 2) if quick else (400, 20, 5)
    print_heading(f"A launch on {side**3:,} doubles on {arch}, in microseconds", "Kernel",
                  *programs, *cuda, "Throughput, of CUDA's", "Optimised, of CUDA's")
    for kernel in KERNELS:
        seconds = (fastest(programs, 1, [kernel.name, side, launches, batches])
                   | fastest(cuda, 1, [kernel.peer, side, launches, batches]))
        print_row(kernel.title, *(f"{time * 1e6:.0f}" for time in seconds.values()),
                  *(f"{seconds['CUDA'] / seconds[name]:.2f}" for name in programs))


def nvidia_gpu(llvm_bin: Path) -> str | None:
    found = subprocess.run([llvm_bin / "offload-arch"], capture_output=True, text=True, check=False)
    return next((arch for arch in found.stdout.split() if arch.startswith("sm_")), None)


def report(ferry: Path, llvm_bin: Path, quick: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        report_amd(ferry, llvm_bin, Path(scratch))
        if missing := [tool for tool in CUDA_TOOLS if not shutil.which(tool)]:
            print(f"\nNVIDIA's code is not measured: PATH lacks {', '.join(missing)}.")
            return
        report_nvidia(ferry, Path(scratch))
        if arch := nvidia_gpu(llvm_bin):
            report_times(ferry, arch, Path(scratch), quick)
        else:
            print("\nNo kernel is timed: this machine has no NVIDIA GPU.")

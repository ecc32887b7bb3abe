"""What a GPU's image says about its kernels: registers, stack, calls and loops."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from launches import run


@dataclass(frozen=True)
class Instruction:
    address: int
    operation: str
    operands: str


@dataclass(frozen=True)
class NvidiaKernel:
    registers: int
    stack: int
    code: Sequence[Instruction]

    @property
    def calls(self) -> int:
        return sum(line.operation.startswith("CALL") for line in self.code)

    def loops(self) -> list[Sequence[Instruction]]:
        """The code from the target of each backward branch to that branch."""
        found: list[Sequence[Instruction]] = []
        for branch in self.code:
            target = re.search(r"0x([0-9a-f]+)$", branch.operands)
            if branch.operation.startswith("BRA") and target:
                found.append([line for line in self.code
                              if int(target[1], 16) <= line.address <= branch.address])
        return found

    def turn_length(self, marker: str) -> float:
        """The instructions of one turn of the source's innermost loop.

        A turn is known to have one instruction of the marker's kind, which tells how far
        the compiler has unrolled it. It also multiplies, as the loops of a reduction do not.
        Of several versions of the loop, the leanest counts.
        """
        counts = [(len(loop), sum(line.operation.startswith(marker) for line in loop))
                  for loop in self.loops()
                  if any(line.operation.startswith(("DMUL", "DFMA")) for line in loop)]
        return min(length / markers for length, markers in counts if markers)


@dataclass(frozen=True)
class AmdKernel:
    vector_registers: int
    scalar_registers: int
    scratch: int


def read_cubin(cubin: Path) -> dict[str, NvidiaKernel]:
    kernels = {}
    usage = run(["cuobjdump", "-res-usage", cubin]).stdout
    for name, registers, stack in re.findall(r"Function (\S+):\s+REG:(\d+) STACK:(\d+)", usage):
        listing = run(["cuobjdump", "-sass", "-fun", name, cubin]).stdout
        lines = re.findall(r"^\s+/\*([0-9a-f]+)\*/\s+(?:@\S+ )?([^\s;]+)([^;]*);", listing, re.M)
        kernels[name] = NvidiaKernel(int(registers), int(stack), [
            Instruction(int(address, 16), operation, operands.strip())
            for address, operation, operands in lines])
    return kernels


def read_code_object(image: Path, llvm_bin: Path) -> dict[str, AmdKernel]:
    kernels = {}
    notes = run([llvm_bin / "llvm-readelf", "--notes", image]).stdout
    for text in re.split(r"^  - (?=\.)", notes, flags=re.M)[1:]:
        fields = dict(re.findall(r"^    \.(\w+): +(\S+)$", text, re.M))
        kernels[fields["name"]] = AmdKernel(int(fields["vgpr_count"]), int(fields["sgpr_count"]),
                                            int(fields["private_segment_fixed_size"]))
    return kernels

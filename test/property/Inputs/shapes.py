"""Types with their x86-64 layout, and the variables and maps that cases are made of."""

import itertools
import math
from dataclasses import dataclass, field

POINTER_SIZE = 8


def round_up(number, multiple):
    return -(-number // multiple) * multiple


@dataclass
class Scalar:
    text: str
    size: int
    align: int


class Pointer:
    text, size, align = "!llvm.ptr", POINTER_SIZE, POINTER_SIZE

    def __init__(self, target):
        self.target = target


class Array:
    """`extents` are listed fastest first, as bounds are."""

    def __init__(self, element, extents):
        self.element, self.extents = element, extents
        self.size, self.align = element.size * math.prod(extents), element.align
        self.text = element.text
        for extent in extents:
            self.text = f"!llvm.array<{extent} x {self.text}>"

    def pitch(self, dimension):
        return self.element.size * math.prod(self.extents[:dimension])

    def offsets(self, section=None):
        """Where the elements are that a section names: one range for each dimension."""
        ranges = section or [range(extent) for extent in self.extents]
        return sorted(sum(i * self.pitch(d) for d, i in enumerate(index))
                      for index in itertools.product(*ranges))


class Record:
    """A descriptor has one pointer, and no program changes its other fields while it is mapped."""

    def __init__(self, fields, is_descriptor=False):
        self.fields, self.is_descriptor = fields, is_descriptor
        self.offsets, end = [], 0
        for item in fields:
            self.offsets.append(round_up(end, item.align))
            end = self.offsets[-1] + item.size
        self.align = max(item.align for item in fields)
        self.size = round_up(end, self.align)
        self.text = f"!llvm.struct<({', '.join(item.text for item in fields)})>"


def follow(record, path):
    """The type and the offset of the field that an index path names."""
    offset = 0
    for index in path:
        if isinstance(record, Array):
            record, offset = record.element, offset + index * record.element.size
        else:
            record, offset = record.fields[index], offset + record.offsets[index]
    return record, offset


def parts(shape, offset=0):
    """A type and everything within it, each with its offset."""
    yield shape, offset
    if isinstance(shape, Record):
        for item, start in zip(shape.fields, shape.offsets):
            yield from parts(item, offset + start)
    elif isinstance(shape, Array) and not isinstance(shape.element, Scalar):
        for start in shape.offsets():
            yield from parts(shape.element, offset + start)


@dataclass(eq=False)
class Variable:
    number: int
    shape: object
    pointers: dict = field(default_factory=dict)  # offset to Variable, or to None for null
    frozen: set = field(default_factory=set)  # the offsets of pointers' and descriptors' bytes


@dataclass(eq=False)
class Map:
    """One list item. If it names a pointer and has `is_pointee`, the data behind it is meant."""

    shape: object
    words: frozenset
    path: tuple = ()
    section: list = None
    members: list = field(default_factory=list)
    is_partial: bool = False
    is_pointee: bool = False
    attach: str = None  # "implied" in LLVM 22's spelling; else "auto", "always" or "never"
    mapper: object = None
    by_copy: bool = False


@dataclass(eq=False)
class Mapper:
    name: str
    map: Map

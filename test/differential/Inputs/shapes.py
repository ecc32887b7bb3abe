"""Types, variables, and places: a place is a variable followed by fields and dereferences.

All data is in arrays of four integers. Everything else exists to give those arrays more names.
"""

from dataclasses import dataclass
from functools import cache, cached_property

LENGTH = 4
FOLLOW = "*"
LONGEST_CHAIN = 3


@dataclass(frozen=True, eq=False)
class Numbers:
    pass


@dataclass(frozen=True)
class Pointer:
    target: object
    owns: bool = False  # a Fortran allocatable


@dataclass(frozen=True, eq=False)
class Record:
    name: str
    fields: tuple  # of (name, shape)

    def index(self, field):
        return [name for name, _ in self.fields].index(field)


NUMBERS = Numbers()
POINTER = Pointer(NUMBERS)
ALLOCATABLE = Pointer(NUMBERS, owns=True)
LEAF = Record("leaf", (("v", NUMBERS), ("p", POINTER)))
PAIR = Record("pair", (("p", POINTER), ("q", POINTER), ("v", NUMBERS)))
LINK = Record("link", (("n", Pointer(LEAF)), ("v", NUMBERS)))
HEAD = Record("head", (("v", NUMBERS), ("n", Pointer(LINK)), ("p", POINTER)))
OWNER = Record("owner", (("a", ALLOCATABLE), ("v", NUMBERS)))
TWIG = Record("twig", LEAF.fields)  # choose_maps.py says why it is not a leaf
RECORDS = [LEAF, PAIR, LINK, HEAD, OWNER, TWIG]


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    shape: object
    storage: str = "local"  # or global, heap, parameter, alias
    is_target: bool = True  # if not, no pointer points to it, and a parameter is noalias
    assumes_shape: bool = False


def after(shape, step):
    return shape.target if step == FOLLOW else shape.fields[shape.index(step)][1]


def steps_from(shape):
    if isinstance(shape, Record):
        return [name for name, _ in shape.fields]
    return [FOLLOW] if isinstance(shape, Pointer) else []


@dataclass(frozen=True)
class Place:
    variable: Variable
    steps: tuple = ()

    def __truediv__(self, step):
        return Place(self.variable, self.steps + (step,))

    def walk(self):
        """Each step, with the shape that it starts from."""
        shape = self.variable.shape
        for step in self.steps:
            yield shape, step
            shape = after(shape, step)

    @cached_property
    def shape(self):
        shape = self.variable.shape
        for step in self.steps:
            shape = after(shape, step)
        return shape

    @property
    def depth(self):
        return self.steps.count(FOLLOW)

    @property
    def is_target(self):
        return self.variable.is_target or any(
            step == FOLLOW and not shape.owns for shape, step in self.walk())

    @cache
    def below(self, depth=LONGEST_CHAIN):
        """This place, and all that are reached from it through so many pointers."""
        return [self] + [place for step in steps_from(self.shape) if step != FOLLOW or depth
                         for place in (self / step).below(depth - (step == FOLLOW))]

    def slots(self):
        """The pointers that lie in this place."""
        return [place for place in self.below(0) if isinstance(place.shape, Pointer)]

"""The small language in which cases are composed. interpret.py gives it its meaning, and
spell_mlir.py and spell_fortran.py write it down. Most statements serve host and device alike.
"""

from dataclasses import dataclass, field

from shapes import Place, Variable


@dataclass
class Link:
    """Maps what a pointer points to, attaches the pointer, or both."""
    slot: Place
    motion: str  # to, from, tofrom or alloc; None if it only attaches
    attach: str = "implied"  # by LLVM 22's rules; by the newer ones: attach, always or never


@dataclass
class Map:
    """A list item with its pointer members. Without a place, it is one link on its own."""
    place: Place
    motion: str
    links: list
    name: Variable = None  # what a kernel calls the place
    always: bool = False
    is_partial: bool = False
    is_implicit: bool = False
    is_loose: bool = False  # its pointees follow it as operands, but are not its members


@dataclass
class Fill:
    place: Place
    first: int


@dataclass
class Assign:
    """place[index] = source[source_index] + constant, or += if it accumulates."""
    place: Place
    index: int
    source: Place
    source_index: int
    constant: int
    accumulates: bool


@dataclass
class Reduce:
    """Two turns of a parallel loop, which accumulate through a reduction clause."""
    turn: Assign


@dataclass
class Show:
    """Prints by value. A routine that took every array's address would make all look related."""
    place: Place


@dataclass
class Allocate:
    slot: Place


@dataclass
class Point:
    slot: Place
    target: Place


@dataclass
class Swap:
    """Exchanges two pointers, or two allocatables by move_alloc."""
    first: Place
    second: Place


@dataclass
class Alias:
    """Names a place anew. The compiler cannot tell that the name is never the decoy's."""
    name: Variable
    place: Place
    decoy: Place
    way: str
    body: list = field(default_factory=list)


@dataclass
class Twice:
    body: list


@dataclass
class Private:
    """A parallel region with a copy of one variable. Its primary thread runs the body."""
    variable: Variable
    clause: str
    body: list = field(default_factory=list)


@dataclass
class Routine:
    name: str
    parameters: list
    on_device: bool
    body: list = field(default_factory=list)


@dataclass
class Call:
    routine: Routine
    arguments: list


@dataclass
class Update:
    place: Place
    motion: str


@dataclass
class Region:
    """`target data`, or an `enter data` that ends with a `release` or a `delete`."""
    maps: list
    form: str
    body: list = field(default_factory=list)


@dataclass
class Kernel:
    maps: list
    body: list = field(default_factory=list)


def variables_in(part):
    """The variables that statements mention, without those in the routines that they call."""
    if isinstance(part, Variable):
        return {part}
    if isinstance(part, list):
        return set().union(*map(variables_in, part))
    if isinstance(part, Routine) or not hasattr(part, "__dict__"):
        return set()
    return variables_in(list(vars(part).values()))

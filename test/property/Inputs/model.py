"""OpenMP's rules for a device data environment, byte by byte.

It knows nothing of runtime entries. A construct names bytes of variables, each
with a map type. A variable's named bytes get device storage and a reference
count together, which a construct changes once. Data moves when the storage is
made or given up, or under `always`. An attached pointer moves in neither direction.
`delete` on a pointee only releases its pointer, and a descriptor that is a member.
"""

from dataclasses import dataclass, field

from shapes import POINTER_SIZE, Array, Map, Record, follow

ANY = None  # a byte whose value the rules leave open
ABSENT = "absent"
PASSED_TO_MAPPERS = {"always", "delete", "ompx_hold"}


@dataclass(frozen=True)
class AddressByte:
    """One byte of a variable's host address."""

    variable: int
    index: int


@dataclass
class Piece:
    offsets: set
    words: frozenset


@dataclass
class Demand:
    """What one construct asks of one variable."""

    pieces: list = field(default_factory=list)
    reserved: set = field(default_factory=set)  # may get storage without being named
    attachments: list = field(default_factory=list)  # of (offset, pointee or None, mode)

    def named(self):
        return set().union(*(piece.offsets for piece in self.pieces))

    def says(self, word):
        return any(word in piece.words for piece in self.pieces)


def span(start, size):
    return set(range(start, start + size))


def named_bytes(shape, section, start):
    if section is None:
        return span(start, shape.size)
    return set().union(*(span(start + at, shape.element.size) for at in shape.offsets(section)))


def describes_pointee(member, members):
    """Whether a member is a Fortran descriptor whose data are mapped too."""
    return (isinstance(member.shape, Record) and member.shape.is_descriptor
            and len(member.shape.fields) > 3
            and any(other.is_pointee and other.path == member.path + (0,) for other in members))


def add_demands(demands, item, variable, start=0, outer=None, in_kernel=False):
    """Adds what a list item asks for. `outer` is the map type that a mapper was used with."""
    demand = demands.setdefault(variable, Demand())
    words = item.words
    if outer is not None:
        words = (words & outer & {"to", "from"}) | (outer & PASSED_TO_MAPPERS)
    # A mapper's user has named the whole record.
    spared = {"delete"} if outer is None else set()
    if item.is_pointee:
        pointee = variable.pointers[start]
        if item.attach == "implied":
            demand.pieces.append(Piece(span(start, POINTER_SIZE), words - spared))
        demand.attachments.append((start, pointee, item.attach))
        if pointee:
            data = Map(pointee.shape, item.words, section=item.section, mapper=item.mapper)
            add_demands(demands, data, pointee, 0, outer)
        return
    offsets = named_bytes(item.shape, item.section, start)
    if item.mapper:
        demand.reserved |= offsets
        for at in item.shape.offsets(item.section) if isinstance(item.shape, Array) else [0]:
            add_demands(demands, item.mapper.map, variable, start + at, words)
        return
    of_members = set()
    for member in item.members:
        at = start + follow(item.shape, member.path)[1]
        first = len(demand.pieces)
        add_demands(demands, member, variable, at, outer)
        if describes_pointee(member, item.members):
            demand.pieces[first].words -= spared
        if not member.is_pointee or member.attach == "implied":
            section = None if member.is_pointee else member.section
            of_members |= named_bytes(member.shape, section, at)
        elif len(item.members) > 1 or outer is not None or in_kernel:
            # Naming a pointee does not map its pointer, but this one lies in mapped storage.
            demand.pieces.append(Piece(span(at, POINTER_SIZE), words - {"to", "from"} - spared))
    if not item.is_partial:
        # A member moves by its own map type alone.
        demand.pieces.append(Piece(offsets - of_members, words))
    if not offsets and item.path:
        demand.reserved |= span(start, item.shape.size)


@dataclass(eq=False)
class Storage:
    bytes: dict
    count: int = 0
    attached: dict = field(default_factory=dict)  # a pointer's offset to Storage, if known
    perhaps_attached: set = field(default_factory=set)  # bytes of pointers to empty sections


class Model:
    def __init__(self, variables):
        self.variables, self.device, self.host, self.epoch = variables, {}, {}, 0
        self.refill()

    def refill(self):
        self.epoch += 1
        for v in self.variables:
            self.host[v] = [(v.number * 89 + i * 7 + (i not in v.frozen) * self.epoch * 53) % 251
                            for i in range(v.shape.size)]
            for offset, pointee in v.pointers.items():
                self.host[v][offset:offset + POINTER_SIZE] = [
                    AddressByte(pointee.number, i) if pointee else 0 for i in range(POINTER_SIZE)]

    def device_bytes(self, variable):
        storage = self.device.get(variable)
        return [storage.bytes.get(i, ANY) if storage else ABSENT
                for i in range(variable.shape.size)]

    def conforms(self, demands):
        """A program may not add to the storage that a variable already has."""
        return all(demand.named() | demand.reserved <= self.device[variable].bytes.keys()
                   for variable, demand in demands.items() if variable in self.device)

    def is_present(self, demands):
        return all(variable in self.device and demand.named()
                   and all(pointee for _, pointee, _ in demand.attachments)
                   for variable, demand in demands.items())

    def move(self, variable, demand, direction, anyway):
        storage = self.device[variable]
        source, sink = self.host[variable], storage.bytes
        if direction == "from":
            source, sink = sink, source
        moving = [piece for piece in demand.pieces
                  if direction in piece.words and (anyway or "always" in piece.words)]
        kept = set().union(*(span(offset, POINTER_SIZE) for offset in storage.attached))
        # libomptarget 22 skips an `always, to` copy that has an attached pointer in its range.
        skips = direction == "to" and not anyway
        certain = set().union(*(piece.offsets for piece in moving
                                if not (skips and piece.offsets & kept)))
        for i in set().union(*(piece.offsets for piece in moving)) - kept:
            sink[i] = source[i] if i in certain or sink[i] == source[i] else ANY
        for i in set().union(*(piece.offsets for piece in moving)) & storage.perhaps_attached:
            sink[i] = ANY

    def enter(self, demands):
        fresh = set()
        for variable, demand in demands.items():
            if not demand.named():
                continue
            if variable not in self.device:
                self.device[variable] = Storage(dict.fromkeys(demand.named() | demand.reserved))
                fresh.add(variable)
            self.device[variable].count += 1
            self.move(variable, demand, "to", variable in fresh)
        for variable, demand in demands.items():
            for offset, pointee, mode in demand.attachments:
                is_new = variable in fresh or pointee in fresh
                if mode in ("implied", "always") or (mode == "auto" and is_new):
                    self.attach(variable, offset, pointee, mode, demands)

    def attach(self, variable, offset, pointee, mode, demands):
        storage = self.device.get(variable)
        if not storage or offset not in storage.bytes or (not pointee and mode != "implied"):
            return
        has_data = pointee and demands[pointee].named()
        if not has_data and mode != "implied" and offset not in storage.attached:
            storage.perhaps_attached |= span(offset, POINTER_SIZE)
        storage.attached[offset] = self.device[pointee] if has_data else None
        storage.bytes.update(dict.fromkeys(span(offset, POINTER_SIZE), ANY if pointee else 0))

    def leave(self, demands):
        for variable, demand in demands.items():
            storage = self.device.get(variable)
            if not storage or not demand.named():
                continue
            storage.count = 0 if demand.says("delete") else storage.count - 1
            self.move(variable, demand, "from", storage.count == 0)
            if storage.count == 0:
                del self.device[variable]

    def update(self, demands):
        for variable, demand in demands.items():
            if variable in self.device:
                self.move(variable, demand, "to", True)
                self.move(variable, demand, "from", True)

    def leads_to_device(self, variable, offset):
        """Whether the device's copy of a pointer points at the device's copy of its target."""
        target = self.device.get(variable.pointers[offset])
        return (target is not None and variable in self.device
                and self.device[variable].attached.get(offset) is target)

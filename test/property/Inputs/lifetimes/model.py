"""What the host and the device hold, by the rules of Fortran and OpenMP.

Only the host's statements change where a holder points; no construct does. A value is None where it
is undefined or stale. A step raises Refused if it has no certain result, reads such a value, or
copies one over a newer one.
"""

from collections import namedtuple
from dataclasses import dataclass, field

from variables import Field, Holder, Record

View = namedtuple("View", "array lower")  # where a holder points
Clause = namedtuple("Clause", "motion items always", defaults=[False])
Held = namedtuple("Held", "clause arrays")  # a clause, and the arrays that it stood for


class Refused(Exception):
    pass


def require(condition):
    if not condition:
        raise Refused


@dataclass
class Values:
    host: list
    device: list = None  # while it is present
    count: int = 0
    is_allocatable: bool = False

    def copy(self, direction, part=slice(None)):
        source, target = (self.host, self.device)[::1 if direction == "to" else -1]
        require(all(new is not None or old is None for new, old in zip(source[part], target[part])))
        target[part] = source[part]

    def write(self, on_device, values):
        stale = [None] * len(values)
        if on_device:
            self.host, self.device = stale, values
        else:
            self.host, self.device = values, self.device and stale

    def read_on_device(self):
        require(self.device and None not in self.device)
        return self.device


@dataclass
class Residence:
    """OpenMP leaves open whether a map of a component counts as one of its record. So the two are
    counted apart, and no step is taken for which that matters."""
    whole: int = 0
    parts: int = 0
    members: frozenset = frozenset()  # what is mapped, if the whole is not
    attached: dict = field(default_factory=dict)  # the view that each holder has on the device


def goes(direction, clause):
    return clause.motion in (direction, "tofrom")


class Model:
    def __init__(self, holders, records):
        self.records = {record.name: record for record in records}
        self.views = dict.fromkeys(holders)
        self.arrays = []
        self.fields = {item: Values([0]) for record in records for item in record.fields}
        self.residences = {name: Residence() for name in self.records}
        self.regions = []

    def values(self, item):
        if isinstance(item, Field):
            return self.fields[item]
        require(self.views[item])
        return self.arrays[self.views[item].array]

    def point(self, holder, view):
        """A region's map of a record covers its allocatables, which must then stay as they are."""
        require(holder.is_pointer or not any(self.records.get(holder.record) in held.clause.items
                                             for held in self.regions))
        self.views[holder] = view

    def allocate(self, holder, lower, values):
        require(holder.is_pointer or not self.views[holder])
        self.arrays.append(Values(values, is_allocatable=not holder.is_pointer))
        self.point(holder, View(len(self.arrays) - 1, lower))

    def deallocate(self, holder):
        """Returns the other pointers to the array, which the program must nullify."""
        values = self.values(holder)
        require(not values.count and values.is_allocatable != holder.is_pointer)
        array = self.views[holder].array
        losers = [other for other, view in self.views.items() if view and view.array == array]
        for loser in losers:
            self.point(loser, None)
        return [loser for loser in losers if loser != holder]

    def hold(self, clause):
        views = [self.views[item] for item in clause.items if isinstance(item, Holder)]
        arrays = [view.array for view in views if view]
        require(len(set(arrays)) == len(arrays))
        return Held(clause, arrays)

    def groups(self, clause):
        """Each record that the clause touches, whether it names all of it, and which members."""
        for record in self.records.values():
            members = frozenset(item for item in clause.items
                                if not isinstance(item, Record) and item.record == record.name)
            if members or record in clause.items:
                yield record, record in clause.items, members

    def unnamed(self, record, members):
        """The allocated components that a map of the record may or may not take with it."""
        return [self.values(holder) for holder in record.holders
                if not holder.is_pointer and self.views[holder] and holder not in members]

    def moved_fields(self, record, is_whole, members):
        fields = [self.fields[item] for item in record.fields if is_whole or item in members]
        require(all(values.device for values in fields))
        return fields

    def enter(self, clause):
        held = self.hold(clause)
        for record, is_whole, members in self.groups(clause):
            self.enter_record(record, is_whole, members, clause)
        for values in (self.arrays[array] for array in held.arrays):
            values.count += 1
            values.device = values.device or [None] * len(values.host)
            if goes("to", clause) and (values.count == 1 or clause.always):
                values.copy("to")
        return held

    def enter_record(self, record, is_whole, members, clause):
        residence = self.residences[record.name]
        is_new = not residence.whole
        # Where a part of a record is present, no other part may be mapped.
        require(not (is_new and residence.parts) or not is_whole and members == residence.members)
        if is_whole:
            # The runtime skips `always, to` for a block with an attached pointer.
            require(not self.unnamed(record, members) and (is_new or not clause.always))
            residence.whole += 1
            for item in record.fields if is_new else []:
                self.fields[item].device = [None]
        else:
            residence.parts += 1
            residence.members = members
        for values in self.moved_fields(record, is_whole, members):
            if goes("to", clause) and (is_new or clause.always):
                values.copy("to")
        for holder in members.intersection(record.holders):
            residence.attached[holder] = self.views[holder]

    def leave(self, held):
        clause = held.clause
        for record, is_whole, members in self.groups(clause):
            self.leave_record(record, is_whole, members, clause)
        for array in held.arrays:
            values = self.arrays[array]
            if values.count:
                values.count = 0 if clause.motion == "delete" else values.count - 1
                require(values.count >= sum(array in region.arrays for region in self.regions))
                if goes("from", clause) and (not values.count or clause.always):
                    values.copy("from")
            if not values.count:
                values.device = None
                self.detach(array)

    def detach(self, array):
        for residence in self.residences.values():
            residence.attached = {holder: view for holder, view in residence.attached.items()
                                  if view and view.array != array}

    def leave_record(self, record, is_whole, members, clause):
        residence = self.residences[record.name]
        regions = [whole for region in self.regions
                   for other, whole, _ in self.groups(region.clause) if other == record]
        fields = self.moved_fields(record, is_whole, members)
        if not is_whole:
            require(residence.parts > regions.count(False))
            require(residence.whole or members == residence.members)
            # `delete` on a field takes its record with it.
            require(clause.motion != "delete" or not fields and residence.whole)
            residence.parts -= 1
        else:
            require(not any(values.count for values in self.unnamed(record, members)))
            if clause.motion == "delete":
                require(not regions)
                residence.whole = residence.parts = 0
            else:
                require(residence.whole > regions.count(True))
                residence.whole -= 1
                require(residence.whole or not residence.parts)
        if goes("from", clause) and (not residence.whole or clause.always):
            for values in fields:
                values.copy("from")
        if not residence.whole and not residence.parts:
            residence.attached = {}
            for item in record.fields:
                self.fields[item].device = None

    def update(self, direction, item, part=slice(None)):
        if isinstance(item, Record):
            require(all(values.device in (None, values.host) for values in self.unnamed(item, [])))
            for values in self.moved_fields(item, True, []):
                values.copy(direction)
        elif self.values(item).device:
            self.values(item).copy(direction, part)
        else:
            require(isinstance(item, Holder))

    def require_reachable(self, item):
        """A kernel may use a component that no clause names if its record leads to it."""
        residence = self.residences[item.record]
        require(residence.whole)
        require(all(values.count for values in self.unnamed(self.records[item.record], [])))
        require(isinstance(item, Field) or residence.attached.get(item) == self.views[item])

    def observe(self):
        """The argument for each of the case's calls to report.f90, and the lines that they print.
        A line is its text, and the array whose address follows, if one does."""
        masks, lines = [], []
        for item in [*self.views, *self.fields]:
            view = self.views.get(item)
            host = self.values(item).host if view or item in self.fields else []
            if view:
                is_present = int(self.values(item).count > 0)
                bounds = f"{view.lower} {view.lower + len(host) - 1}"
                lines.append((f"{item.name} {bounds} {is_present}", view.array))
            elif item in self.views:
                lines.append((item.name, None))
            masks.append(sum(1 << k for k, value in enumerate(host) if value is not None))
            lines += [(f"{item.name} {value}", None) for value in host if value is not None]
        for name, residence in self.residences.items():
            masks.append(int(bool(residence.whole or not residence.parts)))
            lines += [(f"{name} {min(residence.whole, 1)}", None)] * masks[-1]
        return masks, lines

"""Runs statements on the model of machine.py, which yields what a case must print.

A frame binds variables to references. Besides its location, a reference remembers how it was
reached: by which noalias parameters, so that their promise can be checked, and by which kinds
of attached pointer, so that a failure can say how the lost data was written.
"""

from collections import namedtuple
from dataclasses import dataclass, replace

from machine import UNDEFINED, Address, Entry, require, within
from shapes import ALLOCATABLE, FOLLOW, LENGTH, Place, Record, Variable

Reference = namedtuple("Reference", "location promises map route", defaults=[(), None, ()])
OWN_MAP = "its own map"


@dataclass(frozen=True)
class Frame:
    names: dict
    on_device: bool = False
    private: tuple = None  # the location of the copy, within a parallel region

    def binding(self, name, reference):
        return replace(self, names={**self.names, name: reference})


class Interpreter:
    def __init__(self, machine, loses_pointers):
        self.machine, self.globals = machine, {}
        self.loses_pointers = loses_pointers

    def run(self, statements, frame):
        for statement in statements:
            getattr(self, type(statement).__name__.lower())(statement, frame)

    def new_object(self, shape):
        location = (self.machine.tick(),)
        for place in Place(Variable("", shape)).below(0):
            if not isinstance(place.shape, Record):
                self.machine.host[location + place.steps] = UNDEFINED
        return Reference(location)

    def route_through(self, reference):
        made = self.machine.attachments.get(reference.location)
        if not made or reference.location in self.machine.redirected:
            return "a pointer that a kernel set"
        if made.construct != self.machine.construct:
            return "a pointer that an earlier construct attached"
        if made.attach != "implied":
            return "a pointer that an attach map set"
        return OWN_MAP if made.map is reference.map else "a second name for a pointer"

    def resolve(self, place, frame):
        reference = frame.names[place.variable]
        for shape, step in place.walk():
            if step != FOLLOW:
                reference = reference._replace(location=reference.location + (step,))
                continue
            self.machine.accesses.append((reference, False))
            route = (self.route_through(reference),) if frame.on_device else ()
            reference = Reference(self.machine.follow(reference.location, frame.on_device),
                                  reference.promises if shape.owns else (),
                                  reference.map, reference.route + route)
        return reference

    def read(self, place, frame):
        reference = self.resolve(place, frame)
        self.machine.accesses.append((reference, False))
        return self.machine.load(reference.location, frame.on_device)

    def write(self, place, value, frame):
        reference = self.resolve(place, frame)
        self.machine.accesses.append((reference, True))
        self.machine.store(reference.location, value, frame.on_device)
        if frame.on_device and isinstance(value, Address):
            require(self.loses_pointers or reference.location[:1] == frame.private)
        if frame.on_device and self.machine.is_new(reference.location):
            self.machine.notes += [(reference.location, f"written through {route}")
                                   for route in reference.route if route != OWN_MAP]

    def fill(self, s, frame):
        self.write(s.place, tuple(range(s.first, s.first + LENGTH)), frame)

    def assign(self, s, frame):
        values = list(self.read(s.place, frame))
        term = self.read(s.source, frame)[s.source_index] if s.source else 0
        values[s.index] = values[s.index] * s.accumulates + term + s.constant
        require(values[s.index] < 2 ** 31)
        self.write(s.place, tuple(values), frame)

    def reduce(self, s, frame):
        require(not frame.private)
        if s.turn.source:
            require(self.resolve(s.turn.source, frame).location
                    != self.resolve(s.turn.place, frame).location)
        self.run([s.turn] * 2, frame)

    def show(self, s, frame):
        self.machine.output.append((self.resolve(s.place, frame).location,
                                    self.read(s.place, frame)))

    def allocate(self, s, frame):
        self.write(s.slot, Address(self.new_object(s.slot.shape.target).location), frame)

    def point(self, s, frame):
        location = self.resolve(s.target, frame).location
        address = self.machine.device_address(location) if frame.on_device else Address(location)
        self.write(s.slot, address, frame)

    def swap(self, s, frame):
        first, second = self.read(s.first, frame), self.read(s.second, frame)
        require(first != second)
        if s.first.shape.owns and not (s.first.is_target and s.second.is_target):
            # Pointers follow a move_alloc only into a target.
            require(sum(value in (first, second) for value in self.machine.host.values()) == 2)
        self.write(s.first, second, frame)
        self.write(s.second, first, frame)

    def alias_frame(self, s, frame):
        self.resolve(s.decoy, frame)
        return frame.binding(s.name, self.resolve(s.place, frame))

    def alias(self, s, frame):
        self.run(s.body, self.alias_frame(s, frame))

    def twice(self, s, frame):
        self.run(s.body * 2, frame)

    def private_frame(self, s, frame):
        require(not frame.private)
        machine, own = self.machine, self.new_object(s.variable.shape)
        machine.create(own.location)
        if s.clause == "firstprivate":
            for cell in machine.cells(own.location):
                machine.device[cell] = self.read(Place(s.variable, cell[1:]), frame)
        return replace(frame.binding(s.variable, own), private=own.location)

    def private(self, s, frame):
        inner = self.private_frame(s, frame)
        start, original = len(self.machine.accesses), frame.names[s.variable].location
        self.run(s.body, inner)
        require(not any(within(reference.location, original)
                        for reference, _ in self.machine.accesses[start:]))
        self.machine.destroy(inner.private)

    def call_frame(self, s, frame):
        names = {} if frame.on_device else dict(self.globals)
        for parameter, argument in zip(s.routine.parameters, s.arguments):
            reference = self.resolve(argument, frame)
            promise = () if parameter.is_target else (self.machine.tick(),)
            names[parameter] = reference._replace(promises=reference.promises + promise)
        return replace(frame, names=names)

    def call(self, s, frame):
        inner = self.call_frame(s, frame)
        promised = [(inner.names[parameter].promises[-1], self.storage_of(parameter, inner))
                    for parameter in s.routine.parameters if not parameter.is_target]
        start = len(self.machine.accesses)
        self.run(s.routine.body, inner)
        for promise, locations in promised:
            accesses = [(reference, writes) for reference, writes in self.machine.accesses[start:]
                        if any(within(reference.location, outer) for outer in locations)]
            require(all(promise in reference.promises for reference, _ in accesses)
                    or not any(writes for _, writes in accesses))

    def storage_of(self, variable, frame):
        location = frame.names[variable].location
        return [location] + [self.machine.host[location + slot.steps].location
                             for slot in Place(variable).slots() if slot.shape == ALLOCATABLE]

    def update(self, s, frame):
        self.machine.update(Entry(self.resolve(s.place, frame).location, s.motion, None))

    def link_entry(self, item, link, frame):
        slot = self.resolve(link.slot, frame).location
        target = self.resolve(link.slot / FOLLOW, frame).location
        holder = self.resolve(item.place, frame).location if item.place else slot
        if target[0] in (slot[0], holder[0]):
            self.machine.notes.append((target[:1], "in a record that points into itself"))
        if item.is_loose:
            self.machine.notes.append((holder[:1], "mapped beside a pointee that is no member"))
        if not item.place and link.attach == "implied":
            # The runtime takes a count on this pointer that only `delete` gives back.
            block = self.machine.block_of(slot)
            require(block and self.machine.blocks[block].is_pinned)
        return Entry(target, link.motion, item, slot, link.attach)

    def entries(self, maps, frame):
        """Flang puts partial maps after whole ones, and implicit ones last."""
        entries = []
        for item in sorted(maps, key=lambda item: (item.is_implicit, item.is_partial)):
            if item.place:
                place = item.links[0].slot if item.is_partial else item.place
                entries.append(Entry(self.resolve(place, frame).location, item.motion, item))
            entries += [self.link_entry(item, link, frame) for link in item.links]
        return entries

    def open(self, s, frame):
        entries = self.entries(s.maps, frame)
        self.machine.enter(entries, pins=getattr(s, "form", None) == "delete")
        return entries

    def region(self, s, frame):
        before = dict(self.machine.blocks)
        entries = self.open(s, frame)
        self.run(s.body, frame)
        self.machine.leave(entries if s.form == "data" else self.entries(s.maps, frame))
        require(self.machine.blocks == before)

    def kernel_frame(self, s, frame):
        names = {item.name: self.resolve(item.place, frame)._replace(map=item)
                 for item in s.maps if item.name}
        for item in s.maps:
            if item.is_partial:  # its name reaches no other block of the record
                record = names[item.name].location
                require(sum(within(block, record) for block in self.machine.blocks) <= 1)
        return Frame(names, on_device=True)

    def kernel(self, s, frame):
        entries = self.open(s, frame)
        self.run(s.body, self.kernel_frame(s, frame))
        self.machine.leave(entries)

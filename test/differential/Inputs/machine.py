"""The memory of host and device, and OpenMP's rules for moving data between them.

A location is an object's number followed by field names. A cell is the location of one array or
one pointer. A block is a location that is present on the device. Whatever a conforming program
may not do, or has no certain result, raises Refused, and the composer then tries something else.
"""

import copy
from collections import namedtuple

Address = namedtuple("Address", "location block", defaults=[None])  # the host's has no block
Block = namedtuple("Block", "number count is_pinned")
Entry = namedtuple("Entry", "location motion map slot attach", defaults=[None, None])
Attachment = namedtuple("Attachment", "construct map attach")
UNDEFINED = None


class Refused(Exception):
    pass


def require(condition):
    if not condition:
        raise Refused


def within(inner, outer):
    return inner[:len(outer)] == outer


def goes(direction, motion):
    return motion in (direction, "tofrom")


class Machine:
    def __init__(self):
        self.host, self.device, self.blocks, self.attachments = {}, {}, {}, {}
        self.unsaved = set()  # arrays whose newest values are on the device alone
        self.unsent = set()  # cells that the host has written since it sent them
        self.uses_old_values = False  # which conforms, but is what --sanitize reports
        self.moved = set()  # resident pointers that the host has set
        self.redirected = set()  # pointers that a kernel has set
        self.accesses, self.output, self.notes = [], [], []
        self.clock = self.construct = 0

    def copy(self):
        twin = Machine()
        vars(twin).update({name: copy.copy(value) for name, value in vars(self).items()})
        return twin

    def tick(self):
        self.clock += 1
        return self.clock

    def cells(self, location):
        return [cell for cell in self.host if within(cell, location)]

    def block_of(self, location):
        return next((block for block in self.blocks if within(location, block)), None)

    def device_address(self, location):
        block = self.block_of(location)
        require(block)
        return Address(location, self.blocks[block].number)

    def load(self, cell, on_device):
        require(on_device or cell not in self.unsaved)
        self.uses_old_values |= on_device and cell in self.unsent
        value = (self.device if on_device else self.host).get(cell)
        require(value is not UNDEFINED)
        return value

    def follow(self, slot, on_device):
        address = self.load(slot, on_device)
        require(not on_device or address == self.device_address(address.location))
        return address.location

    def store(self, cell, value, on_device):
        is_pointer = isinstance(value, Address)
        if on_device:
            require(cell in self.device)
            self.device[cell] = value
            (self.redirected if is_pointer else self.unsaved).add(cell)
        else:
            require(cell not in self.unsaved)
            self.host[cell] = value
            if cell in self.device:
                self.unsent.add(cell)
            if is_pointer and cell in self.device:
                self.moved.add(cell)

    def send(self, cell):
        require(cell in self.device and cell not in self.unsaved)
        self.device[cell] = self.host[cell]
        self.unsent.discard(cell)

    def fetch(self, cell):
        require(cell not in self.redirected)
        if cell not in self.attachments:
            self.host[cell] = self.load(cell, True)
        self.unsaved.discard(cell)

    def create(self, location, is_pinned=False):
        require(not any(within(block, location) for block in self.blocks))
        self.blocks[location] = Block(self.tick(), 0, is_pinned)
        self.device.update(dict.fromkeys(self.cells(location), UNDEFINED))

    def destroy(self, block):
        del self.blocks[block]
        for cell in self.cells(block):
            del self.device[cell]
            self.attachments.pop(cell, None)
            for marks in self.unsaved, self.unsent, self.moved, self.redirected:
                marks.discard(cell)

    def count(self, location, change):
        block = self.block_of(location)
        require(block)
        self.blocks[block] = self.blocks[block]._replace(count=self.blocks[block].count + change)

    def is_new(self, location):
        return self.device_address(location).block > self.construct

    def attach(self, entry):
        """The runtime skips an attachment that it has made before, even if a kernel undid it."""
        require(entry.slot in self.device)
        address = self.device_address(entry.location)
        if entry.attach != "attach" or self.is_new(entry.slot) or self.is_new(entry.location):
            self.device[entry.slot] = UNDEFINED if entry.slot in self.redirected else address
            self.unsent.discard(entry.slot)
            self.attachments[entry.slot] = Attachment(self.construct, entry.map, entry.attach)

    def enter(self, entries, pins=False):
        """Of several maps of one block, only the first is sure to copy."""
        self.construct = self.tick()
        for entry in entries:
            if entry.motion:
                is_first = not self.block_of(entry.location)
                require(is_first or not pins)
                if is_first:
                    self.create(entry.location, pins)
                self.count(entry.location, 1)
                if goes("to", entry.motion) and (is_first or entry.map.always):
                    for cell in self.cells(entry.location):
                        self.send(cell)
            if entry.attach == "implied":
                self.attach(entry)
        for entry in entries:
            if entry.attach in ("attach", "always"):
                self.attach(entry)

    def check_pointers_survive(self, entry):
        """After a `from`, the runtime gives every attached pointer of the block the value that
        it had when it was attached. That undoes what the host has set since."""
        for location in filter(None, [entry.location, entry.slot]):
            block = self.block_of(location)
            require(not block or self.moved.isdisjoint(self.cells(block)))
        require(entry.slot not in self.redirected)

    def update(self, entry):
        """The runtime also resets the block's attached pointers, on the side that it copies to."""
        if entry.motion == "from":
            self.check_pointers_survive(entry)
            self.fetch(entry.location)
        else:
            self.send(entry.location)
            require(self.redirected.isdisjoint(self.cells(self.block_of(entry.location))))

    def leave(self, entries):
        for entry in reversed([entry for entry in entries if entry.motion]):
            self.count(entry.location, -1)
            block = self.block_of(entry.location)
            is_last = not self.blocks[block].count
            if goes("from", entry.motion):
                self.check_pointers_survive(entry)
                if is_last or entry.map.always:
                    for cell in self.cells(entry.location):
                        self.fetch(cell)
            if is_last:
                self.check_nothing_is_lost(block, entries)
                self.destroy(block)

    def check_nothing_is_lost(self, block, entries):
        """OpenMP would also copy back for the maps that the runtime passes over."""
        for cell in self.cells(block):
            require(cell not in self.unsaved)
            if any(goes("from", e.motion) and within(cell, e.location) for e in entries):
                require(cell not in self.redirected)
                require(cell in self.attachments or self.device[cell] == self.host[cell])

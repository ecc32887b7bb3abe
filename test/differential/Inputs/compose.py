"""Composes a case by trial. Each statement is proposed at random and run on the model at once,
and kept unless the model refuses it. So a case is right by construction, and the model ends up
holding what it must print.
"""

import random

from choose_maps import MapChooser, could_be_implicit
from interpret import OWN_MAP, Frame, Interpreter
from machine import Machine, Refused, require
from shapes import (ALLOCATABLE, FOLLOW, HEAD, LEAF, LENGTH, LINK, NUMBERS, OWNER, PAIR, POINTER,
                    TWIG, Place, Pointer, Record, Variable)
from statements import (Alias, Allocate, Assign, Call, Fill, Kernel, Point, Private, Reduce,
                        Region, Routine, Show, Swap, Twice, Update, variables_in)

SHAPES = [POINTER, POINTER, LEAF, LEAF, PAIR, LINK, LINK, HEAD]
FORTRAN_SHAPES = SHAPES + [ALLOCATABLE, ALLOCATABLE, OWNER, Pointer(TWIG)]
MLIR_SHAPES = SHAPES + [Pointer(LEAF), Pointer(LINK), Pointer(POINTER), Pointer(Pointer(POINTER))]

# Weights of the statements, each of which has a method of its name.
SIMPLE_ON_HOST = {"kernel": 10, "point": 2, "swap": 2, "assign": 1, "update": 1, "call_again": 2}
NESTING_ON_HOST = {"region": 9, "call": 6, "twice": 1, "alias": 1}
SIMPLE_ON_DEVICE = {"assign": 12, "fill": 1, "point": 3, "swap": 1, "reduce": 1, "call_again": 1}
NESTING_ON_DEVICE = {"call": 4, "alias": 4, "private": 2, "twice": 0.5}
DEEPEST = 2
TRIES = 12


class Composer:
    def __init__(self, seed, is_fortran):
        self.seed, self.is_fortran = seed, is_fortran
        self.rng = random.Random(f"{seed} {is_fortran}")
        # A pointer that a kernel sets is never copied back, which --check may rightly report.
        self.loses_pointers = self.rng.random() < 0.3
        self.model = Interpreter(Machine(), self.loses_pointers)
        self.count, self.focus, self.routines = 0, None, []
        self.frame, self.body = Frame({}), []

    @property
    def machine(self):
        return self.model.machine

    def name(self, prefix):
        self.count += 1
        return f"{prefix}{self.seed}_{self.count}"

    def pick(self, choices, weight=lambda choice: 1):
        choices = list(choices)
        require(choices)
        return self.rng.choices(choices, list(map(weight, choices)))[0]

    def locate(self, place, frame):
        try:
            return self.model.resolve(place, frame).location
        except Refused:
            return None

    def places(self, frame, shape=None):
        return [place for variable in frame.names for place in Place(variable).below()
                if shape in (None, place.shape) and self.locate(place, frame)]

    def pick_array(self, frame):
        """Prefers long chains, and most of all those that no one map shows."""
        def weight(place):
            is_roundabout = set(self.model.resolve(place, frame).route) - {OWN_MAP}
            return 2 ** place.depth * (8 if is_roundabout else 1)
        return self.pick(self.places(frame, NUMBERS), weight)

    def other_name(self, place, frame):
        location = self.locate(place, frame)
        return self.pick((other for other in self.places(frame, place.shape)
                          if self.locate(other, frame) == location), lambda p: 0.3 ** p.depth)

    def objects_below(self, place, frame):
        return {location[0] for part in place.below() if (location := self.locate(part, frame))}

    def near_focus(self, frame):
        if frame.on_device:
            return self.places(frame)
        if not self.focus or self.rng.random() < 0.15:
            root = self.pick(map(Place, frame.names), lambda place: len(place.below()) ** 2)
            self.focus = self.objects_below(root, frame)
        return [place for place in self.places(frame)
                if self.focus & self.objects_below(place, frame)]

    def keep(self, statement):
        self.model.run([statement], self.frame)
        self.body.append(statement)

    def declare(self, shape, must_be_target=False):
        storages = ["local", "local", "global"] + ["heap"] * (not self.is_fortran)
        is_target = must_be_target or not self.is_fortran or self.rng.random() < 0.7
        variable = Variable(self.name("v"), shape, self.rng.choice(storages), is_target)
        self.frame = self.frame.binding(variable, self.model.new_object(shape))
        if variable.storage == "global":
            self.model.globals[variable] = self.frame.names[variable]
        for place in Place(variable).below(0):
            self.initialize(place)
        return Place(variable)

    def initialize(self, place):
        shape = place.shape
        if shape == NUMBERS:
            self.keep(Fill(place, 10 * len(self.body)))
        elif shape == ALLOCATABLE or shape == POINTER and self.rng.random() < 0.15:
            self.keep(Allocate(place))
            self.initialize(place / FOLLOW)
        elif isinstance(shape, Pointer):
            known = [other for other in self.places(self.frame, shape.target) if other.is_target]
            is_shared = known and self.rng.random() < 0.5
            self.keep(Point(place, self.pick(known) if is_shared
                            else self.declare(shape.target, True)))

    def statement(self, frame, depth):
        weights = SIMPLE_ON_DEVICE if frame.on_device else SIMPLE_ON_HOST
        if depth < DEEPEST:
            weights = weights | (NESTING_ON_DEVICE if frame.on_device else NESTING_ON_HOST)
        for attempt in range(TRIES):
            if attempt % 4 == 0:
                propose = getattr(self, self.pick(weights, weights.get))
            before, known = self.machine.copy(), len(self.routines)
            try:
                statement = propose(frame, depth + 1)
                self.model.machine = before.copy()
                self.model.run([statement], frame)
                return statement
            except Refused:
                self.model.machine = before
                del self.routines[known:]
        raise Refused

    def block(self, frame, depth):
        count = self.rng.choice([1, 1, 2] if frame.on_device else [1, 2, 2, 3])
        return [self.statement(frame, depth) for _ in range(count)]

    def assign(self, frame, _):
        places = self.places(frame, NUMBERS)
        place, source = self.pick_array(frame), self.pick([None, self.pick(places)])
        if self.rng.random() < 0.3:
            place, source = self.pick(places, lambda plain: 0.1 ** len(plain.steps)), place
        return Assign(place, self.rng.randrange(LENGTH), source, self.rng.randrange(LENGTH),
                      self.rng.randint(1, 999), self.rng.random() < 0.7)

    def reduce(self, frame, depth):
        turn = self.assign(frame, depth)
        turn.accumulates = True
        if self.is_fortran:
            # For a GPU, flang reduces only arrays of a fixed size.
            variable = turn.place.variable
            require(not (turn.place.steps or variable.assumes_shape or variable.storage == "alias"))
        return Reduce(turn)

    def fill(self, frame, _):
        return Fill(self.pick_array(frame), self.rng.randint(1000, 9999))

    def pointers(self, frame):
        return [place for place in self.near_focus(frame) if isinstance(place.shape, Pointer)]

    def point(self, frame, _):
        slot = self.pick(place for place in self.pointers(frame) if not place.shape.owns)
        return Point(slot, self.pick(place for place in self.places(frame, slot.shape.target)
                                     if place.is_target))

    def swap(self, frame, _):
        first = self.pick(self.pointers(frame), lambda place: 1 + 3 * place.shape.owns)
        require(not (frame.on_device and first.shape.owns))
        return Swap(first, self.pick(self.places(frame, first.shape)))

    def update(self, frame, _):
        places = [place for place in self.places(frame, NUMBERS)
                  if self.locate(place, frame) in self.machine.device
                  and not (self.is_fortran and (place.steps or place.variable.assumes_shape))]
        return Update(self.pick(places), self.pick(["to", "from"]))

    def twice(self, frame, depth):
        return Twice(self.block(frame, depth))

    def body_using(self, variable, frame, depth):
        body = self.block(frame, depth)
        require(variable in variables_in(body))
        return body

    def alias(self, frame, depth):
        place = self.pick(self.near_focus(frame))
        decoy = self.pick(self.places(frame, place.shape))
        ways = ["select", "branch", "cell", "integer"]
        if self.is_fortran:
            require(frame.on_device and not isinstance(place.shape, Pointer))
            ways = ["associate"] + ["cell", "branch"] * (place.is_target and decoy.is_target)
        name = Variable(self.name("a"), place.shape, "alias", place.is_target)
        alias = Alias(name, place, decoy, self.pick(ways))
        alias.body = self.body_using(name, self.model.alias_frame(alias, frame), depth)
        return alias

    def private(self, frame, depth):
        variable = self.pick(v for v in frame.names if v.shape not in (ALLOCATABLE, OWNER)
                             and not (self.is_fortran and v.storage == "alias"))
        private = Private(variable, self.pick(["private", "firstprivate", "firstprivate"]))
        inner = self.model.private_frame(private, frame)
        if private.clause == "private":
            require(not isinstance(variable.shape, Record))
            target = self.pick(self.places(frame, getattr(variable.shape, "target", NUMBERS)))
            require(target.is_target and target.variable != variable)
            private.body = [Fill(Place(variable), 500) if variable.shape == NUMBERS
                            else Point(Place(variable), target)]
            self.model.run(private.body, inner)
        private.body += self.body_using(variable, inner, depth)
        return private

    def parameter(self, argument):
        is_pointer = isinstance(argument.shape, Pointer) and not argument.shape.owns
        is_target = is_pointer or argument.is_target and self.rng.random() < 0.75
        assumes_shape = self.is_fortran and argument.shape == NUMBERS and self.rng.random() < 0.6
        return Variable(self.name("x"), argument.shape, "parameter", is_target, assumes_shape)

    def call(self, frame, depth):
        places = self.near_focus(frame)
        arguments = [self.pick(places, lambda place: 4 if isinstance(place.shape, Record) else 1)
                     for _ in range(self.rng.randint(1, 2))]
        if self.rng.random() < 0.6:
            arguments.append(self.other_name(arguments[0], frame))
        arguments.append(self.pick(self.places(frame, NUMBERS)))
        self.rng.shuffle(arguments)
        routine = Routine(self.name("f"), list(map(self.parameter, arguments)), frame.on_device)
        call = Call(routine, arguments)
        routine.body = self.block(self.model.call_frame(call, frame), depth)
        self.routines.append(routine)
        return call

    def call_again(self, frame, _):
        routine = self.pick(r for r in self.routines if r.on_device == frame.on_device)
        return Call(routine, [
            self.pick(place for place in self.places(frame, parameter.shape)
                      if place.is_target or not parameter.is_target)
            for parameter in routine.parameters])

    def region(self, frame, depth):
        form = self.pick(["data", "release"] + ["delete"] * (not self.is_fortran))
        region = Region(MapChooser(self, frame, False).choose(pinned=form == "delete"), form)
        require(region.maps)
        self.model.open(region, frame)
        region.body = self.block(frame, depth)
        return region

    def kernel(self, frame, _):
        kernel = Kernel(MapChooser(self, frame, True).choose())
        require(kernel.maps)
        self.model.open(kernel, frame)
        kernel.body = self.block(self.model.kernel_frame(kernel, frame), 0)
        used = variables_in(kernel.body)
        if self.is_fortran and self.rng.random() < 0.4:
            item = self.pick(kernel.maps)
            item.is_implicit = item.name in used and could_be_implicit(item)
        return kernel

    def compose(self):
        self.declare(NUMBERS)
        self.declare(self.rng.choice([LEAF, LINK, LINK, HEAD]))
        for _ in range(self.rng.randint(1, 2)):
            self.declare(self.rng.choice(FORTRAN_SHAPES if self.is_fortran else MLIR_SHAPES))
        goal = len(self.body) + self.rng.randint(2, 3)
        while len(self.body) < goal:
            try:
                self.body.append(self.statement(self.frame, 0))
            except Refused:
                self.focus = None
        names = {}
        for place in self.places(self.frame, NUMBERS):
            names.setdefault(self.locate(place, self.frame), []).append(place)
        for places in names.values():
            self.keep(Show(self.pick(places, lambda place: 0.5 ** place.depth)))
        return self

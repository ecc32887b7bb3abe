"""Chooses a construct's maps. They gather round one chain of pointers, the focus, and name its
parts by whichever places reach them, so that one object is often mapped under several names.
Nothing here makes the maps right: the model refuses those that are not.
"""

from shapes import FOLLOW, LEAF, LINK, NUMBERS, POINTER, TWIG, Place, Pointer, Record, Variable
from statements import Link, Map

MOTIONS = ["tofrom"] * 12 + ["to"] * 5 + ["from", "alloc"]

# Once flang has mapped a pointer variable to a record, it maps all records of that type deeply,
# in the whole file, unless a component is listed. So only pointers to twigs are mapped, and the
# component of a twig is always listed.
MAKES_MAPPER = [Pointer(LEAF), Pointer(LINK)]


class MapChooser:
    def __init__(self, composer, frame, for_kernel):
        self.composer, self.rng, self.frame = composer, composer.rng, frame
        self.for_kernel, self.linked = for_kernel, set()
        # A host that sets resident pointers can only map them without `from`.
        self.motions = ["to"] if self.rng.random() < 0.15 else MOTIONS

    def motion(self):
        return self.rng.choice(self.motions)

    def chance(self, probability):
        return self.rng.random() < probability

    def wants_link(self, slot):
        """Mostly, a pointer that is attached under one name is left alone under the others."""
        location = self.composer.locate(slot, self.frame)
        if location in self.linked or location in self.composer.machine.attachments:
            return self.chance(0.15)
        is_linked = self.chance(0.8 if self.for_kernel or slot.shape != POINTER else 0.3)
        self.linked.update([location] * is_linked)
        return is_linked

    def plain(self, place, name):
        always = place.shape == NUMBERS and not place.variable.assumes_shape and self.chance(0.05)
        return Map(place, self.motion(), [], name, always)

    def fortran_links(self, place, motion):
        """Flang maps a pointer with its target. Components are mapped only if they are listed."""
        if isinstance(place.shape, Pointer):
            goes_on = not place.steps or self.chance(0.25)
            deeper = self.fortran_links(place / FOLLOW, motion) if goes_on else []
            return [Link(place, motion)] + deeper
        return [link for slot in place.slots() if self.wants_link(slot) or place.shape == TWIG
                for link in self.fortran_links(slot, motion if self.chance(0.7) else self.motion())]

    def fortran_map(self, variable):
        item = self.plain(Place(variable), variable)
        item.links = self.fortran_links(item.place, item.motion)
        if isinstance(variable.shape, Record) and len(item.links) == 1 and self.chance(0.2):
            item.is_partial, item.motion = True, item.links[0].motion
        return item

    def in_fortran(self, places):
        whole = [place for place in places if not place.steps and place.shape not in MAKES_MAPPER]
        maps = [self.fortran_map(place.variable) for place in self.some(whole)]
        for item in [item for item in maps if item.is_partial][1:]:
            item.is_partial = False
        return maps

    def mlir_maps(self, place, pinned):
        name = Variable(self.composer.name("k"), place.shape, "alias") if self.for_kernel else None
        item = self.plain(place, name)
        maps, is_older = [item], self.chance(0.5)
        for slot in filter(self.wants_link, [] if pinned else place.slots()):
            attach = "implied" if is_older else self.rng.choice(["attach"] * 3 + ["always"])
            if is_older or self.chance(0.4):
                item.links.append(Link(slot, self.motion(), attach))
            else:
                target = self.composer.other_name(slot / FOLLOW, self.frame)
                maps += [Map(None, None, [Link(slot, None, attach)])]
                maps += self.mlir_maps(target, pinned)
        if is_older and item.links:
            item.is_loose = self.chance(0.15)
        return maps

    def lone_links(self, places):
        slots = [place for place in places if isinstance(place.shape, Pointer)
                 and self.composer.locate(place, self.frame) in self.composer.machine.device]
        ways = ["implied", "implied", "attach", "always", "never"]
        return [Map(None, None, [Link(slot, self.motion(), self.rng.choice(ways))])
                for slot in self.rng.sample(slots, min(len(slots), self.rng.randint(0, 2)))]

    def in_mlir(self, places, pinned):
        whole = [place for place in places if not place.steps or place.steps[-1] == FOLLOW
                 or self.chance(0.15)]
        maps = [item for place in self.some(whole) for item in self.mlir_maps(place, pinned)]
        return maps + ([] if pinned else self.lone_links(places))

    def appeal(self, end):
        """Long chains are best, and of those the ones that are resident only in part."""
        is_resident = [self.composer.locate(place, self.frame) in self.composer.machine.device
                       for place in (Place(end.variable).slots()[:1] + [end])]
        return 4 ** end.depth * (10 if is_resident == [True, False] else 1)

    def along_a_chain(self, choices):
        """A name for each object on one chain. A data construct takes only the first."""
        composer = self.composer
        end = composer.pick((place for root in choices for place in root.below()), self.appeal)
        holders = [Place(end.variable, end.steps[:length]) for length in range(len(end.steps))
                   if not length or end.steps[length - 1] == FOLLOW]
        names = {}
        for place in self.rng.sample(choices, len(choices)):
            names[composer.locate(place, self.frame), place.shape] = place
        keys = [(composer.locate(holder, self.frame), holder.shape) for holder in holders]
        return [names[key] for key in (keys if self.for_kernel else keys[:1]) if key in names]

    def some(self, choices):
        if self.chance(0.65):
            return self.along_a_chain(choices)
        count = self.rng.choice([2, 2, 3, 3, 4] if self.for_kernel else [1, 1, 2])
        return self.rng.sample(choices, min(count, len(choices)))

    def choose(self, pinned=False):
        composer = self.composer
        places = composer.near_focus(self.frame)
        maps = self.in_fortran(places) if composer.is_fortran else self.in_mlir(places, pinned)
        if self.chance(0.8):
            self.rng.shuffle(maps)
        if self.for_kernel:
            self.add_bystander(maps)
        return maps

    def add_bystander(self, maps):
        """An array away from the focus, in which the kernel can leave what it has read."""
        arrays = [variable for variable in self.frame.names if variable.shape == NUMBERS
                  and variable not in [item.name for item in maps]]
        if arrays and self.chance(0.8):
            place = Place(self.rng.choice(arrays))
            name = (place.variable if self.composer.is_fortran
                    else Variable(self.composer.name("k"), NUMBERS, "alias"))
            position = 0 if self.chance(0.6) else self.rng.randint(0, len(maps))
            maps.insert(position, Map(place, "tofrom", [], name))


def could_be_implicit(item):
    """Whether flang makes this very map of a variable that no clause names."""
    shape = getattr(item.place.shape, "target", item.place.shape)
    return shape == NUMBERS and item.motion == "tofrom" and not item.always

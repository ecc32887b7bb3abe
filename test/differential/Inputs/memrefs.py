"""Cases about memref descriptors, in both spellings of a map.

The host moves a window over resident and other data between launches, which are in the case
itself or in a routine. Each kernel reports the window's offset and size, and the first element by
either of the descriptor's pointers. Both are attached, or only the aligned one.
"""

import random
from types import SimpleNamespace

SUFFIX = ".mlir"
LAUNCHES = 5
LENGTH = 8

HEADER = """\
!window = memref<?xi32, strided<[1], offset: ?>>
!descriptor = !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
!report = !llvm.array<4 x i32>
"""

CONSTANTS = "".join(f"%c{n} = llvm.mlir.constant({n} : i64) : i64\n" for n in range(LENGTH + 1))


def fields(indices):
    return "".join(f"%slot{i} = llvm.getelementptr %d[0, {i}] : (!llvm.ptr) -> !llvm.ptr, "
                   "!descriptor\n" for i in indices)


def launch(name, is_newer, slots):
    """A function that maps the descriptor at %d. It takes the descriptor itself if `name` ends
    in _own, and else an address, which may be resident."""
    text = CONSTANTS
    is_own = name.endswith("_own")
    if is_own:
        text += ("%d = llvm.alloca %c1 x !descriptor : (i64) -> !llvm.ptr\n"
                 "llvm.store %given, %d : !descriptor, !llvm.ptr\n")
    text += fields(slots)
    text += "%span = omp.map.bounds lower_bound(%first : i64) upper_bound(%last : i64)\n"
    maps = ["%record"]
    for i in slots:
        own, pointee = ("!descriptor", ", i32") if is_newer else ("i32", "")
        for result, words in [("data", "to")] + [("attach", "always, attach, ref_ptr")] * is_newer:
            text += (f"%{result}{i} = omp.map.info var_ptr(%d : !llvm.ptr, {own}) "
                     f"map_clauses({words}) capture(ByRef) var_ptr_ptr(%slot{i} : !llvm.ptr"
                     f"{pointee}) bounds(%span) -> !llvm.ptr\n")
            maps.append(f"%{result}{i}")
    maps.append("%out")
    pointers = ", ".join(["!llvm.ptr"] * len(slots))
    return f"""\
llvm.func @{name}({'%given: !descriptor' if is_own else '%d: !llvm.ptr'}, %first: i64, %last: i64,
                  %seen: !llvm.ptr {{llvm.noalias}}) {{
{text}%record = omp.map.info var_ptr(%d : !llvm.ptr, !descriptor) map_clauses(to) capture(ByRef)
  members({', '.join(f'%data{i}' for i in slots)} : {', '.join(f'[{i}]' for i in slots)} :
          {pointers}) -> !llvm.ptr {{name = "window"}}
%out = omp.map.info var_ptr(%seen : !llvm.ptr, !report) map_clauses(from) capture(ByRef)
  -> !llvm.ptr
omp.target map_entries({', '.join(f'{m} -> {m}_in' for m in maps)} :
                       {', '.join(['!llvm.ptr'] * len(maps))}) {{
  %value = llvm.load %record_in : !llvm.ptr -> !descriptor
  %window = builtin.unrealized_conversion_cast %value : !descriptor to !window
  %zero = arith.constant 0 : index
  %element = memref.load %window[%zero] : !window
  %size = memref.dim %window, %zero : !window
  %offset = llvm.extractvalue %value[2] : !descriptor
  %base = llvm.extractvalue %value[{slots[0]}] : !descriptor
  %at = llvm.getelementptr %base[%offset] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %n0 = llvm.trunc %offset : i64 to i32
  %n1 = arith.index_cast %size : index to i32
  %n3 = llvm.load %at : !llvm.ptr -> i32
  %r = llvm.mlir.poison : !report
  %r0 = llvm.insertvalue %n0, %r[0] : !report
  %r1 = llvm.insertvalue %n1, %r0[1] : !report
  %r2 = llvm.insertvalue %element, %r1[2] : !report
  %r3 = llvm.insertvalue %n3, %r2[3] : !report
  llvm.store %r3, %out_in : !report, !llvm.ptr
  omp.terminator
}}
llvm.return
}}
"""


ROUTINES = {f"launch_{23 if is_newer else 22}_{len(slots)}_{kind}": (is_newer, slots)
            for is_newer in (False, True) for slots in ([1], [0, 1]) for kind in ("own", "given")}


def signature(name):
    return f"({'!descriptor' if name.endswith('_own') else '!llvm.ptr'}, i64, i64, !llvm.ptr)"


class Case:
    """Has what compare.py reads of a composed case."""

    def __init__(self, seed):
        self.seed, self.text, self.loses_pointers = seed, "", False
        self.machine = SimpleNamespace(output=[], notes=[], uses_old_values=True)
        rng = random.Random(seed)
        for i in range(LAUNCHES):
            name, data = rng.choice(list(ROUTINES)), rng.choice(["resident", "transient"])
            first, size = rng.randrange(4), rng.randint(1, 4)
            parts = [("0", f"%{data}"), ("1", f"%{data}"), ("2", f"%c{first}"),
                     ("3, 0", f"%c{size}"), ("4, 0", "%c1")]
            self.text += f"%v{i}_0 = llvm.mlir.poison : !descriptor\n" + "".join(
                f"%v{i}_{k + 1} = llvm.insertvalue {value}, %v{i}_{k}[{path}] : !descriptor\n"
                for k, (path, value) in enumerate(parts))
            given = f"%v{i}_5" if name.endswith("_own") else "%d"
            self.text += (f"llvm.store %v{i}_5, %d : !descriptor, !llvm.ptr\n"
                          f"llvm.call @{name}({given}, %c{first}, %c{first + size - 1}, %seen) : "
                          f"{signature(name)} -> ()\n"
                          "llvm.call @show(%seed, %seen) : (i32, !llvm.ptr) -> ()\n")
            element = first + (10 if data == "resident" else 100)
            self.machine.output.append(((), (first, size, element, element)))


def numbers(name, first):
    return (f"llvm.mlir.global internal @{name}(dense<{list(range(first, first + LENGTH))}> : "
            f"tensor<{LENGTH}xi32>) : !llvm.array<{LENGTH} x i32>\n")


def files(cases, is_split):
    """The host's copy of the resident data is wiped, so a host pointer gives a wrong result."""
    library = "".join(launch(name, *form) for name, form in ROUTINES.items())
    declarations = "".join(f"llvm.func @{name}{signature(name)}\n" for name in ROUTINES)
    bodies = "".join(f"""\
llvm.func @case{case.seed}() {{
{CONSTANTS}%seed = llvm.mlir.constant({case.seed} : i32) : i32
%resident = llvm.mlir.addressof @resident : !llvm.ptr
%transient = llvm.mlir.addressof @transient : !llvm.ptr
%d = llvm.alloca %c1 x !descriptor : (i64) -> !llvm.ptr
%seen = llvm.alloca %c1 x !report : (i64) -> !llvm.ptr
{case.text}llvm.return
}}
""" for case in cases)
    calls = "".join(f"llvm.call @case{case.seed}() : () -> ()\n" for case in cases)
    parts = "".join(f"%n{i} = llvm.extractvalue %all[{i}] : !report\n" for i in range(4))
    program = f"""\
{numbers('resident', 10)}{numbers('transient', 100)}
llvm.mlir.global internal constant @format("case %d: %d %d %d %d\\0A\\00")
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @show(%seed: i32, %seen: !llvm.ptr) {{
%all = llvm.load %seen : !llvm.ptr -> !report
{parts}%format = llvm.mlir.addressof @format : !llvm.ptr
%count = llvm.call @printf(%format, %seed, %n0, %n1, %n2, %n3)
  vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32, i32, i32, i32) -> i32
llvm.return
}}
{bodies}llvm.func @main() -> i32 {{
%resident = llvm.mlir.addressof @resident : !llvm.ptr
%map = omp.map.info var_ptr(%resident : !llvm.ptr, !llvm.array<{LENGTH} x i32>) map_clauses(to)
  capture(ByRef) -> !llvm.ptr
omp.target_enter_data map_entries(%map : !llvm.ptr)
%zeros = llvm.mlir.zero : !llvm.array<{LENGTH} x i32>
llvm.store %zeros, %resident : !llvm.array<{LENGTH} x i32>, !llvm.ptr
{calls}%status = llvm.mlir.constant(0 : i32) : i32
llvm.return %status : i32
}}
"""
    if is_split:
        return [HEADER + library, HEADER + declarations + program]
    return [HEADER + library + program]

"""Compares random programs of parallel loops over random views, offloaded and not.

A case has a few matrices, and views of them with random offsets, strides and signs. Its `tiles`
have one shape and no element in common, though they interleave, so a loop may write one and read
others. Its other views overlap as they please. Statements are loops of every kind, accesses of
the host's, time loops that swap views, choices and calls. The program prints all that it reads,
and at last a hash of each matrix.
"""

import argparse
import itertools
import os
import random
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

SIDE = 10
ANY = "memref<?x?xi64, strided<[?, ?], offset: ?>>"
MATRIX = f"memref<{SIDE}x{SIDE}xi64>"
PRELUDE = f"""
func.func private @peek(%m: {ANY}) -> i64 {{
  %address = memref.extract_aligned_pointer_as_index %m : {ANY} -> index
  %b, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m
      : {ANY} -> memref<i64>, index, index, index, index, index
  %bits = arith.index_cast %address : index to i64
  %first = arith.index_cast %offset : index to i64
  %base = llvm.inttoptr %bits : i64 to !llvm.ptr
  %at = llvm.getelementptr %base[%first] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %old = llvm.load %at : !llvm.ptr -> i64
  %new = arith.addi %old, %first : i64
  llvm.store %new, %at : i64, !llvm.ptr
  return %old : i64
}}
"""


@dataclass(frozen=True)
class View:
    name: str
    type: str
    shape: tuple


class Writer:
    def __init__(self, rng, functions):
        self.rng, self.functions, self.lines = rng, functions, []
        self.names = itertools.count()

    def fresh(self):
        return f"%v{next(self.names)}"

    def say(self, line):
        self.lines.append(line)

    def let(self, text):
        name = self.fresh()
        self.say(f"{name} = {text}")
        return name

    def index(self, number):
        return self.let(f"arith.constant {number} : index")

    def indices(self, numbers):
        return ", ".join([self.index(number) for number in numbers])

    def number(self):
        return self.let(f"arith.constant {self.rng.randrange(1, 99)} : i64")

    def load(self, view, at, dialect="memref"):
        return self.let(f"{dialect}.load {view.name}[{at}] : {view.type}")

    def store(self, value, view, at, dialect="memref"):
        self.say(f"{dialect}.store {value}, {view.name}[{at}] : {view.type}")

    def mix(self, values):
        result = self.number()
        for value in values:
            scaled = self.let(f"arith.muli {result}, {self.number()} : i64")
            result = self.let(f"arith.addi {scaled}, {value} : i64")
        return result

    def sizes(self, view):
        if self.rng.random() < 0.5:
            return [self.index(size) for size in view.shape]
        return [self.let(f"memref.dim {view.name}, {self.index(d)} : {view.type}") for d in (0, 1)]

    def nest(self, kind, view, body):
        """A loop over the view's elements, or over some of them."""
        i, j = self.fresh(), self.fresh()
        is_whole = self.rng.random() < 0.7
        lows = [0, 0] if is_whole else [self.rng.randrange(3) for _ in "ij"]
        steps = [1, 1] if is_whole else [self.rng.randrange(1, 3) for _ in "ij"]
        low, step, high = [*map(self.index, lows)], [*map(self.index, steps)], self.sizes(view)
        if kind == "affine.parallel":
            heads = [f"{kind} ({i}, {j}) = {tuple(lows)} to {view.shape} step {tuple(steps)}"]
        elif kind in ("scf.parallel", "scf.forall"):
            low, high, step = map(", ".join, (low, high, step))
            heads = [f"{kind} ({i}, {j}) = ({low}) to ({high}) step ({step})"]
        else:
            forms = {"for": "scf.for {} = {} to {} step {}",
                     "parallel": "scf.parallel ({}) = ({}) to ({}) step ({})"}
            heads = [forms[word].format(index, low[d], high[d], step[d])
                     for d, (word, index) in enumerate(zip(kind.split(), (i, j)))]
        self.say(" { ".join(heads) + " {")
        body(i, j)
        self.say("}" * len(heads))

    def elementwise(self, output, inputs, kind):
        scalar = self.mix([])
        if kind == "linalg":
            views = [*inputs, output]
            maps = ", ".join(["affine_map<(i, j) -> (i, j)>"] * len(views))
            ins = (f"ins({', '.join(v.name for v in inputs)} : "
                   f"{', '.join(v.type for v in inputs)})" if inputs else "")
            arguments = [self.fresh() for _ in views]
            self.say(f'linalg.generic {{indexing_maps = [{maps}], iterator_types = ["parallel", '
                     f'"parallel"]}} {ins} outs({output.name} : {output.type}) {{')
            self.say(f"^bb0({', '.join(a + ': i64' for a in arguments)}):")
            self.say(f"linalg.yield {self.mix([scalar, *arguments[:-1]])} : i64 }}")
            return

        def body(i, j):
            values = [self.load(view, f"{i}, {j}") for view in inputs]
            index = self.rng.choice((i, j))
            values += [scalar, self.let(f"arith.index_cast {index} : index to i64")]
            self.store(self.mix(values), output, f"{i}, {j}")
        self.nest(kind, output, body)

    def kernel(self, tiles, views):
        kind = self.rng.choice(["scf.parallel", "scf.forall", "affine.parallel", "linalg",
                                "parallel parallel", "parallel for", "for parallel"])
        if self.rng.random() < 0.7:
            inputs = self.rng.choices(tiles, k=self.rng.randrange(4))
            self.elementwise(self.rng.choice(tiles), inputs, kind)
        else:
            view = self.rng.choice(views)
            self.elementwise(view, [view] * self.rng.randrange(2), kind)

    def reduction(self, tiles, views):
        view = self.rng.choice(tiles + views)
        high, initial = ", ".join(self.sizes(view)), self.number()
        low, step = self.indices([0, 0]), self.indices([1, 1])
        i, j, a, b = (self.fresh() for _ in range(4))
        total = self.let(f"scf.parallel ({i}, {j}) = ({low}) to ({high}) step ({step}) "
                         f"init ({initial}) -> i64 {{")
        self.say(f"scf.reduce({self.load(view, f'{i}, {j}')} : i64) {{ ^bb0({a}: i64, {b}: i64):")
        operation = self.rng.choice(["addi", "xori", "maxsi", "minui", "select"])
        if operation == "select":
            less = self.let(f"arith.cmpi slt, {a}, {b} : i64")
            combined = self.let(f"arith.select {less}, {a}, {b} : i64")
        else:
            combined = self.let(f"arith.{operation} {a}, {b} : i64")
        self.say(f"scf.reduce.return {combined} : i64 }} }}")
        self.say(f"vector.print {total} : i64")

    def host(self, tiles, views):
        view = self.rng.choice(tiles + views)
        kind = self.rng.choice(["load", "store", "loop", "copy", "peek"])
        if kind == "loop" or 0 in view.shape:
            self.elementwise(view, [view] * self.rng.randrange(2), "for for")
        elif kind == "copy":
            a, b = self.rng.sample(tiles, 2)
            self.say(f"memref.copy {a.name}, {b.name} : {a.type} to {b.type}")
        elif kind == "peek":
            cast = self.let(f"memref.cast {view.name} : {view.type} to {ANY}")
            self.say(f"vector.print {self.let(f'func.call @peek({cast}) : ({ANY}) -> i64')} : i64")
        else:
            at = self.indices([self.rng.randrange(size) for size in view.shape])
            dialect = self.rng.choice(["memref", "affine"])
            if kind == "load":
                self.say(f"vector.print {self.load(view, at, dialect)} : i64")
            else:
                self.store(self.number(), view, at, dialect)

    def temporary(self, tiles, _):
        rows, columns = tiles[0].shape
        type = f"memref<{rows}x{columns}xi64>"
        view = View(self.let(f"memref.alloc() : {type}"), type, (rows, columns))
        self.elementwise(view, [self.rng.choice(tiles)], "linalg")
        self.elementwise(self.rng.choice(tiles), [view], "scf.parallel")
        self.say(f"memref.dealloc {view.name} : {type}")

    def part(self, tiles, views):
        whole = self.rng.choice(tiles + views)
        shape = tuple(self.rng.randint(0, size) for size in whole.shape)
        offsets = self.indices([size - part for size, part in zip(whole.shape, shape)])
        name = self.let(f"memref.subview {whole.name}[{offsets}] [{self.indices(shape)}] "
                        f"[{self.indices([1, 1])}] : {whole.type} to {ANY}")
        self.rng.choice([self.kernel, self.reduction])([View(name, ANY, shape)], views)

    def time_loop(self, tiles, views, depth):
        bounds = [self.index(n) for n in (0, self.rng.choice([0, 1, 2, 3, 3]), 1)]
        turn = self.fresh()
        head = "scf.for {} = {} to {} step {}".format(turn, *bounds)
        a, b = tiles[:2]
        swaps = a.type == b.type and self.rng.random() < 0.6
        if swaps:
            x, y, results = self.fresh(), self.fresh(), self.fresh()
            self.say(f"{results}:2 = {head} iter_args({x} = {a.name}, {y} = {b.name}) "
                     f"-> ({a.type}, {a.type}) {{")
            self.block([replace(a, name=x), replace(b, name=y), *tiles[2:]], views, depth, turn)
            self.say(f"scf.yield {y}, {x} : {a.type}, {a.type} }}")
            tiles[:2] = replace(a, name=f"{results}#0"), replace(b, name=f"{results}#1")
        else:
            self.say(head + " {")
            self.block(tiles, views, depth, turn)
            self.say("}")

    def choice(self, tiles, views, depth, turn):
        left = turn or self.index(self.rng.randrange(2))
        holds = self.let(f"arith.cmpi eq, {left}, {self.index(1)} : index")
        self.say(f"scf.if {holds} {{")
        self.block(tiles, views, depth, turn)
        if self.rng.random() < 0.4:
            self.say("} else {")
            self.block(tiles, views, depth, turn)
        self.say("}")

    def step(self, tiles):
        """A kernel, and around it accesses of the host's to what it uses."""
        actions = [lambda: self.elementwise(tiles[0], tiles[1:2], "linalg")]
        actions += [lambda: self.host(tiles[:2], tiles[:1] * 3)] * self.rng.randint(1, 2)
        for action in self.rng.sample(actions, len(actions)):
            action()

    def call(self, tiles, views, depth):
        given = [*self.rng.sample(tiles, len(tiles)), *self.rng.choices(tiles + views, k=2)]
        callee = Writer(self.rng, self.functions)
        own = [replace(view, name=callee.fresh()) for view in given]
        if self.rng.random() < 0.3:
            callee.step(own[:-2])
        else:
            callee.block(own[:-2], own[-2:], depth, None, self.rng.choice([0, 0, 3]))
        name = f"@f{len(self.functions)}"
        callee.define(name, own)
        self.say(f"func.call {name}({', '.join(v.name for v in given)}) "
                 f": ({', '.join(v.type for v in given)}) -> ()")

    def block(self, tiles, views, depth, turn, host_weight=3):
        tiles = self.rng.sample(tiles, len(tiles))
        weights = {self.kernel: 5, self.reduction: 1, self.temporary: 0.5, self.part: 1,
                   self.host: host_weight}
        if depth:
            weights[lambda *both: self.time_loop(*both, depth - 1)] = 2.5
            weights[lambda *both: self.choice(*both, depth - 1, turn)] = 1.5
            weights[lambda *both: self.call(*both, depth - 1)] = 2
        for _ in range(self.rng.randint(1, 2 + depth)):
            self.rng.choices([*weights], [*weights.values()])[0](tiles, views)

    def define(self, name, parameters):
        self.functions.append(
            f"func.func private {name}({', '.join(f'{v.name}: {v.type}' for v in parameters)}) {{\n"
            + "\n".join(self.lines) + "\nreturn }")

    def window(self, matrix, shape):
        """Gives the window's elements, and a function that makes it."""
        while True:
            steps = [self.rng.choice([1, 1, 2, 3, -1, -2]) for _ in shape]
            starts = [self.rng.randrange(SIDE) for _ in shape]
            lines = [[start + step * k for k in range(size)]
                     for start, step, size in zip(starts, steps, shape)]
            if all(0 <= k < SIDE for line in lines for k in line):
                break
        pitches = self.rng.choice([(SIDE, 1), (SIDE, 1), (1, SIDE)])
        elements = {(matrix, i * pitches[0] + j * pitches[1]) for i, j in itertools.product(*lines)}

        def make():
            if min(steps) > 0 and pitches[1] == 1:
                text = (f"memref.subview {matrix}[{self.indices(starts)}] [{self.indices(shape)}] "
                        f"[{self.indices(steps)}]")
            else:
                offset = self.index(starts[0] * pitches[0] + starts[1] * pitches[1])
                strides = self.indices([step * pitch for step, pitch in zip(steps, pitches)])
                text = (f"memref.reinterpret_cast {matrix} to offset: [{offset}], "
                        f"sizes: [{self.indices(shape)}], strides: [{strides}]")
            return View(self.let(f"{text} : {MATRIX} to {ANY}"), ANY, shape)
        return elements, make

    def allocate(self, shape):
        type = "memref<{}x{}xi64>".format(*shape)
        op = self.rng.choice(["alloc", "alloca"])
        view = View(self.let(f"memref.{op}() : {type}"), type, shape)
        self.elementwise(view, [], "linalg")
        return view

    def case(self, name):
        shape = (self.rng.randint(1, 4), self.rng.randint(1, 4))
        matrices = [self.allocate((SIDE, SIDE)) for _ in range(self.rng.randint(1, 2))]
        wholes = [self.allocate(shape) for _ in range(self.rng.choice([0, 0, 2]))]
        tiles, taken = [*wholes], set()
        while len(tiles) < 3:
            elements, make = self.window(self.rng.choice(matrices).name, shape)
            if not elements & taken:
                taken |= elements
                tiles.append(make())
        views = [self.window(self.rng.choice(matrices).name,
                             (self.rng.randint(0, 5), self.rng.randint(1, 5)))[1]() for _ in "ab"]
        self.block(tiles, [*views, matrices[0]], 3, None)
        for view in matrices + wholes:
            cast = self.let(f"memref.cast {view.name} : {view.type} to {ANY}")
            self.say(f"func.call @hash({cast}) : ({ANY}) -> ()")
        self.define(name, [])


def program(seeds):
    functions = [PRELUDE, f"""
func.func private @hash(%m: {ANY}) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k = arith.constant 1000003 : i64
  %rows = memref.dim %m, %c0 : {ANY}
  %columns = memref.dim %m, %c1 : {ANY}
  %all = scf.for %i = %c0 to %rows step %c1 iter_args(%a = %k) -> i64 {{
    %row = scf.for %j = %c0 to %columns step %c1 iter_args(%b = %a) -> i64 {{
      %x = memref.load %m[%i, %j] : {ANY}
      %y = arith.muli %b, %k : i64
      %z = arith.addi %x, %y : i64
      scf.yield %z : i64
    }}
    scf.yield %row : i64
  }}
  vector.print %all : i64
  return
}}"""]
    main = ["func.func @main() -> i32 {"]
    for seed in seeds:
        Writer(random.Random(seed), functions).case(f"@case{seed}")
        main += [f'vector.print str "case {seed}\\n"', f"call @case{seed}() : () -> ()"]
    return "\n".join([*functions, *main, "%ok = arith.constant 0 : i32", "return %ok : i32 }"])


def run(path, *words, **environment):
    result = subprocess.run(["ferry", *words, path], capture_output=True, text=True, timeout=600,
                            env=os.environ | {"OMP_TARGET_OFFLOAD": "MANDATORY"} | environment)
    return result.returncode, result.stdout.split("case ")[1:], result.stderr


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("module", type=Path, help="the file to write the program to")
    parser.add_argument("first", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("builds", nargs="+", help="each the words between 'ferry' and the file")
    args = parser.parse_args()
    args.module.write_text(program(range(args.first, args.first + args.count)))
    status, expected, errors = run(args.module, "run", FERRY_OPTIONS="")
    if status or len(expected) != args.count:
        sys.exit(f"the plain build failed:\n{errors}")
    for build in args.builds:
        status, cases, errors = run(args.module, "--offload", *build.split(),
                                    LIBOMPTARGET_INFO="16")
        launches = errors.count("Launching kernel")
        messages = [line for line in errors.splitlines() if " info: " not in line]
        wrong = [want.split()[0] for got, want in zip(cases, expected) if got != want]
        if status or messages or wrong or launches < args.count or len(cases) != args.count:
            print(*messages[:20], sep="\n")
            sys.exit(f"{build}: status {status}, {launches} launches, {len(cases)} cases ran, "
                     f"wrong: {' '.join(wrong)}")
        print(f"{build}: {args.count} cases agree, with {launches} launches")


if __name__ == "__main__":
    main()

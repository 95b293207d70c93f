"""Compares wasmjit with wabt's interpreter on seeded random programs: [FIRST_SEED [COUNT]]

They are heavy in what the specification's tests are light in: many live locals that merge along
many branches, and loads, stores and calls in between.
"""

import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import Command, assemble, passes_everywhere

INTEGERS = ["i32", "i64"]
TYPES = INTEGERS + ["i32", "f32", "f64"]
EDGES = [0, 1, -1, 2, 3, 4, 8, 31, 32, 127, 128, -128, 255, 65535, 2**31 - 1, -2**31]
FUNCTIONS = 20


class Function:
    """Terminates, since each backward branch burns fuel, and shows no NaN's bits."""

    def __init__(self, generator: random.Random) -> None:
        self.random = generator
        self.locals = TYPES + generator.choices(TYPES, k=generator.choice([0, 5, 30, 70]))
        self.labels: list[bool] = []  # Whether each enclosing construct is a loop.

    def pick(self, words: str) -> str:
        return self.random.choice(words.split())

    def local(self, kind: str) -> int:
        return self.random.choice([i for i, each in enumerate(self.locals) if each == kind])

    def constant(self, kind: str) -> str:
        wide = self.random.getrandbits(int(kind[1:]))
        return f"({kind}.const {self.random.choice([*EDGES, wide, wide, wide])})"

    def address(self, depth: int) -> str:
        index = f"(i32.and {self.value('i32', depth)} (i32.const 15))"
        return f"offset={self.pick('0 4 130')} {self.random.choice([index, '(i32.const 8)'])}"

    def condition(self, depth: int) -> str:
        kind = self.random.choice(TYPES)
        relation = self.pick("eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u" if kind in INTEGERS
                             else "eq ne lt gt le ge")
        test = f"({kind}.{relation} {self.value(kind, depth)} {self.value(kind, depth)})"
        if self.random.random() < 0.3:
            test = f"(i32.and {self.value('i32', depth)} (i32.const {self.pick('1 2 255 256')}))"
        return self.random.choice([test, test, f"(i32.eqz {test})"])

    def value(self, kind: str, depth: int) -> str:
        def operand(of: str = kind) -> str:
            return self.value(of, depth - 1)

        match self.random.randrange(14 if depth > 0 else 3):
            case 0:
                return self.constant(kind)
            case 1 | 2:
                return f"(local.get {self.local(kind)})"
            case 3:
                return f"(local.tee {self.local(kind)} {operand()})"
            case 4:
                return f"(select {operand()} {operand()} {self.condition(depth - 1)})"
            case 5:
                return (f"(if (result {kind}) {self.condition(depth - 1)} "
                        f"(then {operand()}) (else {operand()}))")
            case 6 if self.random.random() < 0.5:
                return f"(call $mix_{kind} {operand()} {operand('i64')})"
        return self.integer(kind, depth - 1) if kind in INTEGERS else self.real(kind, depth - 1)

    def integer(self, kind: str, depth: int) -> str:
        first = self.value(kind, depth)
        match self.random.randrange(12):
            case 0:
                return f"({kind}.{self.pick('clz ctz popcnt extend8_s extend16_s')} {first})"
            case 1:
                divisor = (f"({kind}.or ({kind}.shr_u {self.value(kind, depth)} ({kind}.const 9)) "
                           f"({kind}.const 1))")
                if self.random.random() < 0.5:
                    divisor = f"({kind}.const {self.pick('1 2 3 7 10 16 641 -2 -7 0x80000000')})"
                return f"({kind}.{self.pick('div_s div_u rem_s rem_u')} {first} {divisor})"
            case 2 | 3:
                load = self.pick("load load load8_s load8_u load16_s load16_u")
                return f"({kind}.{load} {self.address(depth)})"
            case 4 if kind == "i32":
                return self.random.choice(
                    [self.condition(depth), f"(i32.wrap_i64 {self.value('i64', depth)})"])
            case 4:
                return f"(i64.extend_i32_{self.pick('s u')} {self.value('i32', depth)})"
            case 5:
                source = self.pick("f32 f64")
                return f"({kind}.trunc_sat_{source}_{self.pick('s u')} {self.value(source, depth)})"
        operator = self.pick("add add add sub mul and or xor shl shr_s shr_u rotl rotr")
        return f"({kind}.{operator} {first} {self.value(kind, depth)})"

    def real(self, kind: str, depth: int) -> str:
        match self.random.randrange(4):
            case 0:
                source = self.random.choice(INTEGERS)
                return f"({kind}.convert_{source}_{self.pick('s u')} {self.value(source, depth)})"
            case 1:
                operator = self.pick("abs neg sqrt floor ceil trunc nearest")
                return f"({kind}.{operator} {self.value(kind, depth)})"
        operator = self.pick("add sub mul div min max")
        return f"({kind}.{operator} {self.value(kind, depth)} {self.value(kind, depth)})"

    def nested(self, is_loop: bool, depth: int) -> str:
        self.labels.insert(0, is_loop)
        text = "\n".join(self.statement(depth - 1) for _ in range(self.random.randint(1, 6)))
        self.labels.pop(0)
        return text

    def branch(self) -> str:
        label = self.random.randrange(len(self.labels))
        if self.labels[label]:
            return (f"(br_if {label} (i32.gt_s (local.tee $fuel (i32.sub (local.get $fuel) "
                    "(i32.const 1))) (i32.const 0)))")
        forward = [str(i) for i, is_loop in enumerate(self.labels) if not is_loop]
        targets = " ".join(self.random.choices(forward, k=self.random.randint(1, 5)))
        return self.random.choices(
            [f"(br_if {label} {self.condition(1)})", f"(br {label})",
             f"(br_table {targets} (i32.and {self.value('i32', 1)} (i32.const 7)))"], [8, 1, 1])[0]

    def statement(self, depth: int) -> str:
        kind = self.random.choice(INTEGERS)
        match self.random.randrange(14 if depth > 0 else 9):
            case 0:
                store = self.pick("store store8 store16")
                return f"({kind}.{store} {self.address(1)} {self.value(kind, 2)})"
            case 1:
                place = f"offset={self.pick('0 4')} (local.get $at)"
                return (f"(local.set $at (i32.and {self.value('i32', 0)} (i32.const 7))) "
                        f"({kind}.store {place} ({kind}.{self.pick('add sub and or xor')} "
                        f"({kind}.load {place}) {self.value(kind, 1)}))")
            case 2 | 3:
                return self.branch()
            case 9:
                return f"(block {self.nested(False, depth)})"
            case 10 | 11:
                return f"(loop {self.nested(True, depth)})"
            case 12:
                return f"(if {self.condition(1)} (then {self.nested(False, depth)}))"
            case 13:
                return (f"(if {self.condition(1)} (then {self.nested(False, depth)}) "
                        f"(else {self.nested(False, depth)}))")
        kind = self.random.choice(TYPES)
        return f"(local.set {self.local(kind)} {self.value(kind, self.random.randrange(4))})"

    def text(self, name: str) -> str:
        widen = {"i32": "i64.extend_i32_u", "i64": "", "f32": "i64.trunc_sat_f32_s",
                 "f64": "i64.trunc_sat_f64_s"}
        starts = [f"(local.set {i} (call $mix_{kind} {self.constant(kind)} (i64.const {i})))"
                  for i, kind in enumerate(self.locals) if self.random.random() < 0.7]
        body = [f"(block {self.nested(False, 4)})" for _ in range(3)]
        digest = [f"i64.const 31 i64.mul local.get {i} {widen[kind]} i64.add"
                  for i, kind in enumerate(self.locals) if self.random.random() < 0.6]
        return "\n".join([
            f'(func (export "{name}") (result i64) (local {" ".join(self.locals)})',
            "(local $fuel i32) (local $at i32) (local.set $fuel (i32.const 40))", *starts, *body,
            "(i64.xor (i64.load (i32.const 0)) (i64.load (i32.const 8)))", *digest, ")"])


def program(seed: int) -> str:
    generator = random.Random(seed)
    helpers = [f"""(func $mix_{kind} (param {kind} i64) (result {kind})
                     (i64.store (i32.const 6) (i64.add (i64.load (i32.const 5)) (local.get 1)))
                     (local.get 0))""" for kind in sorted(set(TYPES))]
    functions = [Function(generator).text(f"f{i}") for i in range(FUNCTIONS)]
    return "\n".join(["(memory 1)", *helpers, *functions])


def commands_for(seed: int, folder: Path) -> list[Command]:
    module = folder / f"{seed}.wasm"
    module.write_bytes(assemble(program(seed)))
    interpreted = subprocess.check_output(["wasm-interp", module, "--run-all-exports"], text=True)
    results = re.findall(r"(f\d+)\(\) => i64:(\d+)", interpreted)
    assert len(results) == FUNCTIONS, interpreted
    line = f"of seed {seed}"
    commands: list[Command] = [{"type": "module", "line": line, "filename": str(module)}]
    for name, value in results:
        commands.append({"type": "assert_return", "line": line,
                         "action": {"type": "invoke", "field": name, "args": []},
                         "expected": [{"type": "i64", "value": value}]})
    return commands


def main(first_seed: int = 0, count: int = 30) -> int:
    with tempfile.TemporaryDirectory() as folder:
        agreed = passes_everywhere([each for seed in range(first_seed, first_seed + count)
                                    for each in commands_for(seed, Path(folder))])
    print(f"{'all' if agreed else 'not all'} of {count} programs agreed")
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))

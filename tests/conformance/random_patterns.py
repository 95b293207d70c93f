"""Random instructions, fragments and Pats. Some targets get one deliberate mistake."""

import itertools
from dataclasses import dataclass
from random import Random

CLASSES = {"i32": "GPR", "f32": "FPR", "i64": "WIDE"}
NODE_PROPERTIES = ["SDNPMayLoad", "SDNPMayStore", "SDNPSideEffect"]
INTRINSIC_PROPERTIES = [
    "", "IntrNoMem", "IntrReadMem", "IntrWriteMem", "IntrArgMemOnly", "IntrReadMem, IntrArgMemOnly",
    "IntrWriteMem, IntrArgMemOnly", "IntrInaccessibleMemOnly", "IntrNoMem, IntrHasSideEffects",
    "IntrReadMem, IntrHasSideEffects", "IntrInaccessibleMemOrArgMemOnly"]
# These leave a type wholly open, and llvm-tblgen drops such patterns (corpus/quirks).
UNTYPED = {"load", "sextloadi8", "extloadi16", "store", "truncstorei8", "bitconvert", "select",
           "seteq", "setult", "setolt"}
MISTAKES = ["wrong class", "wrong result", "open type", "extra operand", "unknown name",
            "unused input", "extra argument", "node in result", "low class"]


@dataclass
class Shape:
    """Something that can be applied: a node, a fragment or an instruction."""

    name: str
    result: str | None
    operands: list[str]  # Types; "imm" for an instruction's immediate.


def shapes(names: str, result: str | None, *operands: str) -> list[Shape]:
    return [Shape(name, result, list(operands)) for name in names.split()]


def standard_nodes(types: list[str]) -> list[Shape]:
    nodes = shapes("fadd fmul fsub", "f32", "f32", "f32") + shapes("fneg fsqrt", "f32", "f32")
    nodes += shapes("bitconvert sint_to_fp load", "f32", "i32")
    nodes += shapes("store", None, "f32", "i32")
    nodes += shapes("bitconvert fp_to_sint", "i32", "f32") + shapes("setolt", "i32", "f32", "f32")
    for each in (each for each in types if each != "f32"):
        nodes += shapes("add sub mul and xor sdiv smin seteq setult", each, each, each)
        nodes += shapes("shl sra rotl", each, each, "i32") + shapes("select", each, *[each] * 3)
        nodes += shapes("ctpop ctlz bswap not ineg abs", each, each)
        nodes += shapes("load sextloadi8 extloadi16", each, "i32")
        nodes += shapes("store truncstorei8", None, each, "i32")
    if "i64" in types:
        nodes += shapes("sext zext anyext zanyext", "i64", "i32") + shapes("trunc", "i32", "i64")
    return nodes


class PatternWriter:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.lines: list[str] = []
        self.types = ["i32", "i32", "i32", "f32"] + ["i64"] * random.choice([0, 2])
        self.nodes = standard_nodes(sorted(set(self.types)))
        self.own_nodes: list[Shape] = []
        self.instructions: list[Shape] = []
        self.mistake = random.choice(MISTAKES) if random.random() < 0.5 else None
        self.is_armed = False
        self.spellings: dict[str, str] = {}  # A repeated name must be spelled alike.
        self.effectful = random.choice([0, 0.1, 0.3])

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def slips(self, mistake: str) -> bool:
        """True at most once for a target."""
        if not self.is_armed or mistake != self.mistake or self.chance(0.5):
            return False
        self.mistake = None
        return True

    def properties(self) -> str:
        return ", ".join(each for each in NODE_PROPERTIES if self.chance(self.effectful))

    def declare_nodes(self) -> None:
        self.lines.append('def LOW : RegisterClass<"Toy", [i32], 32, (trunc GPR, 2)>;')
        if "i64" in self.types:
            self.lines += ['def D0 : Reg<"d0">;',
                           'def WIDE : RegisterClass<"Toy", [i64], 64, (add D0)>;']
        for kind, result, count in [("Unary", "i32", 1), ("Binary", "i32", 2), ("Sink", None, 2)]:
            self.lines.append(f"def own{kind} : {kind}Node<[{self.properties()}]>;")
            self.own_nodes.append(Shape(f"own{kind}", result, ["i32"] * count))
        level = self.random.choice(INTRINSIC_PROPERTIES)
        self.lines.append(f"def int_toy_it : UnaryIntrinsic<[{level}]>;")
        self.own_nodes.append(Shape("int_toy_it", "i32", ["i32"]))
        self.lines.append(f'def cx : ComplexPattern<i32, 1, "select", [], [{self.properties()}]>;')
        self.lines.append("def small : ImmLeaf<i32, [{ return isInt<8>(Imm); }]>;")
        self.lines.append("def odd : ImmLeaf<i32, [{ return Imm & 1; }]>;")
        for number in range(self.random.randint(0, 3)):
            count = self.random.randint(1, 2)
            leaves = [f"node:$p{i}" for i in range(count)]
            bodies = [self.over(leaves) for _ in range(self.random.choice([1, 1, 2, 3]))]
            test = ", [{ return N->hasOneUse(); }]" if self.chance(0.2) else ""
            self.lines.append(f"def frag{number} : PatFrags<(ops {', '.join(leaves)}), "
                              f"[{', '.join(bodies)}]{test}>;")
            self.own_nodes.append(Shape(f"frag{number}", "i32", ["i32"] * count))

    def pick_node(self, result: str | None) -> Shape:
        own = [each for each in self.own_nodes if each.result == result]
        fitting = [each for each in self.nodes if each.result == result]
        return self.random.choice(own if own and self.chance(0.35) else fitting)

    def over(self, leaves: list[str]) -> str:
        """An i32 operation on exactly these i32 leaves."""
        while (node := self.pick_node("i32")).operands != ["i32"] * len(leaves):
            pass
        given = [self.over([each]) if self.chance(0.2) else each for each in leaves]
        return f"(i32 ({node.name} {', '.join(given)}))"

    def leaf(self, wanted: str, bound: list[tuple[str, str]], may_be_constant: bool) -> str:
        name = f"${'abcdefghijklmnop'[len(bound)]}"
        if wanted != "f32" and may_be_constant and self.chance(0.1):
            return "3" if self.slips("open type") else f"({wanted} {self.random.randint(-2, 9)})"
        if wanted == "i32" and may_be_constant and self.chance(0.15):
            bound.append((name, "imm"))
            return f"{self.random.choice(['imm', 'small', 'odd'])}:{name}"
        if (earlier := [n for n, t in bound if t == wanted]) and self.chance(0.1):
            return self.spellings[earlier[0]]
        bound.append((name, wanted))
        holder = wanted if self.chance(0.2) else CLASSES[wanted]
        if self.slips("wrong class"):
            holder = "GPR" if wanted == "f32" else "FPR"
        if wanted == "i32" and self.slips("low class"):
            holder = "LOW"
        self.spellings[name] = f"{holder}:{name}"
        return self.spellings[name]

    def source(self, result: str | None, bound: list[tuple[str, str]], depth: int = 0) -> str:
        node, given = self.pick_node(result), []
        for position, wanted in enumerate(node.operands):
            if depth < 2 and len(bound) < 4 and self.chance(0.25):
                given.append(self.source(wanted, bound, depth + 1))
            elif wanted == "i32" and self.chance(0.05):
                given.append(f"cx:$z{len(bound)}")
                bound.append((f"$z{len(bound)}", "complex"))
            else:
                given.append(self.leaf(wanted, bound, position == 1 and node.result is not None))
        # The oracle has no name for a wrong count on an intrinsic.
        if node.name != "int_toy_it" and self.slips("extra operand"):
            given.append(given[0] if given[0][0] != "(" else "(i32 1)")
        text = f"({node.name} {', '.join(given)})"
        is_open = node.name not in UNTYPED and (
            self.chance(0.5) if depth == 0 or "i64" not in self.types else self.slips("open type"))
        return text if result is None or is_open else f"({result} {text})"

    def flags(self, is_described: bool) -> str:
        stated = 0.05 if is_described else self.random.choice([0, 0, 0, 0.3, 1])
        fields = [f"let {flag} = {int(self.chance(0.15 if flag == 'mayStore' else 0.6))};"
                  for flag in ("mayLoad", "mayStore", "hasSideEffects") if self.chance(stated)]
        fields += ["let isPseudo = 1;"] * self.chance(0.15)
        return f" {{ {' '.join(fields)} }}" if fields else ";"

    def instruction(self, result: str | None, bound: list[tuple[str, str]], pattern: str) -> Shape:
        stem = self.random.choice(["ADD", "LD", "op", "X_", "ADDI"])
        name = f"{stem}{self.random.choice([1, 9, 10, 64])}v{len(self.instructions)}"
        kinds = ["i32" if each == "complex" else each for _, each in bound]
        inputs = [f"{CLASSES.get(kind, 'i32imm')}:{n}" for (n, _), kind in zip(bound, kinds)]
        if pattern and inputs and self.slips("unknown name"):
            inputs[-1] += "x"
        if pattern and self.slips("unused input"):
            inputs.append("GPR:$spare")
        inputs += ["variable_ops"] * (self.mistake is None and self.chance(0.08))
        output = f" {CLASSES[result]}:$dst" if result else ""
        statement = f"(set{output}, {pattern})" if pattern and result else pattern
        self.lines.append(f"def {name} : Inst<(outs{output}), (ins {', '.join(inputs)}), "
                          f"[{statement}]>{self.flags(bool(pattern))}")
        self.instructions.append(Shape(name, result, kinds))
        return self.instructions[-1]

    def result(self, wanted: str | None, bound: list[tuple[str, str]]) -> str:
        """Passes each name to an instruction that fits, which is declared if none does yet."""
        kinds = ["i32" if each == "complex" else each for _, each in bound]
        fitting = [i for i in self.instructions if (i.result, i.operands) == (wanted, kinds)]
        chosen = (self.random.choice(fitting) if fitting and self.chance(0.7)
                  else self.instruction(wanted, bound, ""))
        given = []
        for name, kind in bound:
            if kind in CLASSES and self.chance(0.15):
                given.append(self.result(kind, [(name, kind)]))
            elif kind == "i32" and self.chance(0.05):
                given.append(f"(COPY_TO_REGCLASS {name}, LOW)")
            elif kind == "i32" and self.slips("node in result"):
                given.append(f"(bswap {name})")
            elif self.slips("unknown name"):
                given.append(f"{name}x")
            else:
                given.append({"imm": "imm:", "complex": "cx:"}.get(kind, "") + name)
        if given and self.slips("extra argument"):
            given = given[1:] if self.chance(0.5) else [*given, given[0]]
        return f"({chosen.name} {', '.join(given)})"

    def write(self) -> list[str]:
        self.declare_nodes()
        self.is_armed = True
        results = itertools.cycle([self.random.choice([*self.types, None]) for _ in range(3)])
        for _ in range(self.random.randint(1, 4)):
            bound: list[tuple[str, str]] = []
            result = next(results)
            self.instruction(result, bound, self.source(result, bound))
        for number in self.random.sample(range(5, 15), self.random.randint(0, 4)):
            bound, result = [], next(results)
            source = self.source(result, bound)
            if len(bound) > 1 and self.slips("unused input"):
                bound.pop()
            name = f"P{number} " if self.chance(0.7) else ""
            if result and self.slips("wrong result"):
                result = "i32" if result == "f32" else "f32"
            emitted = self.result(result, bound)
            self.lines.append(f"def {name}: Pat<{source}, {emitted}>;")
        return self.lines

"""Random scheduling models. They steer clear of what corpus/quirks records: each variant has
predicates of its own, and there is no Unsupported write before another, no variant in an ItinRW,
no second WriteRes and no abstract resource kind with units."""

from random import Random

MISTAKES = ["no resources", "no advance", "two aliases", "two overrides", "no match",
            "two mappings", "overlap", "short list", "late acquire", "unused write", "wrong side",
            "no model", "no units", "group as super", "no processor"]


def listed(items: list) -> str:
    return f"[{', '.join(map(str, items))}]"


class ModelWriter:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.lines: list[str] = []
        self.count = 0
        self.mistake = random.choice(MISTAKES) if random.random() < 0.35 else None
        self.plain_writes = [self.define("W", "SchedWrite") for _ in range(random.randint(2, 4))]
        self.reads = [self.define("R", "SchedRead") for _ in range(random.randint(1, 3))]
        self.writes = list(self.plain_writes)
        self.used_writes: list[str] = []
        self.itineraries = [self.define("II", "InstrItinClass") for _ in range(2)]
        self.instructions: list[str] = []
        self.resources: list[str] = []

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def some(self, items: list[str], fewest: int, most: int) -> list[str]:
        return self.random.sample(items, min(len(items), self.random.randint(fewest, most)))

    def slips(self, mistake: str) -> bool:
        """True at most once for a target."""
        if mistake != self.mistake or self.chance(0.3):
            return False
        self.mistake = None
        return True

    def define(self, stem: str, base: str, **fields: object) -> str:
        self.count += 1
        name = f"{stem}{self.random.choice('AZa')}{self.count}"
        body = " ".join(f"let {field} = {value};" for field, value in fields.items() if value)
        self.lines.append(f"def {name} : {base}" + (f" {{ {body} }}" if body else ";"))
        return name

    def variant(self, side: str, choices: list[str]) -> str:
        predicates = [self.define("P", "Cond") for _ in range(self.random.randint(1, 2))]
        predicates += ["NoSchedPred"] * self.chance(0.9)
        most = 2 if side == "Write" else 1
        alternatives = [f"SchedVar<{p}, {listed(self.some(choices, 1, most))}>" for p in predicates]
        return self.define(f"{side}Variant", f"Sched{side}Variant<{listed(alternatives)}>")

    def sequence(self, choices: list[str]) -> str:
        parts, repeat = listed(self.some(choices, 1, 3)), self.random.choice([1, 1, 2, 3])
        return self.define("Seq", f"WriteSequence<{parts}, {repeat}>")

    def timing(self, writes: list[str], reads: list[str]) -> list[str]:
        return self.some(writes, 1, 2) + self.some([*reads, "ReadDefault"], 0, 2)

    def declare_instructions(self) -> None:
        self.writes += [self.sequence(self.writes) for _ in range(self.random.randint(0, 2))]
        for _ in range(self.random.randint(2, 6)):
            timing = self.timing(self.writes, self.reads) if self.chance(0.75) else []
            self.used_writes += [each for each in timing if each in self.plain_writes]
            self.instructions.append(self.define(
                self.random.choice(["ADD", "MUL", "LD"]),
                f"Op<{listed(timing)}>" if timing else "BareOp",
                Itinerary=self.chance(0.3) and self.random.choice(self.itineraries),
                hasNoSchedulingInfo=int(self.chance(0.1))))

    def declare_resources(self) -> None:
        units: list[str] = []
        for _ in range(self.random.randint(2, 5)):
            units.append(self.define(
                "Unit", f"ProcResource<{self.random.randint(1, 3)}>",
                BufferSize=self.chance(0.3) and str(self.random.choice([0, 1, 16])),
                Super=units and self.chance(0.25) and self.random.choice(units)))
        groups = [self.some(units, 2, 3) for _ in range(self.random.randint(0, 2))]
        if len(groups) > 1 and not self.slips("overlap"):
            groups.append(units)
        self.resources = units + [
            self.define("Group", f"ProcResGroup<{listed(members)}>",
                        BufferSize=self.chance(0.3) and 32) for members in groups]
        if groups and self.slips("group as super"):
            self.resources = [self.define("Unit", "ProcResource<1>", Super=self.resources[-1])]

    def write_resources(self, opening: str) -> str:
        used = self.some(self.resources, 0, 3)
        if self.slips("no units"):
            used.append("Abstract")
        release = [self.random.randint(2, 5) for _ in used] if self.chance(0.5) else []
        acquire = [self.random.randint(0, 2) for _ in release] if self.chance(0.3) else []
        if release and self.slips("late acquire"):
            acquire = [each + 1 for each in release]
        if release and self.slips("short list"):
            release, acquire = [*release, 1], []
        return self.define("Res", f"{opening}{listed(used)}>",
                           Latency=str(self.random.randint(0, 9)),
                           NumMicroOps=self.chance(0.4) and str(self.random.randint(0, 3)),
                           ReleaseAtCycles=release and listed(release),
                           AcquireAtCycles=acquire and listed(acquire))

    def advance(self, opening: str) -> str:
        valid = self.some(sorted(set(self.used_writes)), 0, 2)
        if self.slips("unused write"):
            valid.append("Ghost")
        return self.define("Adv", f"{opening}{self.random.randint(-1, 4)}, {listed(valid)}>")

    def alias(self, match: str, replacement: str) -> None:
        self.lines.append(f"def : SchedAlias<{match}, {replacement}>;")

    def describe_writes_and_reads(self, writes: list[str], reads: list[str]) -> None:
        for each in self.plain_writes:
            if self.slips("two aliases"):
                self.alias(each, writes[0])
                self.alias(each, writes[1])
            elif self.slips("wrong side"):
                self.alias(each, reads[0])
            elif self.chance(0.3):
                self.alias(each, self.random.choice(writes))
            elif not self.slips("no resources"):
                self.write_resources(f"WriteRes<{each}, ")
        for each in self.reads:
            if self.chance(0.3):
                self.alias(each, self.random.choice(reads))
            elif not self.slips("no advance"):
                self.advance(f"ReadAdvance<{each}, ")

    def override(self, writes: list[str], reads: list[str], whom: str) -> None:
        self.lines.append(f"def : InstRW<{listed(self.timing(writes, reads))}, {whom}>;")

    def declare_overrides(self, writes: list[str], reads: list[str], is_complete: bool) -> None:
        rest = list(self.instructions)
        stem = self.random.choice(rest)[:2]
        if self.chance(0.4):
            self.override(writes, reads, f'(instregex "{stem}[A-Z]?(A|Z|a)[0-9]+$")')
            rest = [each for each in rest if not each.startswith(stem)]
        chosen = rest if is_complete and self.chance(0.7) else self.some(rest, 0, 2)
        if chosen := chosen + ["COPY"] * (is_complete and self.chance(0.9)):
            self.override(writes, reads, f"(instrs {', '.join(chosen)})")
        if chosen and self.slips("two overrides"):
            self.override(writes, reads, f"(instrs {chosen[0]})")
        if self.slips("no match"):
            self.override(writes, reads, '(instregex "DD")')

    def declare_model(self) -> None:
        is_complete = self.chance(0.25)
        model = self.define("Model", f"Model<{int(is_complete)}>")
        if not self.slips("no processor"):
            self.define("cpu", f"Cpu<{model}>")
        self.lines.append(f"let SchedModel = {model} in {{")
        self.declare_resources()
        writes = [self.write_resources("SchedWriteRes<") for _ in range(3)]
        reads = [self.advance("SchedReadAdvance<") for _ in range(2)]
        writes += [self.sequence(writes)] if self.chance(0.4) else []
        for each in self.some(self.itineraries, 0, 2):
            for _ in range(1 + self.slips("two mappings")):
                self.lines.append(f"def : ItinRW<{listed(self.timing(writes, reads))}, [{each}]>;")
        for _ in range(self.random.choice([0, 0, 1, 2])):
            writes.append(self.variant("Write", writes))
        reads += [self.variant("Read", [*reads, "ReadDefault"])] if self.chance(0.3) else []
        self.describe_writes_and_reads(writes, reads)
        self.declare_overrides(writes + self.writes, reads, is_complete)
        self.lines.append("}")

    def write(self) -> list[str]:
        self.lines += ["def Abstract : ProcResourceKind;", "def Ghost : SchedWrite;"]
        self.declare_instructions()
        for _ in range(self.random.choice([1, 1, 2])):
            self.declare_model()
        if self.slips("no model"):
            self.define("Stray", "SchedWriteRes<[]>")
        return self.lines

"""Declares resources, writes, reads and itinerary classes, each after what it mentions."""

from collections.abc import Iterator

from .context import Context
from .cpp import Template, Term, term
from .header import Section
from .records import Record

UNCARRIED = ("BeginGroup", "EndGroup", "SingleIssue", "RetireOOO")
MAX_COUNT = 0xffff


def setting(record: Record, field: str, word: str, default: int) -> list[Term]:
    value = record.number(field)
    return [] if value == default else [term(f"sched::{word}", value)]


def switch(record: Record, field: str, word: str) -> list[Term]:
    return [f"sched::{word}"] if record.get(field) else []


class Timings:
    def __init__(self, context: Context) -> None:
        self._context = context

    def spell(self, record: Record) -> str:
        if record.name == "ReadDefault":
            return "sched::read_default"
        code = record.text("Predicate").strip() if record.is_anonymous else ""
        name = code if code.isalnum() else record.name  # A predicate of one word goes by that.
        return self._context.header.declare(Section.TIMINGS, name, lambda: self._base(record))

    def listed(self, word: str, record: Record, field: str) -> Template:
        return term(f"sched::{word}", *map(self.spell, record.records(field)))

    def attributes(self, instruction: Record) -> Iterator[Term]:
        if instruction.records("SchedRW"):
            yield self.listed("timing", instruction, "SchedRW")
        if (itinerary := instruction.optional("Itinerary")) and itinerary.name != "NoItinerary":
            yield self.spell(itinerary)
        yield from switch(instruction, "hasNoSchedulingInfo", "no_timing")

    def write_resources(self, record: Record) -> Iterator[Term]:
        yield self.listed("uses", record, "ProcResources")
        for field, word in (("ReleaseAtCycles", "release_at"), ("AcquireAtCycles", "acquire_at")):
            if cycles := record.numbers(field):
                yield term(f"sched::{word}", *cycles)
        for field, word in (("Latency", "latency"), ("NumMicroOps", "micro_ops")):
            count = max(0, min(record.number(field), MAX_COUNT))
            if count != record.number(field):
                self._context.header.omit(record, f"a {field} that is not from 0 to {MAX_COUNT}, "
                                          "which becomes the nearer of the two")
            if count != 1:
                yield term(f"sched::{word}", count)
        yield from switch(record, "Unsupported", "unsupported")
        for field in filter(record.get, UNCARRIED):
            self._context.header.omit(record, f"the field {field}")

    def read_advance(self, record: Record) -> Iterator[Term]:
        yield term("sched::advance", record.number("Cycles"))
        if record.records("ValidWrites"):
            yield self.listed("valid_writes", record, "ValidWrites")
        yield from switch(record, "Unsupported", "unsupported")

    def _base(self, record: Record) -> Template:
        if record.is_a("ProcResourceUnits"):
            return term("sched::resource", *self._units(record))
        if record.is_a("ProcResGroup"):
            return term("sched::resource_group", *map(self.spell, record.records("Resources")),
                        *setting(record, "BufferSize", "buffer", -1))
        if record.is_a("ProcResourceKind"):
            return term("sched::resource_kind")
        if record.is_a("InstrItinClass"):
            return term("sched::itinerary")
        if record.is_a("SchedPredicateBase"):
            return term("sched::predicate", self._context.hooks.scheduling_test(record))
        if record.is_a("WriteSequence"):
            return term("sched::sequence", *map(self.spell, record.records("Writes")),
                        *setting(record, "Repeat", "repeat", 1))
        side = "sched::write" if record.is_a("SchedWrite") else "sched::read"
        if record.is_a("SchedVariant"):
            return term(f"{side}_variant", *map(self._alternative, record.records("Variants")),
                        *switch(record, "Variadic", "variadic"))
        if record.is_a("SchedWriteRes"):
            return term(side, *self.write_resources(record))
        return term(side, *(self.read_advance(record) if record.is_a("SchedReadAdvance") else []))

    def _units(self, record: Record) -> Iterator[Term]:
        yield from setting(record, "NumUnits", "units", 1)
        yield from setting(record, "BufferSize", "buffer", -1)
        if parent := record.optional("Super"):
            yield term("sched::super", self.spell(parent))
        if record.record("Kind") is not record:
            yield term("sched::of_kind", self.spell(record.record("Kind")))

    def _alternative(self, record: Record) -> Term:
        predicate = record.record("Predicate")
        selected = map(self.spell, record.records("Selected"))
        if str(predicate.optional("Pred")) == "TruePred":
            return term("sched::otherwise", *selected)
        return term("sched::when", self.spell(predicate), *selected)

"""Declares scheduling models and processors."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from .context import Context
from .cpp import Template, Term, quoted, term
from .header import Section
from .records import Dag, Record, Value
from .timings import Timings, switch

# Records that belong to the model in their SchedModel field. These are declarations of their own,
NAMED_MEMBERS = ("ProcResourceUnits", "ProcResGroup", "SchedWriteRes", "SchedReadAdvance",
                 "WriteSequence", "SchedVariant")
# and these are written in place.
INLINE_MEMBERS = ("WriteRes", "ReadAdvance", "SchedAlias", "InstRW", "ItinRW")
UNCARRIED = ("LoopMicroOpBufferSize", "LoadLatency", "HighLatency", "MispredictPenalty")


class Models:
    def __init__(self, context: Context, timings: Timings,
                 spell_instruction: Callable[[Record], str]) -> None:
        self._context = context
        self._header = context.header
        self._timings = timings
        self._spell_instruction = spell_instruction
        self._members: dict[Record | None, list[Term]] = {}
        self._instructions_kept = dict.fromkeys(context.subset.instructions)
        self._generic = [each.name for each in context.records.all("StandardPseudoInstruction")
                         if each.name != "COPY"]
        models = [each for each in context.records.all("SchedMachineModel") if not each.is_llvms]
        self._unwanted: list[Record] = []
        if context.options.processor:
            chosen = context.subset.processors[0].record("SchedModel")
            self._unwanted = [each for each in models if each is not chosen]
            models = [each for each in models if each is chosen]
        for kind in NAMED_MEMBERS + INLINE_MEMBERS:
            for record in context.records.all(kind):
                self._add(record)
        processors = list(self._processors())
        # What has no model goes to the target, where the library accepts or rejects it.
        self.declared = [*map(self._spell, models), *processors, *self._members.get(None, [])]

    def _add(self, record: Record) -> None:
        model = record.optional("SchedModel")
        if record.is_llvms or model in self._unwanted:
            return
        if model and model.is_llvms:
            return self._header.omit(record, "members of NoSchedModel")
        if record.is_a("InstRW") and not self._context.subset.is_whole and not any(
                self._instructions(record, record.get("Instrs"))):
            return
        member = self._member(record)
        if model or record.is_a("SchedWriteRes", *INLINE_MEMBERS):
            self._members.setdefault(model, []).append(member)

    def _member(self, record: Record) -> Term:
        timings, spell = self._timings, self._timings.spell
        if record.is_a("WriteRes"):
            return term("sched::write_res", spell(record.record("WriteType")),
                        *timings.write_resources(record))
        if record.is_a("ReadAdvance"):
            return term("sched::read_advance", spell(record.record("ReadType")),
                        *timings.read_advance(record))
        if record.is_a("SchedAlias"):
            return term("sched::alias", spell(record.record("MatchRW")),
                        spell(record.record("AliasRW")))
        if record.is_a("InstRW"):
            if record.get("Unsupported"):
                self._header.omit(record, "the field Unsupported")
            return term("sched::instruction_timing",
                        timings.listed("timing", record, "OperandReadWrites"),
                        *self._instructions(record, record.get("Instrs")))
        if record.is_a("ItinRW"):
            return term("sched::itinerary_timing",
                        timings.listed("timing", record, "OperandReadWrites"),
                        *map(spell, record.records("MatchedItinClasses")))
        return spell(record)

    def _instructions(self, override: Record, value: Value) -> Iterator[Term]:
        if isinstance(value, Dag) and value.is_a("instregex"):
            if patterns := [str(each) for each in value.values if self._may_match(str(each))]:
                yield term("sched::matching", *map(quoted, patterns))
        elif isinstance(value, list) or (isinstance(value, Dag) and value.is_a("instrs")):
            for each in value if isinstance(value, list) else value.values:
                yield from self._instructions(override, each)
        elif isinstance(value, Record) and value.name == "COPY":
            yield "sched::copy"
        elif isinstance(value, Record) and value.is_a("Instruction") and not value.is_llvms:
            if value in self._instructions_kept:
                yield self._spell_instruction(value)
        else:
            self._header.omit(override, "timings for sets or for generic instructions but COPY")

    def _may_match(self, pattern: str) -> bool:
        """A pattern that matches nothing is an error, unless a subset is the reason, or it is for
        a generic instruction."""
        try:
            matches = re.compile(pattern).match
        except re.error:
            return True
        is_for_generic = any(map(matches, self._generic))
        if is_for_generic:
            self._header.omit(pattern, "timings for sets or for generic instructions but COPY")
        return (self._context.subset.is_whole and not is_for_generic) or any(
            map(matches, ["COPY", *(each.name for each in self._instructions_kept)]))

    def _spell(self, model: Record) -> str:
        return self._header.declare(Section.MODELS, model.name, partial(self._model, model))

    def _model(self, model: Record) -> Template:
        attributes: list[Term] = [
            term(f"sched::{word}", model.number(field))
            for field, word in (("IssueWidth", "issue_width"), ("MicroOpBufferSize", "buffer"))
            if model.number(field) > 0]
        unsupported = [self._context.features.of_predicate(each)
                       for each in model.records("UnsupportedFeatures")
                       if self._context.subset.formula(each)]
        if model.record("Itineraries").records("IID"):
            self._header.omit(model, "itineraries' stages, and with them CompleteModel")
        elif None in unsupported:
            self._header.omit(model, "UnsupportedFeatures that are not single features, and with "
                              "them CompleteModel")
        else:
            attributes += switch(model, "CompleteModel", "complete")
        if features := list(dict.fromkeys(filter(None, unsupported))):
            attributes.append(term("sched::unsupported_features", *features))
        if not self._context.subset.is_whole:
            attributes.append(term("waive", quoted("unused-valid-write")))
        for field in UNCARRIED:
            if model.number(field) != -1:
                self._header.omit(model, f"the field {field}")
        return term("sched::model", *attributes, *self._members.get(model, []))

    def _processors(self) -> Iterator[str]:
        for record in self._context.subset.processors:
            name, model = record.text("Name"), record.record("SchedModel")
            if not self._context.options.processor and record.records("Features"):
                self._header.omit(name, "the features of processors, which --processor applies")
            itineraries = record.record("ProcItin")
            if not model.is_llvms:
                spelled = self._spell(model)
            elif itineraries.records("IID"):  # TableGen makes a model for these, of this name.
                spelled = self._header.declare(Section.MODELS, f"{itineraries.name}Model",
                                               partial(term, "sched::model"))
            else:
                self._header.omit(name, "processors without a SchedMachineModel")
                continue
            yield self._header.declare(Section.PROCESSORS, name,
                                       partial(term, "sched::processor", spelled))

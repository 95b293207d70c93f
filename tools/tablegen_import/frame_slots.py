"""Accesses to frame slots, where an instruction takes its base and its offset as two operands.

LLVM puts a frame index where the base goes, and its C++ later rewrites both operands. Here the
instruction gets a twin, whose base is the stack pointer and whose offset is the slot."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from . import operands
from .assembly import REFERENCE
from .context import Context
from .cpp import Template, Term, quoted, replaced, term
from .header import Section
from .operands import Operand, OperandList
from .register_sets import Register

ACCESS = re.compile(r"op::([sz]?load|store)\d*")
SLOT = term("slot", '"slot"')


@dataclass
class OffsetAccess:
    """A rule that loads or stores at a base plus an offset, and passes both on as they are."""

    rule: Template
    address: Template
    base: Operand
    offset: Operand
    stack_pointer: Register


def templates_in(parent: Template) -> list[Template]:
    return [each for each in parent.arguments if isinstance(each, Template)]


def offset_access(rule: Template, listed: OperandList, context: Context) -> OffsetAccess | None:
    """For a rule that emits an instruction with these operands."""
    source, step, *attributes = templates_in(rule)
    if not ACCESS.fullmatch(source.head) or any(
            each.head in ("when", "where", "emit") for each in attributes):
        return None
    address = templates_in(source)[0]
    parts = templates_in(address)
    if address.head != "op::add" or [each.head for each in parts] != ["in", "imm"]:
        return None
    takers = {(given.head, given.arguments[0]): operand
              for given, operand in zip(templates_in(step), listed.inputs) if given.arguments}
    base, offset = (takers.get((each.head, each.arguments[0])) for each in parts)
    if not (base and offset and base.register_class and base in listed.free_operands()):
        return None
    stack_pointer = context.registers.stack_pointer_in(base.register_class)
    return OffsetAccess(rule, address, base, offset, stack_pointer) if stack_pointer else None


def twin_attributes(instruction: Template, access: OffsetAccess,
                    context: Context) -> Iterator[Term]:
    base, offset = (operands.spell(each, context) for each in (access.base, access.offset))
    shown = {access.base.name: context.registers.spelling_of(access.stack_pointer),
             access.offset.name: "${slot}"}
    guards = access.offset.constraints or access.offset.field_guards
    for each in instruction.arguments:
        match each:
            case Template("operands", listed):
                yield term("operands", *(SLOT if x == offset else x for x in listed if x != base))
            case Template("assembly", (str(text),)):
                yield term("assembly", REFERENCE.sub(
                    lambda found: shown.get(found[1] or found[2], found[0]), text))
            case Template("encoding", _):
                yield replaced(each, {base: term("lit", access.stack_pointer.number),
                                      offset: term("checked", SLOT, *guards) if guards else SLOT})
            case Template("pattern" | "priority" | "name", _) | "legal_types":
                pass
            case _:
                yield each
    yield term("waive", quoted("duplicate-encoding"), quoted("incomplete-model"))


def declare_twin(name: str, instruction: Template, access: OffsetAccess, context: Context) -> str:
    return context.header.declare(
        Section.INSTRUCTIONS, f"{name}_in_frame",
        lambda: term("instruction", *twin_attributes(instruction, access, context)),
        key=(name, access.base.name, access.offset.name))


def slot_rule(access: OffsetAccess, twin: str, context: Context) -> Template:
    """It is the same rule, with a slot in place of the sum."""
    source, step, *attributes = access.rule.arguments
    assert isinstance(step, Template)
    base, offset = templates_in(access.address)
    pointer = access.base.value_type or access.offset.value_type or context.types.pointer
    given = [SLOT if each.arguments[:1] == offset.arguments[:1] else each
             for each in templates_in(step) if each.arguments[:1] != base.arguments[:1]]
    slot = term(SLOT.head, *SLOT.arguments, context.types.spell(pointer))
    return term("rule", replaced(source, {access.address: slot}), term("emit", twin, *given),
                *attributes, term("waive", quoted("ambiguous-rules"), quoted("shadowed-rule")))

"""Translates a whole target."""

from . import cpp
from .context import Context
from .cpp import Term, quoted, term
from .errors import BadInput, CannotCarry
from .header import Header, Section
from .instructions import Instructions
from .leftovers import list_leftovers
from .models import Models
from .records import Record, Records
from .timings import Timings


def members(target: Record, context: Context) -> list[Term]:
    timings = Timings(context)
    instructions = Instructions(context, timings)
    models = Models(context, timings, instructions.spell)
    groups: list[tuple[str, list[Term]]] = [
        ("group", [*context.registers.declared]), ("instructions", [*instructions.declared]),
        ("forms", [*context.forms]), ("rules", [*instructions.rules]), ("group", models.declared)]
    guesses = target.record("InstructionSet").get("guessInstructionProperties")
    return [*(term(word, *listed) for word, listed in groups if listed),
            *(["guess_flags"] if guesses else [])]


def translate(records: Records, namespace: str | None = None, pointer: str | None = None,
              strict: bool = False) -> Header:
    targets = records.all("Target")
    if len(targets) != 1:
        raise BadInput(f"{records.file} must define one Target, and defines {len(targets)}")
    target = targets[0]
    header = Header(records.file.name, namespace or cpp.identifier(target.name.lower()))
    try:
        attributes = members(target, Context(records, header, pointer))
    except CannotCarry as obstacle:
        raise BadInput(f"{records.file}: cannot translate {obstacle}") from None
    attributes += [term("edition", 2) if strict else "tablegen::checks_only"]
    header.add(Section.TARGET, cpp.struct(
        "description", term("target", term("name", quoted(target.name)), *attributes)))
    list_leftovers(records, header)
    return header

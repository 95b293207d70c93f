"""Translates a whole target."""

from . import cpp
from .context import Context
from .conventions import Conventions
from .cpp import Term, quoted, term
from .errors import BadInput, BadUsage, CannotCarry
from .header import Header, Section
from .instructions import Instructions
from .leftovers import list_leftovers
from .models import Models
from .options import Options
from .records import Record, Records
from .timings import Timings


def members(target: Record, context: Context) -> list[Term]:
    timings = Timings(context)
    instructions = Instructions(context, timings)
    models = Models(context, timings, instructions.spell)
    Conventions(context)
    groups: list[tuple[str, list[Term]]] = [
        ("group", [*context.registers.declared]), ("instructions", [*instructions.declared]),
        ("forms", [*context.forms]), ("rules", [*instructions.rules]), ("group", models.declared),
        ("group", [*context.features.declared()])]
    guesses = target.record("InstructionSet").get("guessInstructionProperties")
    return [*(term(word, *listed) for word, listed in groups if listed),
            *(["guess_flags"] if guesses else [])]


def translate(records: Records, options: Options) -> Header:
    targets = records.all("Target")
    if len(targets) != 1:
        raise BadInput(f"{records.file} must define one Target, and defines {len(targets)}")
    target = targets[0]
    header = Header(records.file.name, options.namespace or cpp.identifier(target.name.lower()))
    for name in options.syntaxes:
        if name not in records.by_name or not records.by_name[name].is_a("DAGOperand"):
            raise BadUsage(f"--print {name} is not an operand or a register class")
    try:
        attributes = members(target, Context(records, header, options))
    except CannotCarry as obstacle:
        raise BadInput(f"{records.file}: cannot translate {obstacle}") from None
    attributes += [term("edition", 2) if options.strict else "tablegen::checks_only"]
    header.add(Section.TARGET, cpp.struct(
        "description", term("target", term("name", quoted(target.name)), *attributes)))
    list_leftovers(records, header)
    return header

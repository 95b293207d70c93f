"""Evaluates the set expressions that list a class's registers."""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass
from functools import cache

from .errors import BadInput
from .records import Dag, Record, Records, Value


@dataclass(frozen=True)
class Register:
    name: str
    spelling: str
    number: int
    parts: tuple[Register, ...]  # The lowest first.
    indices: tuple[Record, ...] = ()  # The SubRegIndex of each part.

    def __hash__(self) -> int:
        return hash(self.name)

    def low_parts(self) -> list[Register]:
        return [self.parts[0], *self.parts[0].low_parts()] if self.parts else []


def offset(index: Record) -> int:
    return max(index.number("Offset"), 0)


@cache
def read_register(record: Record) -> Register:
    indexed = sorted(zip(record.records("SubRegIndices"), record.records("SubRegs")),
                     key=lambda pair: offset(pair[0]))
    return Register(record.name, record.text("AsmName") or record.name, record.number("HWEncoding"),
                    tuple(read_register(part) for _, part in indexed),
                    tuple(index for index, _ in indexed))


def numbered_name(pattern: str, number: int) -> str:
    """A `sequence` has a format of printf's."""
    return re.sub(r"%%|%[-+ #0]*\d*(\.\d+)?[diuxXo]",
                  lambda field: "%" if field[0] == "%%" else field[0] % number, pattern)


class RegisterSets:
    def __init__(self, records: Records) -> None:
        self._records = records

    def evaluate(self, value: Value) -> list[Register]:
        if isinstance(value, list):
            return list(dict.fromkeys(each for item in value for each in self.evaluate(item)))
        if isinstance(value, Dag):
            return self._apply(value)
        if isinstance(value, Record) and value.is_a("RegisterClass"):
            return self.evaluate(value.dag("MemberList"))
        if isinstance(value, Record) and value.is_a("CalleeSavedRegs"):
            return self.evaluate(value.dag("SaveList"))
        if isinstance(value, Record) and value.is_a("RegisterTuples"):
            return [Register("_".join(part.name for part in parts),
                             "_".join(part.spelling for part in parts), parts[0].number, parts,
                             tuple(value.records("SubRegIndices")))
                    for parts in zip(*map(self.evaluate, value.items("SubRegs")))]
        if isinstance(value, Record) and value.is_a("Register"):
            return [read_register(value)]
        raise BadInput(f"a register class lists {value}, which is not a register")

    def _apply(self, dag: Dag) -> list[Register]:
        match str(dag.operator), dag.values:
            case "add", values:
                return self.evaluate(values)
            case "sub", [first, *rest]:
                removed = set(self.evaluate(rest))
                return [r for r in self.evaluate(first) if r not in removed]
            case "and", [first, second]:
                return [r for r in self.evaluate(first) if r in self.evaluate(second)]
            case "shl", [first, int(count)]:
                return self.evaluate(first)[count:]
            case "trunc", [first, int(count)]:
                return self.evaluate(first)[:count]
            case "decimate", [first, int(step)] if step > 0:
                return self.evaluate(first)[::step]
            case "rotl" | "rotr" as direction, [first, int(count)]:
                members = self.evaluate(first)
                cut = (count if direction == "rotl" else -count) % max(len(members), 1)
                return members[cut:] + members[:cut]
            case "interleave", values:
                rows = itertools.zip_longest(*map(self.evaluate, values))
                return list(dict.fromkeys(each for row in rows for each in row if each))
            case "sequence", [str(pattern), int(first), int(last), *rest]:
                stride = rest[0] if rest and isinstance(rest[0], int) and rest[0] else 1
                step = abs(stride) if first <= last else -abs(stride)
                names = [numbered_name(pattern, n)
                         for n in range(first, last + (1 if step > 0 else -1), step)]
                return self.evaluate([self._records.by_name.get(name, name) for name in names])
        raise BadInput(f"cannot evaluate the register list {dag.printable}")

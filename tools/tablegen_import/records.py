"""A typed view of llvm-tblgen's JSON dump."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Union

from .errors import BadInput


@dataclass(frozen=True)
class Dag:
    operator: Value
    arguments: list[tuple[Value, str | None]]
    printable: str
    name: str | None = None  # As in `(imm:$k)`.

    @property
    def values(self) -> list[Value]:
        return [value for value, _ in self.arguments]

    def is_a(self, operator: str) -> bool:
        return isinstance(self.operator, Record) and self.operator.name == operator


@dataclass(frozen=True)
class Bit:
    """One bit of a field that has no value yet, as an operand's is in an encoding."""

    field: str
    position: int


Value = Union["Record", Dag, Bit, int, str, None, list["Value"]]


class Record:
    def __init__(self, fields: dict[str, Any], records: Records) -> None:
        self.name: str = fields["!name"]
        self.classes: list[str] = fields["!superclasses"]
        self.is_anonymous: bool = fields["!anonymous"]
        self.places: list[str] = fields.get("!locs", [])
        self._fields = fields
        self._records = records
        self._values: dict[str, Value] = {}

    def __str__(self) -> str:
        if self.is_anonymous and self.classes and self.places:
            return f"the {self.classes[-1]} at {self.places[0]}"
        return self.name

    @property
    def is_llvms(self) -> bool:
        """Whether LLVM's own files define it, and not the target's."""
        return self._records.is_llvms(self)

    @property
    def origin(self) -> tuple[str, ...]:
        return "" if self.is_anonymous else self.name, *self.places, *self.classes

    @cached_property
    def _class_set(self) -> frozenset[str]:
        return frozenset(self.classes)

    def is_a(self, *classes: str) -> bool:
        return not self._class_set.isdisjoint(classes)

    def get(self, field: str) -> Value:
        """None if the field is unset or absent."""
        if field not in self._values:
            self._values[field] = self._records.convert(self._fields.get(field))
        return self._values[field]

    def _wrong(self, field: str, wanted: str) -> BadInput:
        return BadInput(f"{self}: the field {field} must be {wanted}")

    def text(self, field: str) -> str:
        value = self.get(field)
        return value if isinstance(value, str) else ""

    def number(self, field: str) -> int:
        value = self.get(field)
        if isinstance(value, list):
            return sum(1 << position for position, bit in enumerate(value) if bit == 1)
        if not isinstance(value, int):
            raise self._wrong(field, "a number")
        return value

    def items(self, field: str) -> list[Value]:
        value = self.get(field)
        return value if isinstance(value, list) else []

    def numbers(self, field: str) -> list[int]:
        return [item for item in self.items(field) if isinstance(item, int)]

    def optional(self, field: str) -> Record | None:
        value = self.get(field)
        return value if isinstance(value, Record) else None

    def record(self, field: str) -> Record:
        if (value := self.optional(field)) is None:
            raise self._wrong(field, "set to a record")
        return value

    def records(self, field: str) -> list[Record]:
        return [item for item in self.items(field) if isinstance(item, Record)]

    def dag(self, field: str) -> Dag:
        if not isinstance(value := self.get(field), Dag):
            raise self._wrong(field, "a dag")
        return value

    def dags(self, field: str) -> list[Dag]:
        return [item for item in self.items(field) if isinstance(item, Dag)]


def mentioned(value: Value) -> Iterator[Record]:
    if isinstance(value, Record):
        yield value
    elif isinstance(value, (list, Dag)):
        for each in value if isinstance(value, list) else [value.operator, *value.values]:
            yield from mentioned(each)


def name_order(name: str) -> str:
    """TableGen's order: bytewise, but a longer run of digits comes after a shorter one."""
    return re.sub(r"\d+", lambda digits: f"0{len(digits[0]):03}{digits[0]}", name)


class Records:
    def __init__(self, file: Path, dump: dict[str, Any], llvm_files: set[str]) -> None:
        self.file = file
        self._llvm_files = llvm_files
        self._shared_names: set[str] = set()
        self._llvm_origins: set[tuple[str, ...]] = set()
        self._instances: dict[str, list[str]] = dump["!instanceof"]
        self.by_name = {name: Record(fields, self) for name, fields in dump.items()
                        if not name.startswith("!")}

    def tell_apart(self, shared_names: set[str], llvms: Records) -> None:
        """A record's place has no folder. So where a target's file has the name of one of LLVM's,
        the records that LLVM's files define by themselves must show which is meant."""
        self._shared_names = shared_names
        self._llvm_origins = {each.origin for each in llvms.by_name.values()}

    def is_llvms(self, record: Record) -> bool:
        files = {place.rpartition(":")[0] for place in record.places}
        return files <= self._llvm_files and (
            files.isdisjoint(self._shared_names) or record.origin in self._llvm_origins)

    def all(self, kind: str) -> list[Record]:
        """The records of a class, in TableGen's order."""
        names = sorted(self._instances.get(kind, []), key=name_order)
        return [self.by_name[name] for name in names]

    def convert(self, raw: Any) -> Value:
        if isinstance(raw, list):
            return [self.convert(item) for item in raw]
        if raw is None or isinstance(raw, (int, str)):
            return raw
        if raw["kind"] == "def":
            return self.by_name[raw["def"]]
        if raw["kind"] == "dag":
            arguments = [(self.convert(value), name) for value, name in raw["args"]]
            return Dag(self.convert(raw["operator"]), arguments, raw["printable"],
                       raw.get("name"))
        if raw["kind"] in ("var", "varbit"):
            return Bit(raw["var"], raw.get("index", 0))
        return str(raw["printable"])

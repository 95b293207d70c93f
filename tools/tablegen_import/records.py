"""A typed view of llvm-tblgen's JSON dump."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Union

from .errors import BadInput


@dataclass(frozen=True)
class Dag:
    operator: Value
    arguments: list[tuple[Value, str | None]]
    printable: str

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

    def __str__(self) -> str:
        if self.is_anonymous and self.classes and self.places:
            return f"the {self.classes[-1]} at {self.places[0]}"
        return self.name

    @property
    def is_llvms(self) -> bool:
        """Whether LLVM's own files define it, and not the target's."""
        return all(place.rpartition(":")[0] in self._records.llvm_files for place in self.places)

    def is_a(self, *classes: str) -> bool:
        return any(each in self.classes for each in classes)

    def get(self, field: str) -> Value:
        """None if the field is unset or absent."""
        return self._records.convert(self._fields.get(field))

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


def name_order(name: str) -> str:
    """TableGen's order: bytewise, but a longer run of digits comes after a shorter one."""
    return re.sub(r"\d+", lambda digits: f"0{len(digits[0]):03}{digits[0]}", name)


class Records:
    def __init__(self, file: Path, dump: dict[str, Any], llvm_files: set[str]) -> None:
        self.file = file
        self.llvm_files = llvm_files
        self._instances: dict[str, list[str]] = dump["!instanceof"]
        self.by_name = {name: Record(fields, self) for name, fields in dump.items()
                        if not name.startswith("!")}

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
            return Dag(self.convert(raw["operator"]), arguments, raw["printable"])
        if raw["kind"] in ("var", "varbit"):
            return Bit(raw["var"], raw.get("index", 0))
        return str(raw["printable"])

"""Value types, and the variables that stand for them in signatures."""

from . import cpp
from .cpp import Term, term
from .errors import BadUsage
from .header import Header, Section
from .records import Record, Records
from .subset import Subset

MAX_OWN_TYPES = 48  # The library's limit.

STANDARD = {name: name for name in ("i1", "i8", "i16", "i32", "i64", "f32", "f64")}
STANDARD["OtherVT"] = "label_type"

VARIABLE_KINDS = {
    "integer_type": ["integer", "boolean"],
    "float_type": ["floating"],
    "pointer_type": ["integer"],
    "some_type": ["boolean", "integer", "floating", "opaque", "label"],
}
OVERLOADS = {"iAny": "integer_type", "fAny": "float_type", "vAny": "vector_type",
             "iPTR": "pointer_type", "iPTRAny": "pointer_type", "Any": "some_type"}


def in_mode(value_type: Record, mode: Record) -> Record:
    if not value_type.is_a("ValueTypeByHwMode"):
        return value_type
    chosen = dict(zip((each.name for each in value_type.records("Modes")),
                      value_type.records("Objects")))
    return chosen.get(mode.name) or chosen.get("DefaultMode") or next(iter(chosen.values()))


def is_overloaded(value_type: Record) -> bool:
    """Whether it stands for any type of a family, as `iAny` does."""
    return value_type.name in OVERLOADS and value_type.name != "iPTR"


def is_integer(value_type: Record) -> bool:
    return bool(value_type.get("isInteger"))


def is_float(value_type: Record) -> bool:
    return bool(value_type.get("isFP"))


def is_vector(value_type: Record) -> bool:
    return bool(value_type.get("isVector"))


def type_id(name: str) -> int:
    """The library's short hash of a name, which must differ between the types of a target."""
    hashed = 0xcbf29ce484222325
    for byte in name.encode():
        hashed = (hashed ^ byte) * 0x100000001b3
    mixed = (hashed + 1) * 0xd6e8feb86659fd93 * 0x9e3779b97f4a7c15 % (1 << 64)
    return (mixed ^ mixed >> 29) % (1 << 15)


class ValueTypes:
    def __init__(self, records: Records, subset: Subset, mode: Record, header: Header,
                 pointer: str | None) -> None:
        self._header = header
        self._mode = mode
        self._by_id: dict[int, Record] = {}
        own = {in_mode(t, mode) for each in subset.classes for t in each.records("RegTypes")}
        named = {in_mode(each, mode) for each in subset.used if each.is_a("ValueType")}
        is_crowded = sum(each.name not in STANDARD for each in own | named) >= MAX_OWN_TYPES
        self._dropped = own - named if is_crowded else set()
        held = [t for each in subset.classes for t in self.held_by(each)]
        self.legal = [each for each in dict.fromkeys(held) if each.name != "iPTR"]
        self.integers = [each for each in self.legal if is_integer(each) and not is_vector(each)]
        widest = max(self.integers, key=lambda each: each.number("Size"),
                     default=records.by_name["i32"])
        chosen = records.by_name.get(pointer) if pointer else widest
        if chosen is None or not is_integer(chosen):
            raise BadUsage(f"--pointer {pointer} is not an integer type, such as i32")
        self.pointer = chosen
        self.any_pointer = records.by_name["iPTR"]
        self.other = records.by_name["OtherVT"]

    def held_by(self, register_class: Record) -> list[Record]:
        held = [in_mode(each, self._mode) for each in register_class.records("RegTypes")]
        kept = [each for each in held if each not in self._dropped or each.name in STANDARD]
        if kept != held:
            self._header.omit(register_class, f"types past the limit of {MAX_OWN_TYPES}, which no "
                              "pattern names")
        return kept or held[:1]

    def resolve(self, value_type: Record) -> Record:
        value_type = in_mode(value_type, self._mode)
        return self.pointer if value_type.name == "iPTR" else value_type

    def concrete(self, value_type: Record) -> Record | None:
        return None if is_overloaded(value_type) else self.resolve(value_type)

    def nothing(self) -> str:
        """The type of a class that no value is selected into."""
        return self._helper("no_value", cpp.struct("no_value", term("value_type", 64)))

    def spell(self, value_type: Record) -> str:
        value_type = self.concrete(value_type) or self.pointer
        if value_type.name in STANDARD:
            return STANDARD[value_type.name]
        kind = ("integer" if is_integer(value_type) else
                "floating" if is_float(value_type) else "opaque")
        name = value_type.name
        while self._by_id.setdefault(type_id(name), value_type) is not value_type:
            name += "_"
        return self._header.declare(Section.TYPES, name, lambda: term(
            "value_type", value_type.number("Size"), f"type_kind::{kind}"))

    def typing(self) -> str:
        """The attribute that every pattern carries."""
        legal = term("tablegen::typing", *map(self.spell, self.legal))
        return self._helper("legal_types", cpp.alias("legal_types", legal))

    def variable(self, family: str, number: int) -> Term:
        if family == "vector_type":
            base = term("type_among", *(self.spell(t) for t in self.legal if is_vector(t)))
        else:
            base = term("type_variable", *(f"type_kind::{k}" for k in VARIABLE_KINDS[family]))
        return term(self._helper(family, cpp.struct(family, base, "template <int> ")), number)

    def cast(self, value_type: Record, pattern: Term) -> Term:
        typed = "template <class...> struct typed : fragment<arg<0>> {};"
        return term(self._helper("typed", typed), self.spell(value_type), pattern)

    def integer(self, value: int) -> Term:
        integer = "template <std::int64_t Value> using integer = lit<Value, any_bits>;"
        return term(self._helper("integer", integer), value)

    def _helper(self, name: str, text: str) -> str:
        self._header.once(Section.TYPES, name, lambda _: text)
        return name

"""Register classes, their overlaps, and the registers that instructions use implicitly."""

from . import cpp
from .cpp import Term, quoted, term
from .errors import CannotCarry
from .header import Header, Section
from .records import Record, Records
from .register_sets import Register, RegisterSets, read_register
from .value_types import ValueTypes, class_types


class Registers:
    def __init__(self, records: Records, header: Header, types: ValueTypes) -> None:
        self._header = header
        self._types = types
        sets = RegisterSets(records)
        self._members = {each: sets.evaluate(each) for each in records.all("RegisterClass")}
        self.classes = sorted(self._members, key=lambda each: -len(self._members[each]))
        listed = list(dict.fromkeys(r for each in self.classes for r in self._members[each]))
        self._listed = set(listed)
        self._allocatable = {r for each in self.classes if each.number("isAllocatable")
                             for r in self._members[each]}
        self._whole = self._find_wholes(listed)
        self._spellings = self._choose_spellings(listed)
        self._joined: set[Register] = set()
        self.declared = [self.spell(each) for each in self.classes if self._members[each]]
        self.declared += self._declare_copy_classes()
        self._list_other_overlaps(listed)

    @staticmethod
    def _find_wholes(listed: list[Register]) -> dict[Register, Register]:
        """For each register that is the low part of another, the nearest such in a class."""
        wholes: dict[Register, Register] = {}
        inner = {part for each in listed for part in each.low_parts()}
        for whole in sorted(listed, key=lambda each: len(each.low_parts())):
            # An outermost register made of several that classes list is a pair or a tuple.
            if whole in inner or sum(part in listed for part in whole.parts) < 2:
                for part in whole.low_parts():
                    wholes.setdefault(part, whole)
        return wholes

    def _outermost(self, register: Register) -> Register:
        return self._outermost(self._whole[register]) if register in self._whole else register

    def _choose_spellings(self, listed: list[Register]) -> dict[Register, str]:
        """In ctisel one name is one register, so only parts of one whole may share it."""
        owners: dict[str, Register] = {}
        spellings = {}
        for each in listed:
            whole = self._outermost(each)
            is_free = owners.setdefault(each.spelling, whole) == whole
            spellings[each] = each.spelling if is_free else each.name
            if not is_free:
                self._header.omit(each.name, "assembly names that another register has too")
        return spellings

    def spell(self, register_class: Record) -> str:
        if not self._members[register_class]:
            raise CannotCarry("uses of an empty register class")
        return self._declare(register_class.name, self.types_of(register_class),
                             self._members[register_class])

    def types_of(self, register_class: Record) -> list[Record]:
        return list(dict.fromkeys(map(self._types.resolve, register_class.records("RegTypes"))))

    def _declare(self, name: str, held: list[Record], members: list[Register]) -> str:
        def base() -> cpp.Template:
            names = [quoted(self._spellings[each]) for each in members]
            attributes: list[Term] = [term("holds", *map(self._types.spell, held)),
                                      term("registers", *names), *self._relation(name, members)]
            if any(each.number for each in members):
                attributes.append(term("numbered", *(each.number for each in members)))
            if kept := [n for n, each in zip(names, members) if each not in self._allocatable]:
                attributes.append(term("reserved", *kept))
            return term("register_class", *attributes)

        return self._header.declare(Section.REGISTERS, name, base)

    def _relation(self, name: str, members: list[Register]) -> list[Term]:
        if all(each in self._whole for each in members):
            wholes = [self._whole[each] for each in members]
            return [term("parts_of", self._class_listing(f"{name}_wholes", wholes))]
        halves = [part for each in members for part in each.parts]
        if all(len(each.parts) == 2 for each in members) and self._are_neighbours(members):
            self._joined.update(members)
            return [term("joins", self._class_listing(f"{name}_halves", halves))]
        return []

    def _are_neighbours(self, pairs: list[Register]) -> bool:
        """Whether the largest class of the halves lists those of each pair side by side."""
        halves = [part for each in pairs for part in each.parts]
        if len(set(halves)) != len(halves) or any(each in self._whole for each in halves):
            return False
        orders = [self._members[each] for each in self.classes if halves[0] in self._members[each]]
        neighbours = [pair for order in orders[:1] for pair in zip(order, order[1:])]
        return all((each.parts[0], each.parts[1]) in neighbours for each in pairs)

    def _class_listing(self, name: str, members: list[Register]) -> str:
        """A class that starts with these registers: one of the target's, or else a new one."""
        for each in self.classes:
            if self._members[each][:len(members)] == members:
                return self.spell(each)
        model = next(each for each in self.classes if members[0] in self._members[each])
        self.spell(model)
        return self._declare(name, self.types_of(model), members)

    def _declare_copy_classes(self) -> list[str]:
        """LLVM copies between any two classes of one type; ctisel, within a class that has both."""
        declared = []
        for held in self._types.legal:
            groups = [self._members[each] for each in self.classes if held in class_types(each)]
            union = list(dict.fromkeys(each for group in groups for each in group))
            is_uniform = len({(r in self._whole, r in self._joined) for r in union}) == 1
            if is_uniform and all(len(group) < len(union) for group in groups):
                declared.append(self._declare(f"all_{held.name}", [held], union))
        return declared

    def _list_other_overlaps(self, listed: list[Register]) -> None:
        related = {part for each in self.classes for part in self._members[each]
                   if all(member in self._whole for member in self._members[each])}
        for each in listed:
            for position, part in enumerate(each.parts):
                is_carried = each in self._joined or (position == 0 and part in related)
                if part in self._listed and not is_carried:
                    self._header.omit(f"{part.name} in {each.name}", "overlaps of registers")

    def holding(self, value_type: Record | None) -> Record:
        """The largest class for a type, or else the largest of all."""
        usable = [each for each in self.classes if self._members[each]]
        if not usable:
            raise CannotCarry("register operands in a target without register classes")
        return next((each for each in usable if value_type in self.types_of(each)), usable[0])

    def overlap(self, first: Record, second: Record) -> bool:
        """Whether a value can pass from one class to the other with no instruction of its own."""
        units = [{self._outermost(r) for r in self._members[each]} for each in (first, second)]
        return bool(units[0] & units[1] or set(self.types_of(first)) & set(self.types_of(second)))

    def class_with(self, register: Record) -> Record:
        for each in self.classes:
            if read_register(register) in self._members[each]:
                return each
        raise CannotCarry("patterns that match a register of no class")

    def any_of(self, register_class: Record) -> Term:
        return term("reg", quoted(self._spellings[self._members[register_class][0]]))

    def is_listed(self, record: Record) -> bool:
        return record.is_a("Register") and read_register(record) in self._listed

    def physical(self, record: Record) -> Term:
        """A register that no class lists is taken as a flag."""
        if self.is_listed(record):
            return term("reg", quoted(self._spellings[read_register(record)]))
        return self._header.declare(Section.REGISTERS, record.name, lambda: term("flag"))

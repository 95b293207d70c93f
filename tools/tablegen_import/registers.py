"""Register classes, and the registers that instructions use implicitly."""

from collections import Counter

from . import cpp
from .cpp import Term, quoted, term
from .errors import BadUsage, CannotCarry
from .header import Header, Section
from .options import Options
from .records import Record, Records, mentioned
from .register_layout import Classes, RegisterLayout, lay_out_registers
from .register_sets import Register, RegisterSets, read_register
from .subset import Subset
from .value_types import ValueTypes, is_integer

# The library's limits.
MAX_UNITS = 255
MAX_ALLOCATED_UNITS = 128
MAX_CLASSES_OF_TYPE = 32


class Registers:
    def __init__(self, records: Records, subset: Subset, header: Header, types: ValueTypes,
                 options: Options) -> None:
        self._header = header
        self._types = types
        self._names_halves = options.halves
        self.sets = RegisterSets(records)
        members = {each: self.sets.evaluate(each) for each in subset.classes}
        uses = Counter(each.optional("RegClass") or each for instruction in subset.instructions
                       for each in mentioned(instruction.get("InOperandList")))
        # A class that comes earlier is the better one for a value that could be in either.
        self.classes = sorted(filter(members.get, members), key=lambda each: (
            not each.number("isAllocatable"), each not in subset.selectable, -len(members[each]),
            -uses[each]))
        self._by_name = {each.name: each for each in self.classes}
        self._allocatable = {r for each in self.classes if each.number("isAllocatable")
                             for r in members[each]}
        named = {read_register(each) for each in subset.used if each.is_a("Register")}
        listed = {each.name: members[each] for each in self.classes}
        self._layout = self._within_limit(listed, named)
        crowding = Counter(held for each in self.classes for held in self.types_of(each))
        self._valueless = [each for each in self.classes if each not in subset.selectable
                           and not each.number("isAllocatable")
                           and crowding[self.types_of(each)[0]] > MAX_CLASSES_OF_TYPE * 3 // 4]
        for each in self._valueless:
            header.omit(each, "the types of classes that no pattern uses, where too many hold them")
        self._spellings = self._choose_spellings()
        constant = [each.name for each in records.all("Register") if each.get("isConstant")]
        self._reserved = {atom for each in self._layout.listed if each.name in constant
                          for atom in self._layout.atoms(each)}
        for name in options.reserved:
            self._reserved.update(self._layout.atoms(self._find("--reserve", name)))
        self._stack_pointer: list[Register] = []
        if options.stack_pointer:
            self._stack_pointer = self._layout.atoms(
                self._find("--stack-pointer", options.stack_pointer))
            self._reserved.update(self._stack_pointer)
        self.declared = [self._declare(each.name) for each in self.classes]
        self._declare_copy_classes()
        self._list_other_overlaps()
        if self._layout.unit_count() > MAX_ALLOCATED_UNITS:
            header.omit("those of reserved classes and small ones come last", "the allocation of "
                        f"registers past the first {MAX_ALLOCATED_UNITS - 1} units")

    def _within_limit(self, classes: Classes, named: set[Register]) -> RegisterLayout:
        """Control registers that no instruction names give way, if there are too many units."""
        layout = lay_out_registers(classes, self._names_halves)
        needed = {atom for each in (*named, *self._allocatable, *(m[0] for m in classes.values()))
                  for atom in layout.atoms(each)}
        place = {each: position for members in classes.values()
                 for position, each in enumerate(members) if layout.atoms(each) == [each]}
        spare = sorted((each for each in place if each not in needed), key=lambda r: -place[r])
        dropped = set(spare[:max(layout.unit_count() - MAX_UNITS, 0)])
        if not dropped:
            return layout
        for each in layout.listed:
            if dropped.intersection(layout.atoms(each)):
                self._header.omit(each.name, f"registers past the limit of {MAX_UNITS} units, "
                                  "which nothing allocates or names")
        return lay_out_registers({name: [r for r in members if dropped.isdisjoint(layout.atoms(r))]
                                  for name, members in classes.items()}, self._names_halves)

    def _find(self, option: str, name: str) -> Register:
        for each in (*self._layout.listed, *self._layout.aliases):
            if name in (each.name, each.spelling):
                return each
        raise BadUsage(f"{option} {name}: no register class has such a register")

    def _choose_spellings(self) -> dict[Register, str]:
        """In ctisel one name is one register, so only parts of one whole may share it."""
        owners: dict[str, list[Register]] = {}
        spellings = {}
        for each in (r for plan in self._layout.plans.values() for r in plan.members):
            atoms = self._layout.atoms(each)
            is_free = owners.setdefault(each.spelling, atoms) == atoms
            spellings[each] = each.spelling if is_free else each.name
            if not is_free:
                self._header.omit(each.name, "assembly names that another register has too")
        return spellings

    def members(self, register_class: Record) -> list[Register]:
        if register_class not in self.classes:
            raise CannotCarry("uses of an empty register class")
        return self._layout.classes[register_class.name]

    def spell(self, register_class: Record) -> str:
        self.members(register_class)
        return self._declare(register_class.name)

    def types_of(self, register_class: Record) -> list[Record]:
        return list(dict.fromkeys(map(self._types.resolve, self._types.held_by(register_class))))

    def values_in(self, register_class: Record) -> list[Record]:
        """The types that it is declared with. Some must leave room for the nonterminals."""
        return [] if register_class in self._valueless else self.types_of(register_class)

    def _declare(self, name: str, held: list[str] | None = None) -> str:
        """A class that the target lacks only relates others, and so holds none of its types."""
        plan, own = self._layout.plans[name], self._by_name.get(name)

        def base() -> cpp.Template:
            names = [self.name_of(each) for each in plan.members]
            types = ([*map(self._types.spell, self.values_in(own))] if own else
                     held or self._types_of_halves(name))
            attributes: list[Term] = [term("holds", *types or [self._types.nothing()]),
                                      term("registers", *names)]
            if plan.relation:
                attributes.append(term(plan.relation, self._declare(plan.parent)))
            if any(each.number for each in plan.members):
                attributes.append(term("numbered", *(each.number for each in plan.members)))
            if kept := [n for n, each in zip(names, plan.members) if self._is_reserved(each)]:
                attributes.append(term("reserved", *kept))
            if own and self._is_best_after_a_parent(own):
                attributes.append("default_class")
            return term("register_class", *attributes)

        return self._header.declare(Section.REGISTERS, name, base)

    def _is_best_after_a_parent(self, register_class: Record) -> bool:
        """A type's default class is its first, but a class's parent is always listed before it."""
        held = self.values_in(register_class)
        parents = {plan.parent for plan in self._layout.plans.values() if plan.relation}
        return all(self.holding(each) is register_class for each in held) and any(
            other is not register_class and other.name in parents and
            set(held).intersection(self.values_in(other)) for other in self.classes)

    def _types_of_halves(self, name: str) -> list[str]:
        """A rule can take a half only if its class holds a type."""
        holder = self._names_halves and self.class_with(*self._layout.plans[name].members)
        return [self._types.spell(self.types_of(holder)[0])] if holder else []

    def _is_reserved(self, register: Register) -> bool:
        """A reserved register takes with it all that overlap it."""
        atoms = self._layout.atoms(register)
        return self._reserved.issuperset(atoms) or not any(
            set(atoms).intersection(self._layout.atoms(each)) for each in self._allocatable)

    def is_all_reserved(self, register_class: Record) -> bool:
        return register_class in self.classes and all(
            map(self._is_reserved, self.members(register_class)))

    def _declare_copy_classes(self) -> None:
        """LLVM copies between any two classes of one type; ctisel, within a class that has both."""
        for held in self._types.legal:
            self._cover(f"all_{held.name}", [self._types.spell(held)],
                        [each for each in self.classes if held in self.types_of(each)])

    def _cover(self, name: str, held: list[str], classes: list[Record]) -> bool:
        """Sees to it that some class has all the registers of these, if they are of one size."""
        union = list({self._layout.atoms(r)[0]: r
                      for each in classes for r in self.members(each)}.values())
        if len(set(map(self._layout.span, union))) != 1:
            return False
        atoms = [atom for each in union for atom in self._layout.atoms(each)]
        if len(set(atoms)) != len(atoms):
            return False
        if not any(self._layout.span(plan.members[0]) == self._layout.span(union[0]) and
                   {atom for r in plan.members for atom in self._layout.atoms(r)}.issuperset(atoms)
                   for plan in self._layout.plans.values()):
            self._layout.plan(name, union)
            self.declared.append(self._declare(name, held))
        return True

    def can_copy(self, first: Record, second: Record) -> bool:
        """Whether a value can pass from one class to the other by at most a generic copy."""
        atoms = [{tuple(self._layout.atoms(r)) for r in self.members(each)}
                 for each in (first, second)]
        if atoms[0] & atoms[1]:
            return True
        if len({len(each) for both in atoms for each in both}) != 1:
            return False
        pair = sorted((first, second), key=self.classes.index)
        if not self._cover(f"{pair[0]}_and_{pair[1]}", [], pair):
            return False
        if set(self.types_of(first)).isdisjoint(self.types_of(second)):
            self._header.omit(f"{pair[0]} and {pair[1]}", "the code that copies between classes")
        return True

    def _list_other_overlaps(self) -> None:
        layout = self._layout
        for register, name in layout.left_out:
            self._header.omit(f"{register.name} of {name}", "registers that overlap their "
                              "class's others, or have another size")
        for each in layout.aliases:
            self._header.omit(each.name, "second names of a register in one class")
        for each in layout.listed:
            for part in each.parts:
                if part in layout.listed and not set(layout.atoms(part)) <= set(layout.atoms(each)):
                    self._header.omit(f"{part.name} in {each.name}", "overlaps of registers")

    def holding(self, value_type: Record | None) -> Record:
        """The best class for a type, or else the best of all."""
        if not self.classes:
            raise CannotCarry("register operands in a target without register classes")
        return next((each for each in self.classes if value_type in self.types_of(each)),
                    self.classes[0])

    def class_with(self, *registers: Register) -> Record | None:
        return next((each for each in self.classes
                     if all(self._layout.listed_as(r) in self.members(each) for r in registers)),
                    None)

    def overlap(self, first: Register, second: Register) -> bool:
        return not set(self._layout.atoms(first)).isdisjoint(self._layout.atoms(second))

    def half_indices(self, register_class: Record | None) -> list[Record]:
        """The SubRegIndex of the low and of the high half, if rules can name those."""
        if not register_class or not self._names_halves:
            return []
        plan = self._layout.plans[register_class.name]
        halves = plan.relation == "joins" and self.class_with(
            *self._layout.plans[plan.parent].members)
        if not halves or not all(is_integer(self.types_of(each)[0])
                                 for each in (register_class, halves)):
            return []
        whole, half = (max(held.number("Size") for held in self.types_of(each))
                       for each in (register_class, halves))
        if 2 * half > whole:  # The library would take one such register for the whole value.
            return []
        return list(next((each.indices for each in self.members(register_class)
                          if len(each.indices) == 2), ()))

    def stack_pointer_in(self, register_class: Record) -> Register | None:
        return next((each for each in self.members(register_class)
                     if self._layout.atoms(each) == self._stack_pointer), None)

    def spelling_of(self, register: Register) -> str:
        return self._spellings[self._layout.listed_as(register)]

    def name_of(self, register: Register) -> str:
        return quoted(self.spelling_of(register))

    def any_of(self, register_class: Record) -> Term:
        return term("reg", self.name_of(self.members(register_class)[0]))

    def is_listed(self, record: Record) -> bool:
        return record.is_a("Register") and (
            self._layout.listed_as(read_register(record)) in self._layout.listed)

    def physical(self, record: Record) -> Term:
        """A register that no class lists is taken as a flag."""
        if self.is_listed(record):
            return term("reg", self.name_of(read_register(record)))
        return self._header.declare(Section.REGISTERS, record.name, lambda: term("flag"))

    def covered_by(self, record: Record) -> list[Term]:
        """For Uses and Defs: the register, or if no class lists it, the parts that one does."""
        parts = [] if self.is_listed(record) else record.records("SubRegs")
        if not any(map(self.is_listed, parts)):
            return [self.physical(record)]
        return [each for part in parts for each in self.covered_by(part)]

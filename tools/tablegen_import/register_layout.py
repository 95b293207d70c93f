"""Fits LLVM's sub-registers to the library's two relations: a register may be the low part of
another, or may join two neighbours. What is left is an atom, which takes one register unit."""

from dataclasses import dataclass

from .register_sets import Register

Classes = dict[str, list[Register]]  # The members of each class, with the largest class first.


@dataclass
class ClassPlan:
    members: list[Register]
    relation: str = ""  # `parts_of` or `joins`.
    parent: str = ""


class RegisterLayout:
    def __init__(self, classes: Classes, unjoined: set[Register], names_halves: bool) -> None:
        """`unjoined` are pairs whose halves cannot be made neighbours. A rule can name the halves
        only of a class that itself states the relation."""
        self.classes = dict(classes)
        self.listed = dict.fromkeys(each for members in classes.values() for each in members)
        self.whole: dict[Register, Register] = {}
        self.halves: dict[Register, tuple[Register, ...]] = {}
        self.left_out: list[tuple[Register, str]] = []
        self._partners: dict[Register, Register] = {}
        self.aliases: dict[Register, Register] = {}
        wholes = self._find_wholes()
        self._merge_aliases()
        self._find_pairs(wholes | unjoined)
        self.listed = dict.fromkeys(each for members in self.classes.values() for each in members)
        self.plans: dict[str, ClassPlan] = {}  # Parents come first.
        self._related: set[Register] = set()
        for name, members in self.classes.items():
            self.plan(name, members, names_halves and members[0] in self.halves)

    def _find_wholes(self) -> set[Register]:
        """A register made of several that classes list is a pair or a tuple, and not the whole of
        its low part, unless it is a low part itself."""
        wholes: list[Register] = []
        inner: set[Register] = set()
        for each in sorted(self.listed, key=lambda each: -len(each.low_parts())):
            if each in inner or sum(part in self.listed for part in each.parts) < 2:
                wholes.append(each)
                inner.update(each.low_parts())
        for each in reversed(wholes):
            for part in each.low_parts():
                self.whole.setdefault(part, each)
        return set(wholes)

    def _merge_aliases(self) -> None:
        """A class may list one register under two names, of which the first is kept."""
        for name, members in self.classes.items():
            first: dict[Register, Register] = {}
            for each in members:
                if first.setdefault(self.outermost(each), each) != each:
                    self.aliases[each] = first[self.outermost(each)]
            self.classes[name] = list(first.values())

    def listed_as(self, register: Register) -> Register:
        return register if register in self.listed else self.aliases.get(register, register)

    def _find_pairs(self, excluded: set[Register]) -> None:
        """Of two pairs that overlap, the one that more classes list is kept."""
        uses = {each: sum(each in members for members in self.classes.values())
                for each in self.listed if len(each.parts) == 2 and each not in excluded}
        for level in sorted({len(each.low_parts()) for each in uses}):
            for each in sorted(uses, key=lambda each: -uses[each]):
                if len(each.low_parts()) == level and self._can_join(*each.parts):
                    self._join(each, *each.parts)
            for name in self.classes:
                self._make_uniform(name)

    def _can_join(self, low: Register, high: Register) -> bool:
        low, high = self.outermost(low), self.outermost(high)
        return self.span(low) == self.span(high) and low != high and (
            self._partners.get(low) == high or not {low, high} & {
                *self._partners, *self._partners.values()})

    def _join(self, pair: Register, low: Register, high: Register) -> None:
        self.halves[pair] = low, high
        self._partners[self.outermost(low)] = self.outermost(high)

    def _make_uniform(self, name: str) -> None:
        """All registers of a class have one size. Beside pairs, an atom gets halves of its own."""
        span = max(map(self.span, self.classes[name]))
        for each in self.classes[name]:
            is_alone = not any(part in self.listed for part in each.parts) and (
                each not in self.whole and each not in self.whole.values())
            if span == 2 and each not in self.halves and is_alone:
                self._join(each, *(Register(f"{each.name}_{half}", f"{each.spelling}_{half}", 0, ())
                                   for half in ("low", "high")))
        self.left_out += [(each, name) for each in self.classes[name] if self.span(each) != span]
        self.classes[name] = [each for each in self.classes[name] if self.span(each) == span]

    def outermost(self, register: Register) -> Register:
        return self.outermost(self.whole[register]) if register in self.whole else register

    def atoms(self, register: Register) -> list[Register]:
        register = self.outermost(register)
        return [atom for half in self.halves.get(register, ()) for atom in self.atoms(half)] or [
            register]

    def span(self, register: Register) -> int:
        return len(self.atoms(register))

    def unit_count(self) -> int:
        return len({atom for each in self.listed for atom in self.atoms(each)})

    def plan(self, name: str, members: list[Register], must_relate: bool = False) -> None:
        """A class need not relate registers that an earlier one has related."""
        if name in self.plans:
            return
        plan = ClassPlan(members)
        derived = [each for each in members if each in self.whole or each in self.halves]
        if derived and (must_relate or not self._related.issuperset(derived)):
            if any(each in self.whole for each in members):
                wholes = [self.whole.get(each, each) for each in members]
                plan = ClassPlan(members, "parts_of", self._parent(f"{name}_wholes", wholes))
            else:
                halves = [half for each in members for half in self.halves[each]]
                plan = ClassPlan(members, "joins", self._parent(f"{name}_halves", halves))
            self._related.update(members)
        self.plans[name] = plan

    def _parent(self, name: str, members: list[Register]) -> str:
        """A class that starts with these registers: one of the target's, or else a new one."""
        name = next((other for other, listed in self.classes.items()
                     if listed[:len(members)] == members and self._stands_alone(other)), name)
        self.plan(name, self.classes.get(name, members), must_relate=True)
        return name

    def _stands_alone(self, name: str) -> bool:
        plan = self.plans.get(name)
        return not plan or bool(plan.relation) or self._related.isdisjoint(plan.members)

    def scattered_pairs(self) -> set[Register]:
        """The library gives out units to the parents' registers first, from the largest class."""
        parents = {plan.parent for plan in self.plans.values()}
        roots = [plan.members for name, plan in self.plans.items()
                 if name in parents and not plan.relation]
        roots.sort(key=lambda members: -len(members))
        order = list(dict.fromkeys(each for members in roots for each in members))
        neighbours = set(zip(order, order[1:]))
        return {pair for pair, (low, high) in self.halves.items() if pair in self.listed
                and (self.atoms(low)[-1], self.atoms(high)[0]) not in neighbours}


def lay_out_registers(classes: Classes, names_halves: bool) -> RegisterLayout:
    unjoined: set[Register] = set()
    while True:
        layout = RegisterLayout(classes, unjoined, names_halves)
        if not (scattered := layout.scattered_pairs() - unjoined):
            return layout
        unjoined |= scattered

"""Finds the types that a pattern shows, by unification over sets of types.

The hints only decide spellings, such as the mask for a constant's width, and which hardware mode a
pattern is for. It is the library that infers and checks the types."""

from collections.abc import Callable

from . import trees
from .records import Record
from .signatures import result_count, signature_of
from .trees import Tree
from .value_types import ValueTypes, is_float, is_integer, is_vector

Types = set[Record] | None  # None is any type.
KINDS = {"integer_type": is_integer, "pointer_type": is_integer, "float_type": is_float,
         "vector_type": is_vector, "imm": is_integer, "timm": is_integer, "fpimm": is_float}
Relation = Callable[[Record, Record], bool]
RELATIONS: dict[str, Relation] = {
    "SDTCisEltOfVec": lambda a, b: b.get("ElementType") is a,
    "SDTCisSameNumEltsAs": lambda a, b: a.get("nElem") == b.get("nElem"),
    "SDTCisSameSizeAs": lambda a, b: a.get("Size") == b.get("Size"),
    "SDTCisSubVecOfVec": lambda a, b: a is not b and a.get("ElementType") is b.get("ElementType"),
    "SDTCisInt": lambda a, b: a is b and is_integer(a),
    "SDTCisFP": lambda a, b: a is b and is_float(a),
    "SDTCisVec": lambda a, b: a is b and is_vector(a)}


def is_narrower(first: Record, second: Record) -> bool:
    return first.number("Size") < second.number("Size")


class TypeHints:
    def __init__(self, types: ValueTypes, matched: Tree, emitted: Tree | None = None) -> None:
        self._types = types
        self._parents: dict[object, object] = {}
        self._allowed: dict[object, set[Record]] = {}
        self._kinds: list[tuple[object, str]] = []
        self._relations: list[tuple[Relation, object, object]] = []
        self._add(matched)
        if emitted and (instruction := emitted.record("Instruction")):
            for output in instruction.dag("OutOperandList").values[:1]:
                if result_count(matched):
                    self._restrict(matched.place, self._of_leaf(output))
        self._propagate()

    def _propagate(self) -> None:
        for holds, first, second in self._relations * len(self._relations):
            pairs = [(a, b) for b in self._types_at(second)
                     for a in self._types_at(first, b.optional("ElementType")) if holds(a, b)]
            self._restrict(first, {a for a, _ in pairs})
            self._restrict(second, {b for _, b in pairs})

    def _find(self, place: object) -> object:
        while place in self._parents:
            place = self._parents[place]
        return place

    def _restrict(self, place: object, types: Types) -> None:
        if types is not None:
            root = self._find(place)
            self._allowed[root] = self._allowed.get(root, types) & types

    def _unify(self, place: object, other: object) -> None:
        if (root := self._find(place)) != self._find(other):
            self._parents[root] = self._find(other)
            self._restrict(other, self._allowed.pop(root, None))

    def _only(self, value_type: Record) -> Types:
        is_open = value_type.name == "iPTR" or not self._types.concrete(value_type)
        return None if is_open else {self._types.resolve(value_type)}

    def _of_leaf(self, record: object) -> Types:
        if not isinstance(record, Record):
            return None
        if record.is_a("RegisterOperand"):
            return self._of_leaf(record.record("RegClass"))
        if record.is_a("RegisterClass"):
            return set(map(self._types.resolve, self._types.held_by(record)))
        if record.is_a("Operand", "ComplexPattern"):
            return self._only(record.optional("Ty") or record.record("Type"))
        return None

    def _add(self, tree: Tree) -> None:
        for each in tree.types + ([tree.head] if tree.name and tree.record("ValueType") else []):
            self._restrict(tree.place, self._only(each) if isinstance(each, Record) else None)
        if tree.name:
            self._unify(tree.place, tree.name)
        self._kinds.append((tree.place, "imm" if isinstance(tree.head, int) else tree.operator))
        fragment = tree.record("PatFrags")
        if fragment and not trees.refined_node(fragment):
            if len(tree.children) == len(trees.parameters(fragment)):
                opened = trees.inline(trees.open_fragment(tree, fragment))
                self._unify(tree.place, opened.place)
                self._add(opened)
            return
        for child in tree.children:
            self._add(child)
            if tree.is_choice:
                self._unify(tree.place, child.place)
        if not tree.children:
            self._restrict(tree.place, self._of_leaf(tree.head))
        elif isinstance(tree.head, Record):
            self._add_operation(tree, tree.head)

    def _add_operation(self, tree: Tree, operator: Record) -> None:
        signature = signature_of(operator, len(tree.children))
        if not signature or len(signature.places) != signature.result_count + len(tree.children):
            return
        results = [tree.place, *(object() for _ in signature.places)][:signature.result_count]
        places = results + [child.place for child in tree.children]
        for place, variable in zip(places, signature.places):
            self._unify(place, (tree.place, variable))
            self._kinds.append((place, variable.family))
            for each in variable.types:
                self._restrict(place, self._only(each))
        self._relations += [(RELATIONS[constraint.classes[1]], places[first], places[second])
                            for constraint, first, second in signature.relations
                            if constraint.classes[1] in RELATIONS]
        if "widens" in signature.attributes or "narrows" in signature.attributes:
            first, second = places[:2]
            pair = (second, first) if "widens" in signature.attributes else (first, second)
            self._relations.append((is_narrower, *pair))

    def _types_at(self, place: object, element: Record | None = None) -> set[Record]:
        """A type that nothing restricts is a legal one, or else some vector's element."""
        root = self._find(place)
        tests = [KINDS[kind] for at, kind in self._kinds
                 if kind in KINDS and self._find(at) == root]
        unrestricted = {*self._types.legal, *([element] if element else [])}
        return {each for each in self._allowed.get(root, unrestricted)
                if all(test(each) for test in tests)}

    def _sole(self, place: object) -> Record | None:
        return types.pop() if len(types := self._types_at(place)) == 1 else None

    def assume(self, tree: Tree, value_type: Record) -> None:
        if not self.of(tree):
            self._restrict(tree.place, {value_type})

    def of(self, tree: Tree) -> Record | None:
        return self._sole(tree.place)

    def width_of(self, tree: Tree) -> int | None:
        return shown.number("Size") if (shown := self.of(tree)) else None

    def of_name(self, name: str) -> Record | None:
        return self._sole(name)

    def agree_with(self, emitted: Tree, received: list[tuple[Tree, Record]]) -> bool:
        """Whether the types can be those of the result too, whose operands take these leaves."""
        for leaf, operand in received:
            if leaf.name:
                self._restrict(leaf.name, self._of_leaf(operand))
        for each in emitted.walk():
            made = each.record("Instruction")
            place = each.name if each.name and not each.transform else each.place
            for output in made.dag("OutOperandList").values[:1] if made else []:
                self._restrict(place, self._of_leaf(output))
            for stated in each.types:
                self._restrict(place, self._only(stated))
        self._propagate()
        return all(map(self._types_at, self._allowed))

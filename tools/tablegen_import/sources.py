"""Translates the side of a pattern that is matched."""

from collections.abc import Sequence
from dataclasses import replace

from . import cpp, operands, trees
from .context import Context
from .cpp import Term, quoted, term
from .errors import CannotCarry
from .guards import read_guards
from .header import Section
from .operands import LEAF_KINDS, Operand
from .records import Record
from .signatures import signature_of
from .standard_operations import operand_positions, shown_type, shown_types, standard_name
from .trees import Tree
from .value_types import is_float, is_integer

LEAF_CLASSES = ("RegisterClass", "RegisterOperand", "PointerLikeRegClass", "ComplexPattern",
                "Operand")
FAMILIES = {"imm": ("any_bits", is_integer), "timm": ("any_bits", is_integer),
            "fpimm": ("any_float", is_float)}


def is_operand(tree: Tree) -> bool:
    """Whether it binds what it matches, under its own name or an invented one."""
    if tree.children:
        return False
    return bool(tree.name and not tree.record("SDNode", "PatFrags", "Intrinsic")
                or tree.operator in LEAF_KINDS or tree.operator == "srcvalue"
                or tree.record(*LEAF_CLASSES) or (tree.tests and isinstance(tree.head, int)))


class Source:
    """A ctisel operand states its kind and class, which TableGen leaves to the instruction that
    receives it. `receivers` gives that instruction's operand for each name."""

    def __init__(self, context: Context, receivers: dict[str, Operand],
                 parameters: Sequence[str | None] = ()) -> None:
        self._context = context
        self._types = context.types
        self._receivers = receivers
        self._parameters = parameters
        self.bound: dict[str, Operand] = {}
        self.attributes: list[Term] = []
        self.invented: list[str] = []

    def translate(self, tree: Tree, expected: Record | None = None) -> Term:
        leaves = [each for each in tree.walk() if is_operand(each)]
        for leaf in leaves:
            self._prepare(leaf)
        for leaf in sorted(leaves, key=lambda each: not self._class_of(each)):
            if leaf.name and leaf.name not in self.bound and leaf.name not in self._parameters:
                self.bound[leaf.name] = self._bind(leaf, leaf.name, expected)
        return self._translate(tree, expected)

    def _class_of(self, leaf: Tree) -> Record | None:
        record = leaf.record(*LEAF_CLASSES)
        return operands.register_class_of(record, self._context) if record else None

    def _prepare(self, leaf: Tree) -> None:
        """Gives a leaf a name, and as a cast, the type that its head implies."""
        if not leaf.name:
            leaf.name = f"unnamed{len(self.invented)}"
            self.invented.append(leaf.name)
        own_class, record = self._class_of(leaf), leaf.record(*LEAF_CLASSES, "ValueType")
        implied = (operands.sole_type(own_class, self._context) if own_class else
                   record and (record.optional("Ty") or record.optional("Type") or record))
        leaf.types = ([implied] if implied else []) + leaf.types

    def _bind(self, leaf: Tree, name: str, expected: Record | None) -> Operand:
        receiver, own_class = self._receivers.get(name), self._class_of(leaf)
        if own_class:
            return Operand(name, "in", own_class, own_class)
        if receiver:
            return replace(receiver, name=name, constraints=[],
                           kind="in" if receiver.kind == "out" else receiver.kind)
        if leaf.operator in LEAF_KINDS or isinstance(leaf.head, int):
            return Operand(name, LEAF_KINDS.get(leaf.operator, "imm"), self._types.other)
        default = self._context.registers.holding(shown_type(leaf, self._types) or expected)
        return Operand(name, "in", default, default)

    def _translate(self, tree: Tree, expected: Record | None) -> Term:
        stated = list(dict.fromkeys(map(self._types.resolve, tree.types)))
        tests = list(tree.tests)
        if tree.name in self._parameters and tree.is_bare:
            translated: Term = term("arg", self._parameters.index(tree.name))
        elif is_operand(tree):
            translated = self._operand(tree, expected, stated, tests)
        elif tree.name:
            raise CannotCarry("patterns that name an inner node")
        elif isinstance(tree.head, int):
            is_typed = stated and is_integer(stated[0])
            translated = (term("lit", tree.head, self._types.spell(stated.pop(0))) if is_typed
                          else self._types.integer(tree.head))
        elif tree.is_choice:
            translated = self._choice(tree, next(iter(stated), expected))
        elif constant := tree.record("CondCode", "ValueType"):
            translated = self._context.operations.constant(constant)
        elif register := tree.record("Register"):
            translated = self._context.registers.physical(register)
        else:
            translated = self._application(tree, expected, stated)
        names = [each.name for each in tree.walk() if each.name]
        self.attributes += [self._context.hooks.guard(test, names) for test in tests]
        for each in stated:
            translated = self._types.cast(each, translated)
        return translated

    def _choice(self, tree: Tree, expected: Record | None) -> Term:
        choices = [each for each in tree.children if not trees.is_disabled(each)]
        for test in [test for choice in choices for each in choice.walk() for test in each.tests]:
            self._context.header.omit(test, "that a predicate is for only one alternative")
        return term("either", *(self._translate(each, expected) for each in choices))

    def _state_type(self, leaf: Tree, operand: Operand, expected: Record | None,
                    stated: list[Record]) -> list[Term]:
        """Takes from `stated` the type that the operand can say, and adds those that the result
        asks for. Where the source shows none, the operand says that its type is borrowed."""
        receiver = self._receivers.get(operand.name)
        asked = [*([receiver.value_type] if receiver else []), *leaf.asked]
        required = [self._types.resolve(each) for each in asked if each]
        is_open = not stated and not self._class_of(leaf) and operand.kind != "label"
        if is_open and LEAF_KINDS.get(leaf.operator) in ("symbol", "slot"):  # An iPTR.
            is_open, required = False, required or [expected or self._types.pointer]
        if is_open and not leaf.is_bare and (operand.kind == "in" or required == [expected]):
            is_open = False
        stated += [each for each in dict.fromkeys(required) if each not in stated]
        implied = (operands.sole_type(operand.register_class, self._context)
                   if operand.register_class else
                   self._types.other if operand.kind == "label" else None)
        attributes: list[Term] = []
        if implied in stated:
            stated.remove(implied)
        elif stated and operand.kind != "label":
            implied = stated.pop(0)
            attributes.append(self._types.spell(implied))
        family, belongs = FAMILIES.get(leaf.operator, (None, is_integer))
        if family and operand.kind == "imm" and (is_open or not implied or not belongs(implied)):
            attributes.append(family)
        return attributes + (["tablegen::borrowed"] if is_open else [])

    def _operand(self, leaf: Tree, expected: Record | None, stated: list[Record],
                 tests: list[Record]) -> Term:
        """Takes from `stated` and `tests` what the operand itself can say."""
        operand = self.bound[leaf.name or ""]
        attributes: list[Term] = []
        if operand.kind == "in":
            attributes.append(operands.holder(operand, self._context))
        attributes += self._state_type(leaf, operand, expected, stated)
        if complex_pattern := leaf.record("ComplexPattern"):
            tests.append(complex_pattern)
            if operand.parts:
                self._context.header.omit(f"{complex_pattern} for {operand.record}",
                                          "ComplexPatterns to rewrite as rules that emit a form")
        if operand.kind == "imm":
            attributes += self._guards(leaf, tests)
        spelled = term(operand.kind, quoted(operand.name), *attributes)
        wanted = LEAF_KINDS.get(leaf.operator, operand.kind)
        if wanted == operand.kind or not isinstance(leaf.head, Record):
            return spelled
        if operand.kind == "imm" and wanted in ("symbol", "slot"):
            return term(self._context.operations.wrapper(leaf.head), spelled)
        self._context.header.omit(f"{leaf.head}:${leaf.name} in {operand.record}",
                                  "leaves given to an operand of another kind, which they now have")
        return spelled

    @staticmethod
    def _guards(leaf: Tree, tests: list[Record]) -> list[Term]:
        guards: list[Term] = [term("one_of", leaf.head)] if isinstance(leaf.head, int) else []
        for test in [each for each in tests if not each.get("IsAPInt")]:
            if (read := read_guards(test.text("ImmediateCode"))) is not None:
                guards += read
                tests.remove(test)
        return guards

    def _application(self, tree: Tree, expected: Record | None, stated: list[Record]) -> Term:
        if not isinstance(tree.head, Record):
            raise CannotCarry("patterns with an unset operand")
        fragment, count = tree.record("PatFrags"), len(tree.children)
        shown: list[Record | None] = []
        standard = None
        if fragment and (count != len(trees.parameters(fragment))
                         or not trees.refined_node(fragment)):
            head = self._fragment(fragment)
        else:
            self._settle_pointers(tree, expected)
            shown = shown_types(tree, expected, self._types)
            if tree.operator == "bitconvert" and shown and shown[0] and shown[0] is shown[1]:
                return self._translate(tree.children[0], shown[0])  # As TableGen does.
            standard = standard_name(tree, shown, self._types)
            head = (f"op::{standard}" if standard
                    else self._context.operations.spell(tree.head, count))
        hints = shown[len(shown) - count:] if shown else [None] * count
        given = [self._translate(tree.children[position], hints[position])
                 for position in operand_positions(tree, standard)]
        return term(head, *([self._types.spell(stated.pop(0))] if stated else []), *given)

    def _settle_pointers(self, tree: Tree, expected: Record | None) -> None:
        """LLVM can leave an address as iPTR. Here one that shows no type needs a cast."""
        shown = shown_types(tree, expected, self._types)
        signature = isinstance(tree.head, Record) and signature_of(tree.head, len(tree.children))
        if not shown or not signature or self._parameters or len(self._types.integers) < 2:
            return
        first = signature.result_count
        for child, place, known in zip(tree.children, signature.places[first:], shown[first:]):
            if place.family == "pointer_type" and not known:
                receiver = self._receivers.get(child.name or "")
                child.types = [receiver and receiver.value_type or self._types.pointer]

    def _fragment(self, fragment: Record) -> str:
        def base() -> cpp.Template:
            names = trees.parameters(fragment)
            choices = trees.bodies(fragment)
            if trees.refined_node(fragment):  # Only a use with the wrong operand count gets here.
                choices = [Tree(fragment, children=[Tree(None, name) for name in names])]
            inner = Source(self._context, {}, names)
            return term("fragment", *(inner.translate(trees.inline(each)) for each in choices
                                      if not trees.is_disabled(each)))

        return self._context.header.declare(Section.FRAGMENTS, fragment.name, base, is_applied=True)

"""Translates the side of a pattern that is matched."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from . import cpp, operands, trees
from .comparisons import is_word, standard_test
from .context import Context
from .cpp import Term, quoted, term
from .errors import CannotCarry
from .guards import read_guards, sole_constant
from .header import Section
from .operands import LEAF_KINDS, Operand
from .records import Record
from .signatures import signature_of
from .standard_operations import operand_positions, shown_type, shown_types, standard_name
from .trees import Tree
from .type_hints import TypeHints
from .value_types import is_float, is_integer, is_vector

LEAF_CLASSES = ("RegisterClass", "RegisterOperand", "PointerLikeRegClass", "ComplexPattern",
                "Operand")
GLOBALS = ("globaladdr", "tglobaladdr")  # What a plain `symbol` stands for.
FAMILIES = {"imm": ("any_bits", is_integer), "timm": ("any_bits", is_integer),
            "fpimm": ("any_float", is_float)}


def is_operand(tree: Tree) -> bool:
    """Whether it binds what it matches, under its own name or an invented one."""
    if tree.children:
        return False
    return bool(tree.name and not tree.record("SDNode", "PatFrags", "Intrinsic")
                or tree.operator in LEAF_KINDS or tree.operator == "srcvalue"
                or tree.record(*LEAF_CLASSES) or (tree.tests and isinstance(tree.head, int)))


def vetted_operands(tree: Tree) -> list[Tree]:
    """LLVM's C++ sees to it that these fit their fields, if they are constants. It makes a
    target's own nodes itself, and it drops a shift whose count is too large."""
    node = tree.record("SDNode", "PatFrags")
    if tree.record("Intrinsic") or (node and not node.is_llvms):
        return tree.children
    return tree.children[1:] if tree.operator in ("shl", "srl", "sra") else []


class Source:
    """A ctisel operand states its kind and class, which TableGen leaves to the instruction that
    receives it. `receivers` gives that instruction's operand for each name."""

    def __init__(self, context: Context, receivers: dict[str, Operand], hints: TypeHints,
                 address_guards: Callable[[Record, Operand], list[Term] | None],
                 parameters: Sequence[str | None] = ()) -> None:
        self._context = context
        self._types = context.types
        self._receivers = receivers
        self.hints = hints
        self._address_guards = address_guards
        self._parameters = parameters
        self._root: Tree | None = None
        self._from_cpp: set[str | None] = set()
        self.widths: dict[str, int | None] = {}
        self.bound: dict[str, Operand] = {}
        self.inner: dict[str, list[str]] = {}  # The operands below each named inner node.
        self.attributes: list[Term] = []
        self.invented: list[str] = []

    def translate(self, tree: Tree, expected: Record | None = None) -> Term:
        leaves = [each for each in tree.walk() if is_operand(each)]
        for leaf in leaves:
            self._prepare(leaf)
        self._root = tree
        self._from_cpp = {child.name for each in tree.walk() for child in vetted_operands(each)}
        for leaf in sorted(leaves, key=lambda each: not self._class_of(each)):
            if leaf.name and leaf.name not in self.bound and leaf.name not in self._parameters:
                self.bound[leaf.name] = self._bind(leaf, leaf.name, expected)
                self.widths[leaf.name] = self.hints.width_of(leaf)
        if any(not child.tests and child.name and self.bound[child.name].kind == "imm"
               for each in tree.walk() if each.record("Intrinsic", "ComplexPattern")
               for child in each.children if child.name in self.bound):
            self._waive("immediate-overflow")  # A front end or a selector in C++ checks the range.
        return self._translate(tree, expected)

    def _class_of(self, leaf: Tree) -> Record | None:
        record = leaf.record(*LEAF_CLASSES)
        if record and record.is_a("PointerLikeRegClass") and is_word(self.hints.of(leaf)):
            return self._context.registers.holding(self.hints.of(leaf))
        return operands.register_class_of(record, self._context) if record else None

    def _prepare(self, leaf: Tree) -> None:
        """Gives a leaf a name, and as a cast, the type that its head implies."""
        if not leaf.name:
            leaf.name = f"unnamed{len(self.invented)}"
            self.invented.append(leaf.name)
        own_class, record = self._class_of(leaf), leaf.record(*LEAF_CLASSES, "ValueType")
        implied = (operands.sole_type(own_class, self._context) if own_class else
                   record and (record.optional("Ty") or record.optional("Type") or record))
        if leaf.operator in ("cond", "vt"):
            implied = self._types.other
        leaf.types = self._settled(leaf, ([implied] if implied else []) + leaf.types)

    def _settled(self, tree: Tree, types: list[Record]) -> list[Record]:
        """An iPTR is whatever integer the pattern shows there, or else the default pointer."""
        shown = self.hints.of(tree)
        settled = (shown if each.name == "iPTR" and is_word(shown) else self._types.concrete(each)
                   for each in types)
        return list(dict.fromkeys(filter(None, settled)))

    def _bind(self, leaf: Tree, name: str, expected: Record | None) -> Operand:
        receiver, own_class = self._receivers.get(name), self._class_of(leaf)
        if own_class:
            return Operand(name, "in", own_class, own_class)
        if receiver and receiver.is_pointer and receiver.register_class:
            receiver = operands.for_address(receiver, self.hints.of(leaf), self._context)
        if receiver:
            return replace(receiver, name=name, constraints=[], field_guards=[],
                           kind="in" if receiver.kind == "out" else receiver.kind)
        if leaf.operator in LEAF_KINDS or isinstance(leaf.head, int):
            return Operand(name, LEAF_KINDS.get(leaf.operator, "imm"), self._types.other)
        default = self._context.registers.holding(
            shown_type(leaf, self._types) or self.hints.of(leaf) or expected)
        return Operand(name, "in", default, default)

    def _translate(self, tree: Tree, expected: Record | None) -> Term:
        stated = self._settled(tree, tree.types)
        tests = list(tree.tests)
        if tree.name in self._parameters and tree.is_bare:
            translated: Term = term("arg", self._parameters.index(tree.name))
        elif is_operand(tree):
            translated = self._operand(tree, expected, stated, tests)
        elif tree.name:
            self.inner[tree.name] = self._operands_in(tree)
            return self._translate(replace(tree, name=None), expected)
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
        names = self._operands_in(tree)
        self.attributes += [self._context.hooks.guard(test, names) for test in tests
                            if test.is_a("ComplexPattern") or self._read(test, False) is None]
        for each in stated:
            translated = self._types.cast(each, translated)
        return translated

    def _operands_in(self, tree: Tree) -> list[str]:
        return [each.name for each in tree.walk() if each.name and each.name in self.bound]

    def _choice(self, tree: Tree, expected: Record | None) -> Term:
        choices = [each for each in tree.children if not trees.is_disabled(each)]
        return term("either", *(self._translate(each, expected) for each in choices))

    def _state_type(self, leaf: Tree, operand: Operand, expected: Record | None,
                    stated: list[Record]) -> list[Term]:
        """Takes from `stated` the type that the operand can say, and adds those that the result
        asks for. Where the source shows none, the operand says that its type is borrowed."""
        receiver = self._receivers.get(operand.name)
        taken = None if not receiver else (
            self._types.any_pointer if receiver.is_pointer else receiver.value_type)
        required = self._settled(leaf, [taken, *leaf.asked] if taken else leaf.asked)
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
        complex_pattern = leaf.record("ComplexPattern")
        guards = self._address_guards(complex_pattern, operand) if complex_pattern else []
        if complex_pattern and guards is None:
            tests.append(complex_pattern)
            if operand.parts:
                self._context.header.omit(f"{complex_pattern} for {operand.record}",
                                          "ComplexPatterns to rewrite as rules that emit a form")
                self.attributes.append(term("waive", quoted("unproduced-nonterminal")))
        if operand.kind == "imm":
            attributes += self._guards(leaf, tests) + (guards or [])
            attributes += self._field_guards(leaf, has_hook=bool(tests))
        spelled = term(operand.kind, quoted(operand.name), *attributes)
        wanted = LEAF_KINDS.get(leaf.operator, operand.kind)
        node = leaf.record("SDNode")
        if wanted == operand.kind == "symbol" and node and node.name not in GLOBALS:
            return term(self._context.operations.kind_of_symbol(node), spelled)
        if wanted == operand.kind or not isinstance(leaf.head, Record):
            return spelled
        if wanted == "slot" and operand.kind == "in" and leaf is self._root:
            raise CannotCarry("patterns that put the address of a frame slot in a register")
        if operand.kind == "imm" and wanted in ("symbol", "slot"):
            self._waive("immediate-overflow")  # The number only stands for the symbol.
            return term(self._context.operations.wrapper(leaf.head), spelled)
        self._waive("ambiguous-rules", "shadowed-rule")  # It may now be like another pattern.
        self._context.header.omit(f"{leaf.head}:${leaf.name} in {operand.record}",
                                  "leaves given to an operand of another kind, which they now have")
        return spelled

    def _waive(self, *checks: str) -> None:
        """For the strict checks that only the translation would fail."""
        if self._context.options.strict:
            self.attributes.append(term("waive", *map(quoted, checks)))

    def _field_guards(self, leaf: Tree, has_hook: bool) -> list[Term]:
        """Where only C++ keeps a constant within its field, the pattern takes the field's range."""
        is_from_cpp = leaf.name in self._from_cpp or (
            leaf.operator in LEAF_KINDS and leaf.operator != "imm")
        receiver = self._receivers.get(leaf.name or "")
        is_unchecked = has_hook or (is_from_cpp and not leaf.tests)
        return receiver.field_guards if receiver and is_unchecked else []

    def _guards(self, leaf: Tree, tests: list[Record]) -> list[Term]:
        guards: list[Term] = [term("one_of", leaf.head)] if isinstance(leaf.head, int) else []
        is_constant = leaf.operator in FAMILIES or isinstance(leaf.head, int)
        for test in [each for each in tests if each.is_a("PatFrags")]:
            read = self._read(test, is_constant, self.widths.get(leaf.name or ""))
            if read is not None:
                guards += read
                tests.remove(test)
        return guards + leaf.guards

    def _read(self, test: Record, is_constant: bool, width: int | None = None) -> list[Term] | None:
        guards = read_guards(test, is_constant, width, self._context.subtarget)
        if guards is not None and (test.get("HasOneUse") or "hasOneUse" in trees.code_of(test)):
            self._context.header.omit(test, "tests of hasOneUse, since the selector itself decides "
                                      "what to fold")
        return guards

    def _through_truth(self, tree: Tree, stated: list[Record]) -> Term | None:
        inner = tree.children[0] if tree.operator == "zext" and tree.children else tree
        is_widened = inner.operator == "setcc" and not inner.name and not inner.tests
        if not (found := standard_test(inner if is_widened else tree, self.hints)):
            return None
        name, comparison, sides, others = found
        compared = [self._translate(each, self.hints.of(each)) for each in sides]
        if len(sides) == 1:
            compared.append(self._types.integer(0))
        elif (tree.operator in ("brcond", "select") and comparison == "ne"
              and sole_constant(sides[1], self._context.subtarget) == 0):
            self._waive("ambiguous-rules", "shadowed-rule")  # A bare condition now looks the same.
        given = [self._translate(each, self.hints.of(each)) for each in others]
        if name == "zext":
            self._context.header.omit("each setcc is taken to give 0 or 1",
                                      "the contents of booleans, which are in C++")
            stated[:] = stated or filter(None, [self.hints.of(tree)])
        return term(f"op::{name}", *([self._types.spell(stated.pop(0))] if stated else []),
                    term(f"op::{comparison}", *compared), *given)

    def _application(self, tree: Tree, expected: Record | None, stated: list[Record]) -> Term:
        if not isinstance(tree.head, Record):
            raise CannotCarry("patterns with an unset operand")
        if tested := self._through_truth(tree, stated):
            return tested
        fragment, count = tree.record("PatFrags"), len(tree.children)
        shown: list[Record | None] = []
        standard = None
        if fragment and (count != len(trees.parameters(fragment))
                         or not trees.refined_node(fragment)):
            head = self._fragment(fragment)
        else:
            self._settle_related(tree, stated)
            self._settle_pointers(tree, expected)
            shown = shown_types(tree, expected, self._types)
            if len(shown) == count + 1:
                shown = [each or self.hints.of(place)
                         for each, place in zip(shown, [tree, *tree.children])]
            if tree.operator == "bitconvert" and shown and shown[0] and shown[0] is shown[1]:
                return self._translate(tree.children[0], shown[0])  # As TableGen does.
            standard = standard_name(tree, shown, self._types)
            head = (f"op::{standard}" if standard
                    else self._context.operations.spell(tree.head, count))
        hints = shown[len(shown) - count:] if shown else [None] * count
        given = [self._translate(tree.children[position], hints[position])
                 for position in operand_positions(tree, standard)]
        return term(head, *([self._types.spell(stated.pop(0))] if stated else []), *given)

    def _settle_related(self, tree: Tree, stated: list[Record]) -> None:
        """A signature cannot relate vectors to each other or their elements, so a pattern must."""
        signature = isinstance(tree.head, Record) and signature_of(tree.head, len(tree.children))
        if not signature or not signature.relations or self._parameters or not any(
                map(is_vector, self._types.legal)):
            return
        stated[:] = stated or filter(None, [self.hints.of(tree)] * signature.result_count)
        for child in tree.children:
            child.types = child.types or [*filter(None, [self.hints.of(child)])]

    def _settle_pointers(self, tree: Tree, expected: Record | None) -> None:
        """LLVM can leave an address as iPTR. Here one that shows no type needs a cast."""
        shown = shown_types(tree, expected, self._types)
        signature = isinstance(tree.head, Record) and signature_of(tree.head, len(tree.children))
        if not shown or not signature or self._parameters or (
                sum(map(is_integer, self._types.legal)) < 2):
            return
        first = signature.result_count
        for child, place, known in zip(tree.children, signature.places[first:], shown[first:]):
            if place.family == "pointer_type" and not known:
                receiver = self._receivers.get(child.name or "")
                child.types = [self.hints.of(child) or receiver and receiver.value_type
                               or self._types.pointer]

    def _fragment(self, fragment: Record) -> str:
        def base() -> cpp.Template:
            names = trees.parameters(fragment)
            choices = trees.bodies(fragment)
            if trees.refined_node(fragment):  # Only a use with the wrong operand count gets here.
                choices = [Tree(fragment, children=[Tree(None, name) for name in names])]
            opened = [trees.inline(each) for each in choices if not trees.is_disabled(each)]
            bodies = [Source(self._context, {}, TypeHints(self._types, each), self._address_guards,
                             names).translate(each) for each in opened]
            self._context.fragments[cpp.identifier(fragment.name)] = " ".join(map(str, bodies))
            return term("fragment", *bodies)

        return self._context.header.declare(Section.FRAGMENTS, fragment.name, base, is_applied=True)

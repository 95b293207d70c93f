"""Patterns as trees, with the fragments inlined that cannot stay fragments."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from .cpp import Term
from .errors import CannotCarry
from .records import Dag, Record, Value

# The fields by which a fragment asks for a test that TableGen writes itself.
BUILT_IN_TESTS = """
    IsLoad IsStore IsAtomic IsUnindexed IsNonExtLoad IsAnyExtLoad IsSignExtLoad IsZeroExtLoad
    IsTruncStore MemoryVT ScalarMemoryVT AddressSpaces MinAlignment HasNoUse HasOneUse
    IsAtomicOrderingMonotonic IsAtomicOrderingAcquire IsAtomicOrderingRelease
    IsAtomicOrderingAcquireRelease IsAtomicOrderingSequentiallyConsistent
    IsAtomicOrderingAcquireOrStronger IsAtomicOrderingReleaseOrStronger
""".split()


@dataclass
class Tree:
    """With no head it is `?:$name`, or if it has children, a choice among them."""

    head: Record | int | None
    name: str | None = None
    children: list[Tree] = field(default_factory=list)
    types: list[Record] = field(default_factory=list)  # From casts.
    asked: list[Record] = field(default_factory=list)  # Types that a result states for the name.
    tests: list[Record] = field(default_factory=list)  # Inlined fragments that have predicates.
    transform: Record | None = None
    guards: list[Term] = field(default_factory=list)  # Beyond those of the tests.
    is_early: bool = False  # In a result: it is emitted first, since it may change the flags.
    place: object = field(default_factory=object)  # Shared by copies, which have the same type.

    @property
    def operator(self) -> str:
        return self.head.name if isinstance(self.head, Record) else ""

    @property
    def is_choice(self) -> bool:
        return self.head is None and bool(self.children)

    @property
    def is_bare(self) -> bool:
        """Only a name, as a fragment's parameter is."""
        return not self.children and (self.head is None or self.operator == "node")

    @property
    def is_constant(self) -> bool:
        is_fixed = isinstance(self.head, int) or self.record("CondCode", "ValueType")
        return bool(is_fixed) and not self.name

    def record(self, *classes: str) -> Record | None:
        """The head, if it is a record of one of these classes."""
        return self.head if isinstance(self.head, Record) and self.head.is_a(*classes) else None

    def walk(self) -> Iterator[Tree]:
        yield self
        for child in self.children:
            yield from child.walk()


def parse(value: Value, name: str | None = None) -> Tree:
    if isinstance(value, Dag) and isinstance(value.operator, Record):
        children, name = [parse(*argument) for argument in value.arguments], name or value.name
        if value.operator.is_a("ValueType") and len(children) == 1:
            return replace(children[0], name=children[0].name or name,
                           types=[*children[0].types, value.operator])
        return Tree(value.operator, name, children)
    if isinstance(value, list) and all(bit in (0, 1) for bit in value):
        return Tree(sum(1 << position for position, bit in enumerate(value) if bit), name)
    if value is None or isinstance(value, (int, Record)):
        return Tree(value, name)
    raise CannotCarry("patterns with something other than records, numbers and names")


def parameters(fragment: Record) -> list[str | None]:
    return [name for _, name in fragment.dag("Operands").arguments]


def bodies(fragment: Record) -> list[Tree]:
    return [parse(body) for body in fragment.dags("Fragments")]


def code_of(fragment: Record) -> str:
    return (fragment.text("PredicateCode") + fragment.text("ImmediateCode")).strip()


def type_of_imm(fragment: Record) -> str:
    """What `Imm` is in the fragment's code: an `int64_t`, an `APInt`, or nothing."""
    if not fragment.text("ImmediateCode"):
        return ""
    return "APInt" if fragment.get("IsAPInt") or fragment.get("IsAPFloat") else "int64_t"


def built_in_tests(fragment: Record) -> list[str]:
    return [test for test in BUILT_IN_TESTS if fragment.get(test) is not None]


def transform_of(fragment: Record) -> Record | None:
    transform = fragment.record("OperandTransform")
    return transform if transform.text("XFormFunction").strip() else None


@cache
def refined_node(fragment: Record) -> Record | None:
    """For `load`, `truncstorei8` and their like, which are operations: what they refine."""
    is_stated = set(built_in_tests(fragment)) - {"HasOneUse"} and (
        fragment.is_llvms or not code_of(fragment))
    if not (fragment.is_a("PatFrag") and is_stated):
        return None
    body = bodies(fragment)[0]
    is_direct = [child.name for child in body.children] == parameters(fragment)
    return body.record("SDNode", "PatFrags") if is_direct else None


@cache
def stays_fragment(fragment: Record) -> bool:
    """A ctisel fragment has no predicate, transform or operand of its own. LLVM's short hands,
    such as `setlt`, are opened so that the standard operations in them show."""
    if code_of(fragment) or built_in_tests(fragment) or transform_of(fragment):
        return False
    if not parameters(fragment) or (fragment.is_llvms and fragment.is_a("PatFrag")):
        return False
    return all(not each.tests and (each.children or each.is_bare or each.is_constant)
               and not extends_a_node(each)
               for body in bodies(fragment) for each in inline(body).walk())


def extends_a_node(tree: Tree) -> bool:
    """Only a whole pattern shows the type of what it extends."""
    return tree.operator in ("anyext", "sext", "zext") and any(
        each.children for each in tree.children)


def substitute(body: Tree, arguments: dict[str | None, Tree]) -> Tree:
    if body.is_bare and body.name in arguments:
        given = substitute(arguments[body.name], {})
        return replace(given, types=given.types + body.types)
    return replace(body, children=[substitute(child, arguments) for child in body.children])


def rewritten(tree: Tree, old: Tree, new: Tree) -> Tree:
    """A copy, in which `new` stands for `old` or for its name."""
    if tree is old or (old.name and tree.name == old.name and not (old.children or tree.children)):
        return replace(substitute(new, {}), types=new.types + tree.types,
                       transform=tree.transform or new.transform)
    return replace(tree, children=[rewritten(child, old, new) for child in tree.children])


def open_fragment(use: Tree, fragment: Record) -> Tree:
    arguments = dict(zip(parameters(fragment), use.children))
    choices = [substitute(body, arguments) for body in bodies(fragment)]
    opened = choices[0] if len(choices) == 1 else Tree(None, children=choices)
    tests = [fragment] if code_of(fragment) or built_in_tests(fragment) else []
    return replace(opened, name=use.name or opened.name, types=opened.types + use.types,
                   tests=opened.tests + use.tests + tests,
                   transform=use.transform or transform_of(fragment) or opened.transform)


def inline(tree: Tree, everything: bool = False) -> Tree:
    fragment = tree.record("PatFrags")
    if (fragment and len(tree.children) == len(parameters(fragment))
            and not refined_node(fragment) and (everything or not stays_fragment(fragment))):
        return inline(open_fragment(tree, fragment), everything)
    return replace(tree, children=[inline(child, everything) for child in tree.children])


def is_disabled(tree: Tree) -> bool:
    """`null_frag`, and a fragment with no alternatives, are how TableGen turns a pattern off."""
    fragments = [each.record("PatFrags") for each in tree.walk()]
    return any(each.operator == "null_frag" for each in tree.walk()) or any(
        all(map(is_disabled, bodies(each))) for each in fragments if each)

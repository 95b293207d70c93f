"""Settles what an instruction's operand is from all the patterns that give it a value."""

from . import operands
from .addresses import Addresses
from .context import Context
from .operands import LEAF_KINDS, Operand, OperandLists
from .results import received
from .statements import Sides
from .trees import Tree
from .type_hints import TypeHints


def settle_operand_kinds(patterns: list[Sides], lists: OperandLists) -> None:
    """An LLVM immediate may be a symbol too. It becomes one here if that is all it ever gets."""
    uses: list[tuple[Tree, Operand | None]] = []
    for pattern in patterns:
        if pattern.is_own:
            uses += [(each, lists[pattern.record].by_name.get(each.name or ""))
                     for each in pattern.matched.walk()]
        else:
            leaves = {each.name: each for each in pattern.matched.walk() if each.name}
            uses += [(leaves.get(leaf.name or "", leaf), operand)
                     for leaf, operand in received(pattern.emitted, lists)]
    kinds: dict[int, set[str]] = {}
    for leaf, operand in uses:
        if kind := "imm" if isinstance(leaf.head, int) else LEAF_KINDS.get(leaf.operator):
            kinds.setdefault(id(operand), set()).add(kind)
    for _, operand in uses:
        if operand and operand.kind in ("imm", "label") and len(kinds.get(id(operand), ())) == 1:
            operand.kind = next(iter(kinds[id(operand)]))


def settle_pointer_types(patterns: list[Sides], lists: OperandLists, context: Context) -> None:
    """An iPTR fits any integer. So a compound operand must hold each that it is matched at, and a
    `ptr_rc` takes its class from its instruction's own pattern."""
    for pattern in patterns:
        for leaf, operand in received(pattern.emitted, lists):
            if not (operand and leaf.name and (operand.parts or operand.is_pointer)):
                continue
            shown = TypeHints(context.types, pattern.matched, pattern.emitted).of_name(leaf.name)
            if operand.parts:
                held = context.matched_types.setdefault(
                    operand.record, [operand.value_type or context.types.pointer])
                if operand.is_pointer and shown in context.types.integers and shown not in held:
                    held.append(shown)
            elif pattern.is_own:
                settled = operands.for_address(operand, shown, context)
                operand.register_class, operand.value_type = (settled.register_class,
                                                              settled.value_type)


def settle_addresses(patterns: list[Sides], lists: OperandLists, addresses: Addresses) -> None:
    for pattern in patterns:
        heads = {each.name: each.record("ComplexPattern") for each in pattern.matched.walk()}
        for leaf, operand in received(pattern.emitted, lists):
            if operand and leaf.name and (head := heads.get(leaf.name)):
                addresses.settle(head, operand)

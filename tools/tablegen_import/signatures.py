"""What an SDNode or an intrinsic takes, gives and does."""

from dataclasses import dataclass, field
from functools import cache

from . import trees
from .records import Record
from .trees import Tree
from .value_types import OVERLOADS, is_overloaded

EFFECTS = {"SDNPMayLoad": "may_load<>", "SDNPMayStore": "may_store<>",
           "SDNPSideEffect": "has_side_effects<>"}
PROPERTIES = EFFECTS | {"SDNPCommutative": "commutative", "SDNPVariadic": "variadic"}
FAMILIES = {"SDTCisInt": "integer_type", "SDTCisFP": "float_type", "SDTCisPtrTy": "pointer_type",
            "SDTCisVec": "vector_type"}


@dataclass(eq=False)
class Variable:
    """The type of one or more places in a signature."""

    types: list[Record] = field(default_factory=list)
    family: str = "some_type"


@dataclass
class Signature:
    result_count: int
    places: list[Variable]  # The results, then the operands.
    attributes: list[str]
    memory_level: str | None = None  # Of an intrinsic.
    uncarried: list[str] = field(default_factory=list)
    relations: list[tuple[Record, int, int]] = field(default_factory=list)  # Likewise uncarried.


def effects(record: Record) -> list[str]:
    return [EFFECTS[each.name] for each in record.records("Properties") if each.name in EFFECTS]


def of_node(node: Record, operand_count: int) -> Signature:
    profile = node.record("TypeProfile")
    results, operands = profile.number("NumResults"), profile.number("NumOperands")
    places = [Variable() for _ in range(results + (operands if operands >= 0 else operand_count))]
    properties = [each.name for each in node.records("Properties")]
    signature = Signature(results, places, [PROPERTIES[p] for p in properties if p in PROPERTIES])
    signature.uncarried = [each for each in properties if each.endswith("Glue")]
    if node.text("Opcode") == "ISD::BITCAST":
        signature.attributes.append("is_bitcast")
    constraints = profile.records("Constraints")
    for constraint in sorted(constraints, key=lambda each: not each.is_a("SDTCisSameAs")):
        if constraint.number("OperandNum") < len(places) and not constrain(signature, constraint):
            signature.uncarried.append(constraint.classes[1])
            own = constraint.number("OperandNum")
            others = map(constraint.get, ("OtherOpNum", "OtherOperandNum"))
            other = next((each for each in others if isinstance(each, int)), own)
            if other < len(places):
                signature.relations.append((constraint, own, other))
    return signature


def constrain(signature: Signature, constraint: Record) -> bool:
    """Returns whether a ctisel signature can say it."""
    places, position = signature.places, constraint.number("OperandNum")
    other = constraint.get("OtherOperandNum")
    family = next((name for kind, name in FAMILIES.items() if constraint.is_a(kind)), None)
    relates_first_two = signature.result_count == 1
    if constraint.is_a("SDTCisSameAs") and isinstance(other, int) and other < len(places):
        dropped, kept = places[position], places[other]
        places[:] = [kept if each is dropped else each for each in places]
    elif constraint.is_a("SDTCisVT") and constraint.record("VT").name in OVERLOADS:
        places[position].family = OVERLOADS[constraint.record("VT").name]
    elif constraint.is_a("SDTCisVT"):
        places[position].types.append(constraint.record("VT"))
    elif family and places[position].family in ("some_type", family):
        places[position].family = family
    elif constraint.is_a("SDTCisOpSmallerThanOp") and relates_first_two and (
            {position, constraint.number("BigOperandNum")} == {0, 1}):
        signature.attributes.append("widens" if position == 1 else "narrows")
    else:
        return False
    return True


def memory_level(properties: set[str]) -> str:
    is_limited = bool(properties & {"IntrArgMemOnly", "IntrInaccessibleMemOnly",
                                    "IntrInaccessibleMemOrArgMemOnly"})
    if "IntrNoMem" in properties:
        return "none"
    if "IntrReadMem" in properties:
        return "reads_arguments" if is_limited else "reads"
    if "IntrWriteMem" in properties:
        return "writes"
    return "reads_and_writes_arguments" if is_limited else "anything"


def of_intrinsic(intrinsic: Record) -> Signature:
    properties = {each.name for each in intrinsic.records("IntrProperties")}
    results = intrinsic.records("RetTypes")
    signature = Signature(len(results), [], effects(intrinsic), memory_level(properties))
    if "IntrHasSideEffects" in properties:
        signature.attributes.append("has_side_effects<>")
    if "Commutative" in properties:
        signature.attributes.append("commutative")
    declared = [each for each in results + intrinsic.records("ParamTypes")
                if each.name != "llvm_vararg_ty"]
    for each in declared:
        value_type = each.record("VT")
        family = "some_type" if each.is_a("LLVMMatchType") else OVERLOADS.get(value_type.name)
        signature.places.append(Variable([], family) if family else Variable([value_type]))
    overloads = [place for place, each in zip(signature.places, declared) if each.get("isAny")]
    for position, each in enumerate(declared):
        if each.classes[-1] == "LLVMMatchType":
            signature.places[position] = overloads[each.number("Number")]
        elif each.is_a("LLVMMatchType"):
            signature.uncarried.append(each.classes[-1])
    return signature


@cache
def signature_of(operator: Record, operand_count: int) -> Signature | None:
    if operator.is_a("SDNode"):
        return of_node(operator, operand_count)
    if operator.is_a("Intrinsic"):
        return of_intrinsic(operator)
    if operator.is_a("ComplexPattern"):
        operands = [Variable() for _ in range(operand_count)]
        own = operator.record("Ty")
        result = Variable([], OVERLOADS[own.name]) if is_overloaded(own) else Variable([own])
        return Signature(1, [result, *operands], effects(operator))
    if operator.name in ("immAllOnesV", "immAllZerosV"):
        return Signature(1, [Variable([], "vector_type")], [])
    if operator.is_a("PatFrag"):
        refined = trees.bodies(operator)[0].record("SDPatternOperator")
        return signature_of(refined, operand_count) if refined else None
    return None


def result_count(tree: Tree) -> int:
    fragment = tree.record("PatFrags")
    if fragment and not trees.refined_node(fragment):
        return max(map(result_count, trees.bodies(fragment)), default=1)
    if tree.is_choice:
        return result_count(tree.children[0])
    signature = isinstance(tree.head, Record) and signature_of(tree.head, len(tree.children))
    return signature.result_count if signature else 1

"""Picks the standard operation, where one means what an LLVM node does at the types in sight.

This only decides a spelling. When in doubt the node keeps LLVM's own signature, and either way it
is the library that infers and checks the types."""

from . import trees
from .records import Record
from .signatures import signature_of
from .trees import Tree
from .value_types import ValueTypes, is_float, is_integer, is_vector

Shown = list[Record | None]  # The types that a pattern shows for a node's results and operands.


def table(pairs: str) -> dict[str, str]:
    """`a=b` says that LLVM's `a` is ctisel's `b`; a lone name is the same in both."""
    return {pair.split("=")[0]: pair.split("=")[-1] for pair in pairs.split()}


ALWAYS = table("""
    and=bit_and or=bit_or xor=bit_xor sext zext trunc fadd fsub fmul fdiv fsqrt fneg fabs
    fminimum=fmin fmaximum=fmax ffloor fceil ftrunc froundeven=fnearest load store br=jump trap
    undef=undefined""")
# In ctisel an i1 is not an integer.
WITHOUT_BOOLEANS = table("""
    add sub mul mulhs=smul_high mulhu=umul_high sdiv udiv srem urem sdivrem udivrem bswap=byte_swap
    sint_to_fp=sint_to_float uint_to_fp=uint_to_float fp_to_sint=float_to_sint
    fp_to_uint=float_to_uint""")
ON_INTEGER_VALUES = table("""
    sextloadi8=sload8 zextloadi8=zload8 sextloadi16=sload16 zextloadi16=zload16 sextloadi32=sload32
    zextloadi32=zload32 truncstorei8=store8 truncstorei16=store16 truncstorei32=store32""")
# LLVM lets a count or a sign have a type of its own.
AT_ONE_TYPE = table("shl srl=lshr sra=ashr rotl rotr ctlz=clz cttz=ctz ctpop=popcount fcopysign")
INTEGER_COMPARISONS = table("""
    SETEQ=eq SETNE=ne SETLT=slt SETLE=sle SETGT=sgt SETGE=sge SETULT=ult SETULE=ule SETUGT=ugt
    SETUGE=uge""")
FLOAT_COMPARISONS = table("""
    SETOEQ=feq SETUNE=fne SETOLT=flt SETOLE=fle SETOGT=fgt SETOGE=fge SETUO=funordered""")


def shown_type(tree: Tree, types: ValueTypes) -> Record | None:
    if tree.types:
        return types.resolve(tree.types[0])
    if tree.is_choice:
        return shown_type(tree.children[0], types)
    fragment = tree.record("PatFrags")
    if fragment and not trees.refined_node(fragment):
        return shown_type(trees.open_fragment(tree, fragment), types) if tree.children else None
    return next(iter(shown_types(tree, None, types)), None)


def shown_types(tree: Tree, expected: Record | None, types: ValueTypes) -> Shown:
    """Empty unless the tree is an operation with the right number of operands."""
    signature = isinstance(tree.head, Record) and signature_of(tree.head, len(tree.children))
    if not signature or len(signature.places) != signature.result_count + len(tree.children):
        return []
    own = types.resolve(tree.types[0]) if tree.types else expected
    given = [own, *[None] * signature.result_count][:signature.result_count]
    given += [shown_type(child, types) for child in tree.children]
    known = {place: types.resolve(place.types[0]) for place in signature.places if place.types}
    known |= {place: each for place, each in zip(signature.places, given) if each}
    return [each or known.get(place) for place, each in zip(signature.places, given)]


def has_one_type(node: str, shown: Shown, types: ValueTypes) -> bool:
    is_candidate = is_float if node == "fcopysign" else is_integer
    candidates = {each for each in types.legal if is_candidate(each)}
    possible = {each for place in shown for each in ([place] if place else candidates)}
    return len(possible) == 1 and possible.pop().name != "i1"


def is_bitcast(result: Record | None, operand: Record | None) -> bool:
    return bool(result and operand and result.number("Size") == operand.number("Size")
                and all(is_integer(each) or is_float(each) for each in (result, operand))
                and "i1" not in (result.name, operand.name))


def comparison(tree: Tree, shown: Shown) -> str | None:
    result, operand = shown[:2]
    if not result or result.name != "i1" or not operand or is_vector(operand):
        return None
    names = FLOAT_COMPARISONS if is_float(operand) else INTEGER_COMPARISONS
    return names.get(tree.children[2].operator) if operand.name != "i1" else None


def standard_name(tree: Tree, shown: Shown, types: ValueTypes) -> str | None:
    node, names = tree.operator, [each.name if each else None for each in shown]
    if node in ALWAYS:
        return ALWAYS[node]
    if node in WITHOUT_BOOLEANS and "i1" not in names:
        return WITHOUT_BOOLEANS[node]
    if node in ON_INTEGER_VALUES and not any(each and is_float(each) for each in shown):
        return ON_INTEGER_VALUES[node]
    if not shown:
        return None
    if node in AT_ONE_TYPE and has_one_type(node, shown, types):
        return AT_ONE_TYPE[node]
    match node, names:
        case "bitconvert", _ if is_bitcast(*shown):
            return "bitcast"
        case "fpextend", ["f64", "f32"]:
            return "fpromote"
        case "fpround", ["f32", "f64"]:
            return "fdemote"
        case "select", [_, "i1", _, _]:
            return "select"
        case "brcond", ["i1", _]:
            return "branch"
        case "setcc", _:
            return comparison(tree, shown)
        case "sext_inreg", _ if tree.children[1].operator in ("i8", "i16", "i32"):
            return "sext" + tree.children[1].operator[1:]
    return None


def operand_positions(tree: Tree, standard: str | None) -> list[int]:
    """Which of LLVM's operands the operation takes, in its order."""
    positions = list(range(len(tree.children)))
    if standard and standard.startswith("store"):
        return positions[::-1]
    return positions[:-1] if standard and tree.operator in ("setcc", "sext_inreg") else positions

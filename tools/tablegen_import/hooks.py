"""Turns pieces of C++ for LLVM into named hooks, with the old text beside each as a guide."""

from collections.abc import Sequence

from . import cpp, signatures, trees
from .cpp import Term, quoted, term
from .header import Header, Section
from .records import Record

GUARD = """template <fixed_string... Operands>
struct {name} {{
    constexpr bool operator()(const auto& /*captures*/, const auto& /*ir*/) const {{
{guide}
        return false;
    }}
}};"""

TRANSFORM = """template <{parameters}>
struct {name} {{
    static constexpr bool is_written = false;
    constexpr std::int64_t operator()(const auto& {captures}) const {{
{guide}
        return {value};
    }}
}};"""
OF_CONSTANT = {"parameters": "fixed_string Operand, fixed_string... Others", "captures": "captures",
               "value": "captures[ctisel::key<Operand>]"}
OF_NODE = {"parameters": "fixed_string... Operands", "captures": "/*captures*/", "value": "0"}
OF_NUMBER = OF_NODE | {"parameters": "std::int64_t Number", "value": "Number"}

IF_WRITTEN = """template <class Transform>
struct if_written {
    constexpr bool operator()(const auto& /*captures*/) const { return Transform::is_written; }
};"""

SCHEDULING_TEST = """struct {name} {{
    constexpr bool operator()(ctisel::opcode, std::span<const ctisel::operand>) const {{
{guide}
        return {value};
    }}
}};"""


class Hooks:
    def __init__(self, header: Header) -> None:
        self._header = header

    def _declare(self, record: Record, shape: str, guide: str, **blanks: str) -> str:
        self._header.omit(record, "C++ code, to be rewritten in the hook of the same name")
        return self._header.once(Section.HOOKS, record.name, lambda name: shape.format(
            name=name, guide=cpp.comment(guide or record.name, " " * 8), **blanks),
            key=(record, *blanks.values()))

    def guard(self, record: Record, operands: Sequence[str]) -> Term:
        """For a fragment's predicate or a ComplexPattern, and the operands that it is about."""
        if record.is_a("ComplexPattern"):
            guide = f"What {record.text('SelectFunc')} accepts."
        else:
            tests = [f"{test} = {record.get(test)}" for test in trees.built_in_tests(record)]
            guide = "\n".join([*tests, trees.code_of(record)])
        hook = term(self._declare(record, GUARD, guide), *map(quoted, operands))
        if record.is_a("ComplexPattern") and (
                record.record("Ty").name == "iPTR" or "addr" in record.name.lower()):
            self._header.report.addresses.add(hook.head)
        return term("when", hook, *signatures.effects(record))

    def transform(self, record: Record, given: Sequence[str] | int, result: str,
                  is_of_constant: bool) -> list[Term]:
        """For a transform of a number, of one operand, or of a node that has these."""
        blanks = OF_NUMBER if isinstance(given, int) else OF_CONSTANT if is_of_constant else OF_NODE
        name = self._declare(record, TRANSFORM, record.text("XFormFunction"), **blanks)
        self._header.once(Section.HOOKS, "if_written", lambda _: IF_WRITTEN)
        hook = term(name, given) if isinstance(given, int) else term(name, *map(quoted, given))
        return [term("when", term("hooks::if_written", hook)),
                term("compute", quoted(result), hook)]

    def scheduling_test(self, predicate: Record) -> Term:
        guide = predicate.text("Predicate") or str(predicate.optional("Pred"))
        value = "true" if guide.strip() in ("1", "true") else "false"
        return term("sched::test", self._declare(predicate, SCHEDULING_TEST, guide, value=value))

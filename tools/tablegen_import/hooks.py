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

TRANSFORM = """template <fixed_string Operand, fixed_string... Others>
struct {name} {{
    static constexpr bool is_written = false;
    constexpr std::int64_t operator()(const auto& captures) const {{
{guide}
        return {value};
    }}
}};"""

IF_WRITTEN = """template <class Transform>
struct if_written {
    constexpr bool operator()(const auto& /*captures*/) const { return Transform::is_written; }
};"""

SCHEDULING_TEST = """struct {name} {{
    constexpr bool operator()(ctisel::opcode, std::span<const ctisel::operand>) const {{
{guide}
        return false;
    }}
}};"""


class Hooks:
    def __init__(self, header: Header) -> None:
        self._header = header

    def _declare(self, record: Record, shape: str, guide: str, value: str = "") -> str:
        self._header.omit(record, "C++ code, to be rewritten in the hook of the same name")
        return self._header.once(Section.HOOKS, record.name, lambda name: shape.format(
            name=name, value=value, guide=cpp.comment(guide or record.name, " " * 8)))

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

    def transform(self, record: Record, operands: Sequence[str], result: str,
                  is_of_constant: bool) -> list[Term]:
        """For a transform of one operand, or of a node that has these."""
        name = self._declare(record, TRANSFORM, record.text("XFormFunction"),
                             "captures[ctisel::key<Operand>]" if is_of_constant else
                             "static_cast<void>(captures), 0")
        self._header.once(Section.HOOKS, "if_written", lambda _: IF_WRITTEN)
        hook = term(name, *map(quoted, operands))
        return [term("when", term("hooks::if_written", hook)),
                term("compute", quoted(result), hook)]

    def scheduling_test(self, predicate: Record) -> Term:
        guide = predicate.text("Predicate") or str(predicate.optional("Pred"))
        return term("sched::test", self._declare(predicate, SCHEDULING_TEST, guide))

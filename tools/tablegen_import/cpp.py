"""Spells and lays out C++.

Users' text reaches a header only through `quoted`, `identifier` and `comment`.
"""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass

from .text import one_line

WIDTH = 100

KEYWORDS = set("""
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t
    char32_t class compl concept const consteval constexpr constinit const_cast continue co_await
    co_return co_yield decltype default delete do double dynamic_cast else enum explicit export
    extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq
    nullptr operator or or_eq private protected public register reinterpret_cast requires return
    short signed sizeof static static_assert static_cast struct switch template this thread_local
    throw true try typedef typeid typename union unsigned using virtual void volatile wchar_t while
    xor xor_eq""".split())

# The standard headers or the compiler may define these.
MACROS = set("""
    BIG_ENDIAN BUFSIZ BYTE_ORDER CHAR_BIT EDOM EOF ERANGE LITTLE_ENDIAN NULL WEOF assert errno linux
    offsetof stderr stdin stdout unix i386""".split())
C_FUNCTIONS = {"abs", "div", "exit", "main", "time"}

# A header uses these words.
WORDS = set("""
    any_bits any_float any_pointer arg arguments_in assembly boost bytes callee_saved checked
    clobbers commutative compute conditional_terminator ctisel default_class description
    early_clobber edition either emit enables encoding f32 f64 feature field fixed fixed_string flag
    float_type form forms fragment group guess_flags has_side_effects high holds hooks i1 i16 i32
    i64 i8 if_written imm implicit_uses implies in instruction instructions integer integer_type
    intrinsic is_bitcast is_call is_return joins keeps_width label label_type lacks legal_types lit
    low may_load may_store meaning memory_level multiple_of name narrows needs no_value node
    nonterminal numbered one_of op operands operation out parts_of pattern piece piece_of
    pointer_type priority pseudo range reg register_class registers removes reserved results
    results_in rule rules sched self set signed_bits slice slot some_type stack_word std symbol
    tablegen takes target temp terminator tied_to type_among type_kind type_variable typed unencoded
    unit unsigned_bits value_type variable_operands variadic vector_type waive when where widens
    yield
""".split())


@dataclass(frozen=True)
class Template:
    head: str
    arguments: tuple[Term, ...]

    def __str__(self) -> str:
        return f"{self.head}<{', '.join(map(str, self.arguments))}>"


Term = Template | str


def term(head: str, *arguments: Term | int) -> Template:
    return Template(head, tuple(number(a) if isinstance(a, int) else a for a in arguments))


def replaced(whole: Term, replacements: dict[Term, Term]) -> Term:
    if whole in replacements or isinstance(whole, str):
        return replacements.get(whole, whole)
    return Template(whole.head, tuple(replaced(each, replacements) for each in whole.arguments))


def number(value: int) -> str:
    return "INT64_MIN" if value == -(1 << 63) else str(value)


def quoted(text: str) -> str:
    escapes = {"\\": "\\\\", '"': '\\"', "\t": "\\t", "\n": "\\n", "\r": "\\r"}

    def spell(c: str) -> str:
        if c in escapes or c.isprintable():
            return escapes.get(c, c)
        return "".join(f"\\{byte:03o}" for byte in c.encode(errors="surrogateescape"))

    # Two question marks in a row could start a trigraph.
    return '"' + re.sub(r"(?<=\?)\?", r"\\?", "".join(map(spell, text))) + '"'


def is_taken(name: str) -> bool:
    """Whether the language or its standard headers give the name a meaning in every scope."""
    return (name in KEYWORDS or name in MACROS
            or re.fullmatch(r"U?INT\w*_(MIN|MAX|C)|__\w+", name) is not None)


def identifier(name: str) -> str:
    spelled = re.sub(r"\W", "_", name, flags=re.ASCII)
    if not spelled[:1].isalpha():
        spelled = f"n{spelled}"
    is_reserved = is_taken(spelled) or spelled in C_FUNCTIONS or spelled in WORDS
    return f"{spelled}_" if is_reserved else spelled


def lay_out(what: Term, prefix: str, suffix: str, indent: str = "") -> list[str]:
    """One line if it fits. Otherwise arguments go below: plain names filled, templates apart."""
    line = f"{indent}{prefix}{what}{suffix}"
    if len(line) <= WIDTH or isinstance(what, str) or not what.arguments:
        return [line]
    lines, inner = [f"{indent}{prefix}{what.head}<"], indent + "    "
    can_fill = False
    for position, argument in enumerate(what.arguments, 1):
        end = ">" + suffix if position == len(what.arguments) else ","
        is_short = isinstance(argument, str) or len(str(argument)) < 24
        if can_fill and is_short and len(f"{lines[-1]} {argument}{end}") <= WIDTH:
            lines[-1] += f" {argument}{end}"
        else:
            lines += lay_out(argument, "", end, inner)
        can_fill = is_short
    return lines


def struct(name: str, base: Term, prefix: str = "") -> str:
    return "\n".join(lay_out(base, f"{prefix}struct {name} : ", " {};"))


def alias(name: str, meaning: Term) -> str:
    return "\n".join(lay_out(meaning, f"using {name} = ", ";"))


def comment(text: str, indent: str = "") -> str:
    """Makes a comment of each line of the text."""

    def spell(line: str) -> str:
        spelled = f"{indent}// {one_line(line.rstrip())}".rstrip()
        # A backslash at the end, or its trigraph, would draw the next line into the comment.
        return f"{spelled} //" if spelled.endswith(("\\", "??/")) else spelled

    return "\n".join(map(spell, textwrap.dedent(text.expandtabs()).strip().splitlines()))

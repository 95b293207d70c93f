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
    "div", "exit", "main", "time"} # # = = = A BIG_ENDIAN BUFSIZ BYTE_ORDER CHAR_BIT C_FUNCTIONS
    EDOM EOF ERANGE LITTLE_ENDIAN MACROS NULL The WEOF WORDS alignas alignof and and_eq any_bits
    any_float any_pointer arg arguments_in asm assembly assert auto bitand bitor bool boost break
    bytes callee_saved case catch char char16_t char32_t char8_t checked class clobbers co_await
    co_return co_yield commutative compiler compl compute concept conditional_terminator const
    const_cast consteval constexpr constinit continue ctisel decltype default default_class define
    delete description do double dynamic_cast early_clobber edition either else emit enables
    encoding enum errno explicit export extern f32 f64 false feature field fixed fixed_string flag
    float float_type for form forms fragment friend goto group guess_flags has_side_effects header
    headers high holds hooks i1 i16 i32 i386""".split()) i64 i8 if if_written imm implicit_uses
    implies in inline instruction instructions int integer integer_type intrinsic is_bitcast is_call
    is_return joins keeps_width label label_type lacks legal_types linux lit long low may may_load
    may_store meaning memory_level multiple_of mutable name namespace narrows needs new no_value
    node noexcept nonterminal not not_eq nullptr numbered offsetof one_of op operands operation
    operator or or or_eq out parts_of pattern piece piece_of pointer_type priority private protected
    pseudo public range reg register register_class registers reinterpret_cast removes requires
    reserved results results_in return rule rules sched self set set(""" set(""" short signed
    signed_bits sizeof slice slot some_type stack_word standard static static_assert static_cast std
    stderr stdin stdout struct switch symbol tablegen takes target temp template terminator the
    these these. this thread_local throw tied_to true try type_among type_kind type_variable typed
    typedef typeid typename unencoded union unit unix unsigned unsigned_bits uses using value_type
    variable_operands variadic vector_type virtual void volatile waive wchar_t when where while
    widens words. xor xor_eq""".split()) yield {"abs",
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

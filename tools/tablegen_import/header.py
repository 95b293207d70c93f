"""The header being written: its sections, its names, and the list of what it leaves out."""

import enum
import itertools
import re
import textwrap
from collections.abc import Callable

from . import cpp
from .cpp import Term, quoted, term
from .errors import BadUsage
from .report import Report
from .text import one_line


class Section(enum.Enum):
    """In the order in which they appear; each may use those before it."""

    TYPES = "Types"
    FEATURES = "Features, from Predicates"
    REGISTERS = "Registers"
    OPERATIONS = "Operations beyond the standard ones, which an IR adaptor must supply"
    FRAGMENTS = "Fragments"
    HOOKS = "Hooks to fill in. Until then, whatever depends on one does not apply"
    OPERANDS = "Compound operands"
    TIMINGS = "Resources, writes and reads"
    INSTRUCTIONS = "Instructions"
    RULES = "Rules, in TableGen's order"
    MODELS = "Scheduling models"
    PROCESSORS = "Processors"
    CONVENTIONS = "Groups of words for a convention"
    TARGET = "The target"


SCOPES = {Section.OPERATIONS: "node", Section.HOOKS: "hooks"}
OWN_NAMES = {"description", "if_written", "unencoded", *SCOPES.values()}


class Header:
    def __init__(self, source: str, namespace: str) -> None:
        self.source = source
        self.namespace = namespace
        self._sections: dict[Section, list[str]] = {section: [] for section in Section}
        self._names: dict[tuple[Section, object], str] = {}
        self._taken: set[str] = set()
        self._omitted: dict[str, dict[str, None]] = {}
        self.report = Report()

    def omit(self, subject: object, reason: str) -> None:
        self._omitted.setdefault(reason, {})[str(subject)] = None

    def omissions(self) -> list[str]:
        return [one_line(f"{reason}: {', '.join(subjects)}")
                for reason, subjects in self._omitted.items()]

    def add(self, section: Section, text: str) -> None:
        self._sections[section].append(text)

    def once(self, section: Section, name: str, write: Callable[[str], str],
             key: object = None) -> str:
        """How to refer to a declaration. At its first mention, `write(identifier)` supplies it.
        Declarations that would like the same name are told apart by their keys."""
        key = key or name
        if (section, key) not in self._names:
            scope = f"{SCOPES[section]}::" if section in SCOPES else ""
            spelled = cpp.identifier(name)
            choices = itertools.chain([spelled, f"{spelled}_"],
                                      (f"{spelled}_{n}" for n in itertools.count(2)))
            spelled = next(each for each in choices if scope + each not in self._taken)
            self._taken.add(scope + spelled)
            self._names[section, key] = scope + spelled
            try:
                text = write(spelled)
            except Exception:
                del self._names[section, key]
                raise
            self._sections[section].append(text)
        return self._names[section, key]

    def declare(self, section: Section, name: str, base: Callable[[], cpp.Template],
                remark: str = "", is_applied: bool = False, key: object = None) -> str:
        """A named struct, which keeps TableGen's name even where C++ needs another."""

        def write(spelled: str) -> str:
            built = base()
            is_renamed = spelled != name and built.head not in ("fragment", "rule")
            is_renamed &= key is None or cpp.identifier(name) == spelled
            renaming: list[Term] = [term("name", quoted(name))] if is_renamed else []
            text = cpp.struct(spelled, term(built.head, *built.arguments, *renaming),
                              "template <class...> " if is_applied else "")
            if "\N{REPLACEMENT CHARACTER}" in text:  # llvm-tblgen has put it in.
                self.omit(name, "characters of strings that are not saved as UTF-8")
            return f"{cpp.comment(remark)}\n{text}" if remark.strip() else text

        return self.once(section, name, write, key)

    def _preamble(self) -> list[str]:
        remarks = [f"Translated from {one_line(self.source)} by td2ctisel."]
        for title, items in (("Patterns, and what would unlock most:", self.report.lines()),
                             ("Not carried over:", self.omissions())):
            remarks += ["", title] if items else []
            for item in items:
                remarks += textwrap.wrap(item, cpp.WIDTH - len("// "), initial_indent=" - ",
                                         subsequent_indent="   ", break_long_words=False)
        lines = [cpp.comment("\n".join(remarks))]
        # Not #pragma once, which draws a warning when the header is compiled by itself.
        guard = cpp.identifier(f"{self.namespace}_description_hpp").upper()
        lines += [f"#ifndef {guard}", f"#define {guard}", ""]
        lines += ["#include <cstdint>", "#include <ctisel/ctisel.hpp>"]
        if self._sections[Section.CONVENTIONS]:
            lines.insert(-1, "#include <ctisel/backend.hpp>")
        if self._sections[Section.TIMINGS] or self._sections[Section.MODELS]:
            lines.append("#include <ctisel/sched.hpp>")
        return lines

    def _check_namespace(self) -> None:
        """A namespace would hide a word of the same name, or make it ambiguous."""
        code = "\n".join(text for section in self._sections.values() for text in section)
        code = re.sub(r'"(\\.|[^"\\])*"|//.*', "", code)
        used = {"ctisel", *re.findall(r"(?<![\w:])\w+", code)} & cpp.WORDS - OWN_NAMES
        for position, part in enumerate(self.namespace.split("::")):
            if part in used and not (position == 0 and part in ("ctisel", "std")):
                raise BadUsage(f"--namespace {self.namespace}: the header needs the word {part}; "
                               "choose another name")

    def text(self) -> str:
        self._check_namespace()
        lines = [*self._preamble(), "", f"namespace {self.namespace} {{", "",
                 "using namespace ctisel::dsl;"]
        for section, declarations in self._sections.items():
            if not declarations:
                continue
            body = "\n".join(f"\n{text}\n" if "\n" in text else text for text in declarations)
            body = body.replace("\n\n\n", "\n\n").strip()
            if scope := SCOPES.get(section):
                body = f"namespace {scope} {{\n\n{body}\n\n}} // namespace {scope}"
            lines += ["", f"// {section.value}.", "", body]
        return "\n".join([*lines, "", f"}} // namespace {self.namespace}", "",
                          f"static_assert(ctisel::verify<{self.namespace}::description>());", "",
                          "#endif", ""])

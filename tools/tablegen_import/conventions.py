"""Turns CallingConv and CalleeSavedRegs records into groups of words for a `convention`."""

from collections.abc import Iterator

from . import cpp
from .context import Context
from .cpp import Term, term
from .header import Section
from .records import Record
from .register_sets import Register, read_register


class Conventions:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._registers = context.registers
        for record in context.records.all("CallingConv"):
            self._declare(record, list(self._assignments(record)))
        for record in context.records.all("CalleeSavedRegs"):
            self._declare(record, list(self._saved(record)))

    def _declare(self, record: Record, words: list[Term]) -> None:
        if not words:
            return self._context.header.omit(record, "conventions of which nothing can be stated")
        self._context.header.once(Section.CONVENTIONS, record.name,
                                  lambda name: cpp.alias(name, term("group", *words)))

    def _actions(self, owner: Record, actions: list[Record],
                 held: list[Record]) -> Iterator[tuple[Record, list[Record]]]:
        """What is done with a plain value, and for which types."""
        for action in actions:
            if action.is_a("CCIfType"):
                asked = [*map(self._context.types.resolve, action.records("VTs"))]
                if chosen := [each for each in held if each in asked]:
                    yield from self._actions(owner, [action.record("SubAction")], chosen)
            elif action.is_a("CCIfNotVarArg"):
                self._context.header.omit(owner, "how variadic calls differ")
                yield from self._actions(owner, [action.record("SubAction")], held)
            elif action.is_a("CCDelegateTo"):
                yield from self._actions(owner, action.record("CC").records("Actions"), held)
            elif action.is_a("CCAssignToReg", "CCAssignToStack"):
                yield action, held
            else:
                self._context.header.omit(owner, f"actions of class {action.classes[-1]}")

    def _assignments(self, record: Record) -> Iterator[Term]:
        """LLVM does not say what a CallingConv is for, but those for results have `Ret` in their
        names. The library wants one list for all classes that share registers: the widest's."""
        word = "results_in" if "Ret" in record.name else "arguments_in"
        lists: list[tuple[Record, list[Register]]] = []
        sizes, served = [], set[Record]()
        for action, held in self._actions(record, record.records("Actions"),
                                          self._context.types.legal):
            if served.issuperset(held):
                continue
            if action.is_a("CCAssignToStack"):
                sizes.append(action.number("Size"))
                served.update(held)
                continue
            listed = [read_register(each) for each in action.records("RegList")]
            if listed and (holder := self._registers.class_with(*listed)):
                lists.append((holder, listed))
            else:
                self._context.header.omit(record, "lists of registers that no class has")
        taken: list[Register] = []
        for holder, listed in sorted(lists, key=lambda each: -self._width(each[0])):
            if not any(self._registers.overlap(a, b) for a in listed for b in taken):
                taken += listed
                yield self._role(word, holder, listed)
            elif not any(self._registers.overlap(listed[0], each) for each in taken[:1]):
                self._context.header.omit(record, "lists of registers that overlap an earlier one")
        if word == "arguments_in" and any(sizes):
            yield term("stack_word", min(filter(None, sizes)))

    def _width(self, register_class: Record) -> int:
        return max(each.number("Size") for each in self._registers.types_of(register_class))

    def _saved(self, record: Record) -> Iterator[Term]:
        by_class: dict[Record, list[Register]] = {}
        for each in self._registers.sets.evaluate(record.get("SaveList")):
            if holder := self._registers.class_with(each):
                by_class.setdefault(holder, []).append(each)
            else:
                self._context.header.omit(record, "lists of registers that no class has")
        if record.get("OtherPreserved"):
            self._context.header.omit(record, "the field OtherPreserved")
        return (self._role("callee_saved", *each) for each in by_class.items())

    def _role(self, word: str, holder: Record, listed: list[Register]) -> Term:
        return term(word, self._registers.spell(holder), *map(self._registers.name_of, listed))

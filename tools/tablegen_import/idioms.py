"""Rewrites a source so that the part of it which needs no C++ matches without a hook."""

import re
from dataclasses import replace

from . import trees
from .c_reader import holds_for_plain_access
from .context import Context
from .guards import read_guards
from .records import Record
from .trees import Tree

PLAIN_ACCESSES = {"unindexedload": "load", "load": "load", "unindexedstore": "store",
                  "store": "store"}
BASE_WITH_OFFSET = re.compile(r"return CurDAG->isBaseWithConstantOffset\(SDValue\(N, ?0\)\);")


def simplified(tree: Tree, context: Context) -> Tree:
    tree = replace(tree, children=[simplified(child, context) for child in tree.children])
    if not tree.tests or any(map(trees.built_in_tests, tree.tests)):
        return tree
    codes = [*map(trees.code_of, tree.tests)]
    if tree.operator in PLAIN_ACCESSES and all(map(holds_for_plain_access, codes)):
        for each in tree.tests:
            context.header.omit(each, "what predicates accept besides a plain load or store")
        return replace(tree, head=context.records.by_name[PLAIN_ACCESSES[tree.operator]], tests=[])
    if tree.is_choice and all(map(BASE_WITH_OFFSET.fullmatch, codes)):
        return replace(tree, tests=[], children=[
            each if each.operator == "add" and each.children[-1].operator == "imm" else
            replace(each, tests=each.tests + tree.tests) for each in tree.children])
    return tree


def hooks_in(tree: Tree, context: Context) -> set[Record]:
    return {test for each in tree.walk() for test in each.tests
            if read_guards(test, not each.children, 64, context.subtarget) is None}


def apart(source: Tree, context: Context) -> list[Tree]:
    """A hook is for a whole rule, so an alternative with a hook of its own gets its own rule."""
    for choice in filter(lambda each: each.is_choice, source.walk()):
        alternatives = [each for each in choice.children if not trees.is_disabled(each)]
        hooks = [hooks_in(each, context) for each in alternatives]
        plain = [each for each, own in zip(alternatives, hooks) if all(map(own.issubset, hooks))]
        if len(plain) == len(alternatives):
            continue
        groups = [plain] * bool(plain) + [[each] for each in alternatives if each not in plain]
        chosen = [Tree(None, children=group) if len(group) > 1 else group[0] for group in groups]
        sources = [trees.rewritten(source, choice, replace(each, name=choice.name or each.name,
                                                           tests=each.tests + choice.tests))
                   for each in chosen]
        return [variant for each in sources for variant in apart(each, context)]
    return [source]

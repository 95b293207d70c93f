"""Reads the commonest ImmLeaf predicates as data, which the library can check."""

import re

from .cpp import Term, term

NUMBER = r"(-?(?:0x[0-9a-fA-F]+|[1-9]\d*|0))"


def read_test(test: str) -> list[Term] | None:
    if found := re.fullmatch(r"is(U?)Int<(\d+)>\(Imm\)", test):
        bits = int(found[2])
        if 0 < bits < 64:
            return [term("unsigned_bits" if found[1] else "signed_bits", bits)]
    if found := re.fullmatch(r"isShifted(U?)Int<(\d+),(\d+)>\(Imm\)", test):
        bits, shift = int(found[2]), int(found[3])
        if 0 < bits + shift < 64 and shift < 12:
            return [term("unsigned_bits" if found[1] else "signed_bits", bits + shift),
                    term("multiple_of", 1 << shift)]
    if found := re.fullmatch(rf"Imm(<=|>=|==|<|>){NUMBER}", test):
        limit = int(found[2], 0)
        # C++ gives a larger hexadecimal number an unsigned type, and compares accordingly.
        if abs(limit) < 1 << 31:
            lowest = {">": limit + 1, ">=": limit, "==": limit}.get(found[1], "INT64_MIN")
            highest = {"<": limit - 1, "<=": limit, "==": limit}.get(found[1], "INT64_MAX")
            return [term("range", str(lowest), str(highest))]
    return None


def read_guards(code: str) -> list[Term] | None:
    """None unless the code is `return` and a conjunction of tests that are all understood."""
    returned = re.fullmatch(r"return(.*);", re.sub(r"\s", "", code))
    if not returned:
        return None
    tests = [read_test(test) for test in returned[1].split("&&")]
    return None if None in tests else [guard for test in tests for guard in test or []]

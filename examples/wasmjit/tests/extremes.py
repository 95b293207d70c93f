"""Modules at the stated limits run; those beyond them are refused."""

import unittest

from harness import Case, assemble, wasmjit

I32, EMPTY = b"\x7f", b"\x40"
BLOCK, LOOP, IF, END, BR_IF, CALL = b"\x02", b"\x03", b"\x04", b"\x0b", b"\x0d", b"\x10"
UNREACHABLE, NOP, GET, SET, CONST, ADD = b"\x00", b"\x01", b"\x20", b"\x21", b"\x41", b"\x6a"


def leb(number: int) -> bytes:
    """Reads the same whether it is taken as signed or not."""
    return bytes([number]) if number < 64 else bytes([number & 127 | 128]) + leb(number >> 7)


def sized(contents: bytes) -> bytes:
    return leb(len(contents)) + contents


def module(code: bytes, locals_count: int = 0, results: int = 1, functions: int = 1) -> bytes:
    """Exports `f(i32)`. Written as bytes, since wabt recurses on nesting."""
    body = sized(b"\x01" + leb(locals_count) + I32 + code + END)
    sections = {1: b"\x01\x60" + sized(I32) + sized(I32 * results), 3: sized(b"\0" * functions),
                7: b"\x01\x01f\0\0", 10: leb(functions) + body * functions}
    return b"\0asm\1\0\0\0" + b"".join(bytes([key]) + sized(each) for key, each in sections.items())


def sum_of_locals(count: int) -> bytes:
    return CONST + leb(0) + b"".join(GET + leb(i + 1) + ADD for i in range(count))


def increment(local: int) -> bytes:
    return GET + leb(local) + CONST + leb(1) + ADD + SET + leb(local)


class Within(Case):
    def assert_gives(self, contents: bytes, argument: int, result: int) -> None:
        self.assert_prints(wasmjit("run", self.file(contents), "f", str(argument)), f"{result}\n")

    def test_deepest_nesting(self) -> None:
        for opener in (BLOCK + EMPTY, LOOP + EMPTY, GET + leb(0) + IF + EMPTY):
            code = opener * 100_000 + increment(0) + END * 100_000 + GET + leb(0)
            self.assert_gives(module(code), 5, 6)

    def test_most_locals(self) -> None:
        code = b"".join(GET + leb(i) + CONST + leb(1) + ADD + SET + leb(i + 1)
                        for i in range(49_999))
        self.assert_gives(module(code + sum_of_locals(49_999), 49_999), 0, sum(range(50_000)))

    def test_thousands_of_locals_in_as_many_blocks(self) -> None:
        code = b"".join(GET + leb(0) + IF + EMPTY + increment(i + 1) + END for i in range(5_000))
        self.assert_gives(module(code + sum_of_locals(5_000), 5_000), 1, 5_000)

    def test_thousands_of_locals_differ_along_as_many_branches(self) -> None:
        equal = b"\x46"
        code = b"".join(increment(i) + GET + leb(0) + CONST + leb(i) + equal + BR_IF + leb(0)
                        for i in range(1, 5_001))
        code = BLOCK + EMPTY + code + END + sum_of_locals(5_000)
        self.assert_gives(module(code, 5_000), 777, 777)

    def test_widest_signature(self) -> None:
        types = " ".join(["i32", "f64", "i64", "f32"] * 250)
        gets = " ".join(f"local.get {i}" for i in range(1000))
        text = f"""(func $same (param {types}) (result {types}) {gets})
                   (func (export "f") (param {types}) (result {types}) {gets} call $same)"""
        numbers = [str(i) for i in range(1000)]
        self.assert_prints(wasmjit("run", self.file(assemble(text)), "f", *numbers),
                           "\n".join(numbers) + "\n")

    def test_huge_frames_exhaust_the_stack_safely(self) -> None:
        live = b"".join(GET + leb(0) + CONST + leb(i) + ADD for i in range(40_000))
        contents = module(live + GET + leb(0) + CALL + leb(0) + ADD * 40_000)
        self.assert_complains(wasmjit("run", self.file(contents), "f", "1"), "stack exhausted")


class Beyond(Case):
    def assert_refused(self, contents: bytes, what: str) -> None:
        self.assert_complains(wasmjit("compile", self.file(contents)),
                              rf"too many {what} \(the limit is \d+\) at offset \d+")

    def test_nesting(self) -> None:
        self.assert_refused(module((BLOCK + EMPTY) * 100_001), "levels of nesting")

    def test_locals(self) -> None:
        self.assert_refused(module(UNREACHABLE, 50_000), "locals")
        self.assert_refused(module(UNREACHABLE, 2**32 - 1), "locals")
        self.assert_refused(module(UNREACHABLE, 49_999, functions=401), "locals in a module")

    def test_arity(self) -> None:
        self.assert_refused(module(UNREACHABLE, results=1001), "results")

    def test_values(self) -> None:
        call = CALL + leb(0)
        self.assert_refused(module(UNREACHABLE + call * 1002, results=1000),
                            "operands on the stack")
        self.assert_refused(module((UNREACHABLE + call) * 20_000, results=1000),
                            "values passed by calls and branches")

    def test_table(self) -> None:
        self.assert_refused(assemble("(table 10000001 funcref)"), "table elements")

    def test_sizes(self) -> None:
        self.assert_refused(module(NOP * (8 << 20)), "bytes in a function")
        self.assert_refused(b"\0asm\1\0\0\0\1" + sized(leb(2**32 - 1)), "types")
        with self.file(b"").open("wb") as sparse:
            sparse.truncate((256 << 20) + 1)
        self.assert_complains(wasmjit("compile", sparse.name), "too many bytes in a file")


if __name__ == "__main__":
    unittest.main()

"""What Clang emits by default runs, and a valid feature that wasmjit lacks is refused by name."""

import shutil
import subprocess
import unittest
from pathlib import Path

from harness import Case, assemble, wasmjit

HEADER = b"\0asm\1\0\0\0"
# It has an indirect call, data, a conversion, a sign extension and a copy of memory.
PROGRAM = """
    static int next(int x) { return x + 1; }
    static int twice(int x) { return x * 2; }
    int (*volatile table[2])(int) = {next, twice};
    struct block { signed char bytes[200]; } first = {{1, -2, 3}}, second;

    __attribute__((no_builtin)) void* memcpy(void* to, const void* from, unsigned long size) {
        for (unsigned long i = 0; i < size; ++i) ((char*)to)[i] = ((const char*)from)[i];
        return to;
    }
    __attribute__((export_name("f"))) int f(int i) {
        second = first;
        return table[i & 1](i) + (int)(i * 1.5f) + (signed char)(i * 100) + second.bytes[i];
    }"""

LATER_FEATURES = {
    "SIMD": ["(func (param v128))", "(func (drop (v128.const i32x4 0 0 0 0)))",
             "(func (block (result v128) unreachable) drop)"],
    "reference types": ["(func (local externref))", "(func (drop (ref.null func)))",
                        "(table 1 externref)", "(table 1 funcref) (func (drop (table.size 0)))",
                        "(func (result i32) (select (result i32) (unreachable)))",
                        "(func $f) (elem declare func $f)",
                        "(table 1 funcref) (elem (i32.const 0) funcref (ref.null func))"],
    "multiple tables": ["(table 1 funcref) (table 1 funcref)"],
    "bulk table operations": ["(table 1 funcref) (func (table.copy (unreachable)))"],
    "passive segments": ['(memory 1) (data "x")', "(func $f) (elem func $f)",
                         '(memory 1) (data (i32.const 0) "x") (func (data.drop 0))'],
    "tail calls": ["(func $f (return_call $f))"],
    "exception handling": ["(tag)", '(import "env" "e" (tag))', "(func (try (do) (catch_all)))"],
    "threads": ["(memory 1 1 shared)", "(func (atomic.fence))"],
    "64-bit addresses": ["(memory i64 1)"],
    "multiple memories": ["(memory 1) (memory 1)"],
    "extended constant expressions": ["(global i32 (i32.add (i32.const 1) (i32.const 2)))"],
    "garbage collection": ["(type (struct (field i32)))"],
}
LATER_OPTIONS = [f"--enable-{each}" for each in (
    "tail-call", "exceptions", "threads", "memory64", "multi-memory", "extended-const", "gc")]


def section(number: int, *contents: int) -> bytes:
    return bytes([number, len(contents), *contents])


class Features(Case):
    def compile_c(self, compiler: str, level: str) -> Path:
        """Returns the linked module, and leaves the object file beside it."""
        source = self.file(PROGRAM.encode(), "program.c")
        unlinked, module = source.with_suffix(".o"), source.with_suffix(".wasm")
        subprocess.run([compiler, "--target=wasm32", level, "-c", source, "-o", unlinked],
                       check=True)
        subprocess.run(["wasm-ld-19", "--no-entry", unlinked, "-o", module], check=True)
        return module

    def check_compiler(self, compiler: str) -> None:
        for level in ("-O0", "-O2"):
            with self.subTest(level):
                module = self.compile_c(compiler, level)
                self.assert_prints(wasmjit("run", module, "f", "1"), "101\n")
                self.assert_prints(wasmjit("run", module, "f", "2"), "-47\n")
                # An object file has a data count, and pads every index.
                self.assert_prints(wasmjit("compile", module.with_suffix(".o"), "-o",
                                           self.folder / "out"), "")

    def test_clang_19(self) -> None:
        self.check_compiler("clang-19")

    @unittest.skipUnless(shutil.which("clang-22"), "needs clang-22")
    def test_clang_22(self) -> None:
        self.check_compiler("clang-22")

    def test_later_features_are_named(self) -> None:
        for feature, modules in LATER_FEATURES.items():
            for text in modules:
                with self.subTest(text):
                    self.assert_complains(
                        wasmjit("compile", self.file(assemble(text, *LATER_OPTIONS))),
                        rf"unsupported feature: {feature} at offset \d+")
        self.assert_complains(wasmjit("compile", self.file(b"\0asm\x0d\0\1\0")),
                              "unsupported feature: components")

    def test_the_data_count_is_checked(self) -> None:
        memory, data = section(5, 1, 0, 1), section(11, 1, 0, 0x41, 0, 0x0b, 0)
        for sections, complaint in (
                (memory + section(12, 1) + data, None),
                (section(12, 0), None),
                (memory + section(12, 2) + data, "inconsistent lengths"),
                (memory + section(12, 1), "inconsistent lengths"),
                (memory + data + section(12, 1), "out of order"),
                (section(14), "malformed section id 14")):
            outcome = wasmjit("compile", self.file(HEADER + sections), "-o", self.folder / "out")
            if complaint:
                self.assert_complains(outcome, complaint)
            else:
                self.assert_prints(outcome, "")

    def test_segments_may_name_their_table_and_memory(self) -> None:
        def module(table: int = 0, memory: int = 0, called: int = 0) -> Path:
            """f calls the table's first function, which loads the first byte of memory."""
            start = (0x41, 0, 0x0b)
            return self.file(
                HEADER + section(1, 1, 0x60, 0, 1, 0x7f) + section(3, 2, 0, 0)
                + section(4, 1, 0x70, 0, 1) + section(5, 1, 0, 1) + section(7, 1, 1, ord("f"), 0, 1)
                + section(9, 1, 2, table, *start, 0, 1, 0)
                + section(10, 2, 7, 0, 0x41, 0, 0x2d, 0, 0, 0x0b,
                          8, 0, 0x41, 0, 0x11, 0, 0x80 | called, 0, 0x0b)
                + section(11, 1, 2, memory, *start, 1, 42))

        self.assert_prints(wasmjit("run", module(), "f"), "42\n")
        self.assert_complains(wasmjit("run", module(table=1), "f"), "unknown table 1")
        self.assert_complains(wasmjit("run", module(called=1), "f"), "unknown table 1")
        self.assert_complains(wasmjit("run", module(memory=1), "f"), "unknown memory 1")

    def test_a_constant_may_read_an_earlier_global(self) -> None:
        text = """(global i32 (i32.const 7)) (global i32 (global.get {}))
                  (func (export "f") (result i32) (global.get 1))"""
        earlier, itself = (assemble(text.format(index), "--no-check") for index in (0, 1))
        self.assert_prints(wasmjit("run", self.file(earlier), "f"), "7\n")
        self.assert_complains(wasmjit("run", self.file(itself), "f"), "unknown global 1")


if __name__ == "__main__":
    unittest.main()

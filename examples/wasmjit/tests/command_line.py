"""The program as its users meet it: results, statistics, and one-line complaints."""

import json
import random
import unittest
from pathlib import Path

from harness import TARGET, Case, Outcome, assemble, wasmjit

SAMPLE = assemble(Path(__file__).with_name("sample.wat").read_text())
DEMO = assemble((Path(__file__).parents[1] / "demo.wat").read_text())
COUNTS = ["operators", "nodes", "instructions", "code_bytes", "select_ns", "compile_ns"]


class Run(Case):
    def run_sample(self, *arguments: str) -> Outcome:
        return wasmjit("run", self.file(SAMPLE), *arguments)

    def test_demo(self) -> None:
        for argument, result in (("0", "0"), ("1", "1"), ("50", "12586269025")):
            outcome = wasmjit("run", self.file(DEMO), "fibonacci", argument)
            self.assert_prints(outcome, result + "\n")

    def test_each_type_goes_in_and_out(self) -> None:
        self.assert_prints(self.run_sample("reverse", "-7", "0xffffffffffffffff", "0.1", "-inf"),
                           "-inf\n0.1\n-1\n-7\n")

    def test_host_function(self) -> None:
        self.assert_prints(self.run_sample("show", "42"), "42 : i32\n")

    def test_traps_are_messages(self) -> None:
        for arguments, message in (
                (["divide", "1", "0"], "integer divide by zero"),
                (["divide", "-2147483648", "-1"], "integer overflow"),
                (["peek", "65533"], "out of bounds memory access"),
                (["dispatch", "1"], "uninitialized element"),
                (["dispatch", "2"], "undefined element"),
                (["recurse"], "call stack exhausted")):
            self.assert_complains(self.run_sample(*arguments), f"trap: {message}")

    def test_wrong_calls(self) -> None:
        self.assert_complains(self.run_sample("ab\nsent"), "no exported function", status=2)
        self.assert_complains(self.run_sample("memory"), "no exported function", status=2)
        self.assert_complains(self.run_sample("divide", "1"), "takes 2 arguments, not 1", status=2)
        self.assert_complains(self.run_sample("peek", "4294967296"), "is not an i32", status=2)

    def test_wrong_arguments_run_no_start_function(self) -> None:
        module = assemble('(func $s unreachable) (start $s) (func (export "f") (param i32))')
        self.assert_complains(wasmjit("run", self.file(module), "f", "x"), "not an i32", status=2)

    def test_options_stand_anywhere_among_negative_numbers(self) -> None:
        for words in ("divide -12 --objective=size -3 --repeat 2", "--repeat=2 divide -12 -3",
                      "divide -12 -- -3", "-- divide -12 -3", "divide -12 -3 --"):
            self.assert_prints(self.run_sample(*words.split()), "4\n")

    def test_unknown_import(self) -> None:
        for kind in ("func", "memory 1", "global i32"):
            module = self.file(assemble(f'(import "env" "x" ({kind})) (func (export "f"))'))
            self.assert_complains(wasmjit("run", module, "f"), r"import env\.x.* at offset \d+")

    def test_repeats_start_afresh(self) -> None:
        outcome = self.run_sample("count", "--repeat", "3", "--stats")
        self.assertEqual(outcome.stdout, "1\n")
        self.assertEqual(outcome.stderr.count("\n"), 1)
        statistics = json.loads(outcome.stderr)
        self.assertEqual(list(statistics), COUNTS + ["run_ns"])
        self.assertGreater(min(statistics.values()), 0)
        self.assertLess(statistics["select_ns"], statistics["compile_ns"])


class Compile(Case):
    def test_code(self) -> None:
        output = self.folder / "code"
        outcome = wasmjit("compile", self.file(DEMO), "--emit", "code", "-o", output, "--stats")
        statistics = json.loads(outcome.stderr)
        self.assertEqual(list(statistics), COUNTS)
        self.assertEqual(statistics["operators"], 20)
        self.assertEqual(statistics["code_bytes"], output.stat().st_size)

    def test_bounds_checks_can_be_left_out(self) -> None:
        checked = wasmjit("compile", self.file(SAMPLE), "--explicit-bounds-checks")
        bare = wasmjit("compile", self.file(SAMPLE), "--explicit-bounds-checks",
                       "--no-bounds-checks")
        self.assertTrue(0 < len(bare.stdout) < len(checked.stdout))

    @unittest.skipUnless(TARGET == "x86-64", "the others have no such instruction")
    def test_assembly_shows_a_folded_read_modify_write(self) -> None:
        listing = wasmjit("compile", self.file(SAMPLE)).stdout
        self.assertRegex(listing, r"xor dword ptr \[r15.*\], 77")

    def test_unusable_files(self) -> None:
        self.assert_complains(wasmjit("compile", self.folder / "absent"), "absent: No such file")
        self.assert_complains(wasmjit("compile", self.folder), "Is a directory")
        self.assert_complains(wasmjit("compile", self.file(DEMO), "-o", self.folder), "create")
        self.assert_complains(wasmjit("compile", self.file(b"\x7fELF")), "magic.* at offset 0")

    def test_the_text_format_gets_a_hint(self) -> None:
        for text in ("(module)", ";; A comment.\r\n(module)", "\n  (func)"):
            for encoding in ("utf-8", "utf-8-sig", "utf-16"):
                source = self.file(text.encode(encoding), "module.wat")
                self.assert_complains(wasmjit("compile", source), "wat2wasm")
        self.assert_complains(wasmjit("run", source, "f"), "wat2wasm")
        self.assert_complains(wasmjit("script", source), "wast2json")

    def test_the_input_is_never_overwritten(self) -> None:
        module = self.file(DEMO)
        (self.folder / "symbolic").symlink_to(module)
        (self.folder / "hard").hardlink_to(module)
        (self.folder / "here").symlink_to(self.folder)
        for name in ("module.wasm", "symbolic", "hard", "here/module.wasm"):
            for source, output in ((module, self.folder / name), (self.folder / name, module)):
                self.assert_complains(wasmjit("compile", source, "-o", output),
                                      "would overwrite the input", status=2)
        self.assertEqual(module.read_bytes(), DEMO)
        other = self.file(DEMO, "copy.wasm")
        self.assert_prints(wasmjit("compile", module, f"--output={other}"), "")
        self.assertEqual(other.read_text(), wasmjit("compile", module).stdout)

    def test_invalid_function_is_located(self) -> None:
        module = assemble("(func (result i32) i32.const 1 i64.const 2 i32.add)", "--no-check")
        self.assert_complains(wasmjit("compile", self.file(module)),
                              f"expected i32, found i64 at offset {len(module) - 2}")

    def compile_damaged(self, module: bytes) -> bool:
        outcome = wasmjit("compile", self.file(module), "--emit", "code", "-o", self.folder / "out")
        if outcome.returncode != 0:
            self.assert_complains(outcome, r" at offset \d+")
            self.assertNotIn("internal", outcome.stderr)
        return outcome.returncode == 0

    def test_every_truncation(self) -> None:
        accepted = [size for size in range(len(SAMPLE)) if self.compile_damaged(SAMPLE[:size])]
        self.assertEqual(len(accepted), 4)  # After the header, the types, the imports, the code.

    def test_seeded_corruption(self) -> None:
        generator = random.Random(1)
        accepted = 0
        for _ in range(600):
            module = bytearray(SAMPLE)
            for _ in range(generator.randint(1, 2)):
                module[generator.randrange(8, len(module))] = generator.randrange(256)
            accepted += self.compile_damaged(module)
        self.assertTrue(0 < accepted < 300)

    def test_misuse(self) -> None:
        for words in ("", "jump x", "run x", "compile", "compile x y", "compile x --emit elf",
                      "compile x --objective", "compile x --cpu z80",
                      "compile x --features wings", "run x f --no-bounds-checks",
                      "compile x --allocator idle",
                      "compile x --repeat 0", "compile x --repeat -1",
                      "compile x --target vax", "compile x --quick", "script x -o y",
                      "compile x -o", "compile x -q", "compile x --stats=1", "compile x --emit="):
            self.assert_complains(wasmjit(*words.split()), "--help", status=2)

    def test_help_and_version(self) -> None:
        for word in ("--help", "-h"):
            self.assertIn("wasmjit script S.json", wasmjit(word).stdout)
        self.assertRegex(wasmjit("--version").stdout, r"\Awasmjit \d+\.\d+\.\d+\n\Z")


def call(kind: str, field: str, *arguments: int, **rest: object) -> dict[str, object]:
    values = [{"type": "i32", "value": str(each)} for each in arguments]
    return {"type": kind, "action": {"type": "invoke", "field": field, "args": values}, **rest}


class Script(Case):
    def assert_counts(self, commands: list[object], passed: int, failed: int, skipped: int) -> None:
        """The script first loads the sample, which counts as one more that passed."""
        first = {"type": "module", "filename": self.file(SAMPLE).name}
        script = self.file(json.dumps({"commands": [first, *commands]}).encode(), "script.json")
        outcome = wasmjit("script", script)
        self.assertEqual(outcome.stdout.splitlines()[failed:],
                         [f"{passed + 1} passed, {failed} failed, {skipped} skipped"])
        self.assertEqual(outcome.returncode, 1 if failed else 0)

    def test_only_text_is_skipped(self) -> None:
        self.assert_counts([
            call("assert_return", "divide", 6, 3, expected=[{"type": "i32", "value": "2"}]),
            call("assert_trap", "divide", 6, 0, text="integer divide by zero"),
            {"type": "assert_malformed", "filename": "x.wat", "module_type": "text"}], 2, 0, 1)

    def test_each_wrong_claim_fails(self) -> None:
        wrong: list[object] = [
            call("assert_return", "divide", 6, 3, expected=[{"type": "i32", "value": "3"}]),
            call("assert_return", "divide", 6, 3, expected=[{"type": "i64", "value": "2"}]),
            call("assert_return", "divide", 6, 3, expected=[]),
            call("assert_return", "divide", 6, 0, expected=[]),
            call("assert_return", "float", 0x7fc00001,
                 expected=[{"type": "f32", "value": "nan:canonical"}]),
            call("assert_return", "float", 0x7f800001,
                 expected=[{"type": "f32", "value": "nan:arithmetic"}]),
            call("assert_trap", "divide", 6, 3, text="integer divide by zero"),
            call("assert_trap", "divide", 6, 0, text="integer overflow"),
            call("action", "divide", 6),
            {"type": "assert_invalid", "filename": "module.wasm", "text": "type mismatch"},
            {"type": "assert_invalid", "filename": "absent.wasm", "text": "type mismatch"},
            {"type": "assert_unlinkable", "filename": "module.wasm", "text": "unknown import"},
            {"type": "register"}, {"type": []}, {}, 5]
        self.assert_counts(wrong, 0, len(wrong), 0)

    def test_a_missing_module_leaves_nothing_to_act_on(self) -> None:
        self.assert_counts([{"type": "module", "filename": "absent.wasm"},
                            call("action", "count")], 0, 2, 0)

    def test_unreadable_scripts(self) -> None:
        self.assert_complains(wasmjit("script", self.folder / "absent.json"), "No such file")
        for text in (b"", b'{"commands": [', b"[" * 100_000, b"{} x", SAMPLE):
            self.assert_complains(wasmjit("script", self.file(text)), r"JSON.* at line \d+")
        for text in (b"{}", b"[]", b'{"commands": 1}'):
            self.assert_complains(wasmjit("script", self.file(text)), '"commands"')


if __name__ == "__main__":
    unittest.main()

#!/usr/bin/env python3
"""td2ctisel and `verdict` as their users run them."""

import json
import sys
import unittest
from pathlib import Path
from subprocess import CompletedProcess, run

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parent.parent / "project"))

from judge import CORPUS, HERE, differences  # noqa: E402
from project import INCLUDE, ROOT, ProjectTest  # noqa: E402

KITE = HERE / "real_shaped.td"


class Td2ctisel(ProjectTest):
    def td2ctisel(self, *arguments: str | Path) -> CompletedProcess[str]:
        return run([sys.executable, ROOT / "tools/td2ctisel", "-I", CORPUS, *arguments],
                   cwd=self.folder, capture_output=True, text=True)

    def file(self, contents: str | bytes, name: str = "case.td") -> str:
        (self.folder / name).write_bytes(
            contents.encode() if isinstance(contents, str) else contents)
        return name

    def assert_refused(self, message: str, *arguments: str | Path) -> None:
        done = self.td2ctisel(*arguments)
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        [line] = done.stderr.splitlines()
        self.assertIn(message, line)

    def test_bad_input_gets_one_line(self) -> None:
        self.assert_refused("absent.td: No such file", "absent.td")
        self.assert_refused("cannot find no-tblgen", KITE, "--tblgen", "no-tblgen")
        self.assert_refused("did not print the records", KITE, "--tblgen", "true")
        self.assert_refused("case.td:1:7: ", self.file("def A B;"))
        self.assert_refused("must define one Target", self.file(""))
        self.assert_refused("byte order mark", self.file(b"\xef\xbb\xbfdef A;"))
        self.assert_refused("would overwrite", "case.td", "-o", "case.td")
        self.assert_refused("nowhere/out.hpp: No such file", KITE, "-o", "nowhere/out.hpp")
        self.assert_refused("not an integer type", KITE, "--pointer", "f32")

    def test_what_is_not_carried_is_listed(self) -> None:
        done = self.td2ctisel(KITE)
        preamble = " ".join(done.stdout.partition("#ifndef")[0].replace("//", "").split())
        for listed in ("hasDelaySlot: RET", "class InstAlias", "PrintMethod of operands: memri",
                       "addr, mul_once, negate, mask", "LoadLatency: KiteModel"):
            self.assertIn(listed, preamble)
            self.assertIn(listed, done.stderr)

    def test_strict_keeps_the_checks_that_tablegen_lacks(self) -> None:
        twins = self.file("""include "common.td"
            def POP1 : Unary<[(set GPR:$d, (ctpop GPR:$a))]>;
            def POP2 : Unary<[(set GPR:$d, (ctpop GPR:$a))]>;""")
        self.td2ctisel(twins, "-o", "lenient.hpp")
        self.td2ctisel(twins, "-o", "strict.hpp", "--strict", "--namespace", "strict")
        with self.assertRaises(AssertionError) as failure:
            self.compile("-I", INCLUDE, "-fsyntax-only", "-include", "lenient.hpp",
                         "-xc++", "strict.hpp")
        self.assertEqual(str(failure.exception).count("error: "), 1)
        self.assertRegex(str(failure.exception), r"ctisel\[(ambiguous-rules|shadowed-rule)\]")
        self.assertRegex(str(failure.exception), r"POP\d \(strict\.hpp")

    def test_an_imported_target_selects(self) -> None:
        header = self.td2ctisel(KITE).stdout
        header = header.replace("is_written = false", "is_written = true")
        self.file(header.replace("return captures[", "return -captures["), "kite.hpp")
        self.file((HERE / "use_kite.cpp.in").read_text(), "use_kite.cpp")
        self.compile("-I", INCLUDE, "use_kite.cpp", "-o", "use_kite")
        self.execute("./use_kite")

    def test_verdict(self) -> None:
        for case in (KITE, CORPUS / "flags/verify_load_missing.td"):
            found = json.loads(self.execute(sys.executable, HERE / "verdict", case))
            recorded = json.loads(case.with_suffix(".json").read_text())
            self.assertEqual(list(differences(recorded, found)), [])

    def test_a_difference_is_noticed(self) -> None:
        recorded = KITE.with_suffix(".json").read_text()
        for old, new in (('"mayLoad": true', '"mayLoad": false'), ('"KiteMem": 1', '"KiteAlu": 1'),
                         ('["WriteLoad"]', "[null]"), ('"order"', '"error": "x", "order"')):
            changed = json.loads(recorded.replace(old, new, 1))
            self.assertEqual(len(list(differences(json.loads(recorded), changed))), 1)


if __name__ == "__main__":
    unittest.main()

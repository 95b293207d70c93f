#!/usr/bin/env python3
"""td2ctisel and `verdict` as their users run them."""

import json
import os
import re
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

    def assert_refused(self, message: str, *arguments: str | Path, status: int = 1) -> None:
        done = self.td2ctisel(*arguments)
        self.assertEqual((done.returncode, done.stdout), (status, ""))
        [line] = done.stderr.splitlines()
        self.assertIn(message, line)

    def test_bad_input_gets_one_line(self) -> None:
        self.assert_refused("absent.td: No such file", "absent.td")
        self.assert_refused("cannot find no-tblgen", KITE, "--tblgen", "no-tblgen")
        self.assert_refused("did not print the records", KITE, "--tblgen", "true")
        self.assert_refused("case.td:1:7: ", self.file("def A B;"))
        self.assert_refused("must define one Target", self.file(""))
        self.assert_refused("byte order mark", self.file(b"\xef\xbb\xbfdef A;"))
        self.assert_refused("byte order mark", self.file('include "case.td"', "top.td"))
        self.assert_refused("nowhere/out.hpp: No such file", KITE, "-o", "nowhere/out.hpp")
        self.assert_refused("new\\nline.td: No such file", "new\nline.td")

    def test_options(self) -> None:
        header = (ROOT / "include/ctisel/support/version.hpp").read_text()
        [version] = re.findall(r'release_version = "(.*)"', header)
        self.assertEqual(self.td2ctisel("--version").stdout, f"td2ctisel {version}\n")
        self.assertIn("--namespace NAME", self.td2ctisel("--help").stdout)
        self.assertEqual(self.td2ctisel(KITE, "--namespace=a::b", "--output=out").returncode, 0)
        self.assertIn("namespace a::b {", (self.folder / "out").read_text())
        self.assertEqual(self.td2ctisel(KITE, "--wings").returncode, 2)
        self.assert_refused("not an integer type", KITE, "--pointer", "f32", status=2)

    def test_a_namespace_that_cannot_compile_is_refused(self) -> None:
        for name, message in (("class", "reserves class"), ("a::new", "reserves new"),
                              ("linux", "reserves linux"), ("__LINE__", "reserves __LINE__"),
                              ("1st", "not a C++ name"), ("a::", "not a C++ name"),
                              ("target", "needs the word target"), ("a::ctisel", "needs the word")):
            self.assert_refused(message, KITE, "--namespace", name, status=2)
        # These are words too, but they hide nothing that the header needs.
        names = ("hooks", "description", "flag", "ctisel::kite")
        for number, name in enumerate(names):
            done = self.td2ctisel(self.file('include "common.td"'), "--namespace", name)
            self.assertEqual(done.returncode, 0, done.stderr)
            self.file(done.stdout, f"{number}.hpp")
        self.compile("-I.", "-I", INCLUDE, "-fsyntax-only",
                     self.unit_including(f"{number}.hpp" for number in range(len(names))))

    def test_no_source_is_overwritten(self) -> None:
        (self.folder / "a folder").mkdir()
        sources = {"top.inc": 'include "base.td"\n#ifdef MORE\ninclude "more.td"\n#endif\n',
                   "base.td": 'include "deep file.inc"\n', "more.td": "",
                   "a folder/deep file.inc": 'include "common.td"\n'}
        for name, text in sources.items():
            self.file(text, name)
        (self.folder / "symbolic").symlink_to("a folder/deep file.inc")
        (self.folder / "hard").hardlink_to(self.folder / "base.td")
        for output in (*sources, "symbolic", "hard", "a folder/../top.inc"):
            self.assert_refused("would overwrite", "top.inc", "-I", "a folder", "-o", output,
                                status=2)
        self.assertEqual({name: (self.folder / name).read_text() for name in sources}, sources)
        done = self.td2ctisel("top.inc", "-I", "a folder", "-o", self.file("old", "old.hpp"))
        self.assertEqual(done.returncode, 0)

    def test_users_text_never_becomes_code(self) -> None:
        contents = r"""include "common.td"
            def : ProcessorModel<"cpu\\", NoSchedModel, []>;
            def : ProcessorModel<"a\n#error name\n??/", Model<>, []>;
            def Odd : Predicate<"first \\ \n#error condition ???/">;
            def odd : PatLeaf<(imm), [{ return CONTROL#error code; }]>;
            def POP : Unary<[(set GPR:$d, (ctpop GPR:$a))]> {
              let AsmString = "pop ???/ \" CONTROL";
              let Predicates = [Odd];
            }
            def : Pat<(add GPR:$a, odd), (POP GPR:$a)>;
            """.replace("CONTROL", "\f\x1a\u2028\u202e")
        names = ["new\n#error file\n.td", "ends\\", os.fsdecode(b"caf\xe9.td")]
        for number, name in enumerate(names):
            done = self.td2ctisel(self.file(contents, name), "--namespace", f"case{number}")
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertNotRegex(done.stderr, r"(?m)^(?!td2ctisel: note: ).")
            self.assertIn("cpu\\", done.stdout)
            self.assertTrue(all(line.isprintable() for line in done.stdout.split("\n")))
            self.file(done.stdout, f"{number}.hpp")
        self.assertIn("caf\\xe9.td", done.stdout)
        self.compile("-I.", "-I", INCLUDE, "-fsyntax-only", "-trigraphs",
                     self.unit_including(f"{number}.hpp" for number in range(len(names))))

    def test_a_string_in_latin_1_is_reported(self) -> None:
        case = b'include "common.td" def POP : BareOp { let AsmString = "pop # \xe9"; }'
        self.assertIn("not saved as UTF-8: POP", self.td2ctisel(self.file(case)).stderr)

    def test_what_is_not_carried_is_listed(self) -> None:
        done = self.td2ctisel(KITE)
        preamble = " ".join(done.stdout.partition("#ifndef")[0].replace("//", "").split())
        for listed in ("hasDelaySlot: RET", "class InstAlias", "PrintMethod of operands: memri",
                       "same name: addr", "decides what to fold: mul_once",
                       "LoadLatency: KiteModel"):
            self.assertIn(listed, preamble)
            self.assertIn(listed, done.stderr)

    def test_strict_keeps_the_checks_that_tablegen_lacks(self) -> None:
        twins = self.file("""include "common.td"
            def POP1 : Unary<[(set GPR:$d, (ctpop GPR:$a))]>;
            def POP2 : Unary<[(set GPR:$d, (ctpop GPR:$a))]>;""")
        self.td2ctisel(twins, "-o", "lenient.hpp")
        self.td2ctisel(twins, "-o", "strict.hpp", "--strict", "--namespace", "strict")
        self.assertIn("edition<2>", self.td2ctisel(twins, "--strict").stdout)
        with self.assertRaises(AssertionError) as failure:
            self.compile("-I", INCLUDE, "-fsyntax-only", "-include", "lenient.hpp",
                         "-xc++", "strict.hpp")
        self.assertEqual(str(failure.exception).count("error: "), 1)
        self.assertRegex(str(failure.exception), r"ctisel\[(ambiguous-rules|shadowed-rule)\]")
        self.assertRegex(str(failure.exception), r"POP\d \(strict\.hpp")

    def test_an_imported_target_selects(self) -> None:
        # The script cannot read a call of the target's own function, so this becomes a hook.
        opaque = KITE.read_text().replace("-N->getSExtValue()", "negated(N)")
        header = self.td2ctisel(self.file(opaque)).stdout
        self.assertIn("hooks::negate<", header)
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

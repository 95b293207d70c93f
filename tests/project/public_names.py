"""Every public name is in docs/reference.md or a page it defers to, and in tests/compatibility."""

import re
import sys
import unittest
from fnmatch import fnmatch

from project import BOOST_INCLUDE_DIR, INCLUDE, ROOT, headers

sys.path.append("/usr/lib/python3/dist-packages")  # Where Debian puts libclang's bindings.
from clang.cindex import AccessSpecifier, CursorKind, Index, TranslationUnit  # noqa: E402

SCOPES = {CursorKind.STRUCT_DECL, CursorKind.CLASS_DECL, CursorKind.CLASS_TEMPLATE,
          CursorKind.ENUM_DECL}
UNNAMED = {CursorKind.CONSTRUCTOR, CursorKind.DESTRUCTOR, CursorKind.TEMPLATE_TYPE_PARAMETER,
           CursorKind.TEMPLATE_NON_TYPE_PARAMETER, CursorKind.TEMPLATE_TEMPLATE_PARAMETER}
# The host's target comes with <ctisel/jit.hpp>. A target's own page lists its stable names.
NOT_LISTED = {"detail", "shared", "bundled", "x86_64", "aarch64", "riscv", "arm"}
HIDDEN = {AccessSpecifier.PRIVATE, AccessSpecifier.PROTECTED}
REFERENCE = (ROOT / "docs/reference.md").read_text()
DEFERRED = ("tag::", "dsl::op::", "operation_id::")
UNSTABLE = re.findall(r"`([\w:*]+)`", REFERENCE.split("- These members")[1].split("##")[0])


def names_in(scope, prefix=""):
    for each in scope.get_children():
        name = each.spelling
        if (not each.kind.is_declaration() or each.kind in UNNAMED or name in NOT_LISTED
                or each.access_specifier in HIDDEN or not name.isidentifier()):
            continue
        if each.kind != CursorKind.NAMESPACE:
            yield prefix + name
        if each.kind in SCOPES or each.kind == CursorKind.NAMESPACE:
            yield from names_in(each, prefix if name in ("v1", "literals") else f"{prefix}{name}::")


def public_names():
    text = "".join(f"#include <{name}>\n" for name in headers("ctisel/*.hpp"))
    unit = Index.create().parse(
        "all.cpp", ["-std=c++20", f"-I{INCLUDE}", "-idirafter", str(BOOST_INCLUDE_DIR)],
        [("all.cpp", text)], TranslationUnit.PARSE_INCOMPLETE)
    assert not list(unit.diagnostics), list(unit.diagnostics)
    return sorted({name for top in unit.cursor.get_children()
                   if top.kind == CursorKind.NAMESPACE and top.spelling == "ctisel"
                   for name in names_in(top)
                   if not any(fnmatch(name, pattern) for pattern in UNSTABLE)})


def quoted_in(page):
    return " ".join(re.findall(r"`([^`\n]+)`", page))


class PublicNames(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.names = public_names()

    def assert_all_in(self, text, names):
        self.assertIn("select_options::goal", self.names)
        words = set(re.findall(r"\w+", text))
        self.maxDiff = None
        self.assertEqual(sorted(name for name in names if name.split("::")[-1] not in words), [])

    def test_each_is_documented(self):
        pages = ["operations", "diagnostics", "verification", "semantics", "scheduling", "backend",
                 "legalizing", "finalizing"]
        others = "".join((ROOT / f"docs/{page}.md").read_text() for page in pages)
        deferred = [name for name in self.names if name.startswith(DEFERRED)]
        self.assert_all_in(quoted_in(others).replace("-", "_") + " none unknown", deferred)
        self.assert_all_in(quoted_in(REFERENCE), set(self.names) - set(deferred))

    def test_each_is_used_by_a_compatibility_program(self):
        text = "".join(path.read_text() for path in ROOT.glob("tests/compatibility/*/*.?pp"))
        self.assert_all_in(re.sub(r'//.*|"[^"\n]*"', " ", text), self.names)


if __name__ == "__main__":
    unittest.main()

"""What the library's headers may include."""

import re
import unittest

from project import HEADERS, HOSTED, INCLUDE, PUBLIC, RELEASED, RELEASED_TARGETS, ROOT, UMBRELLAS

LAYERS = ["support", "dsl", "model", "check", "ir", "code", "semantics", "select", "legalize",
          "sched", "regalloc", "emit", "post_ra", "compile", "object", "jit", "inspect", "targets"]
HOSTED_FOLDERS = ("ctisel/inspect/", "ctisel/semantics/interpret/", "ctisel/semantics/prove/",
                  "ctisel/object/", "ctisel/jit/")
FORWARDERS = [name for name in RELEASED + RELEASED_TARGETS
              if (INCLUDE / name).read_text().startswith("// A path that release")]
FREESTANDING = {"array", "bit", "concepts", "cstddef", "cstdint", "initializer_list", "limits",
                "new", "span", "string_view", "type_traits", "utility"}
BOOST = re.compile(r"boost/(mp11|hana)[./]")


def includes_of(header: str) -> list[str]:
    text = (INCLUDE / header).read_text()
    return re.findall(r'^\s*#\s*include\s*<?("[^"]+"|[^>]+)', text, re.MULTILINE)


def own_includes_of(header: str) -> list[str]:
    return [name for name in includes_of(header) if name.startswith("ctisel/")]


def reached_from(headers: list[str]) -> list[str]:
    reached = list(headers)
    for header in reached:
        reached += [name for name in own_includes_of(header) if name not in reached]
    return reached


def layer_of(header: str) -> int:
    """A header outside the folders belongs to the last one that it includes."""
    if header.count("/") == 1 or header in FORWARDERS:
        return max(map(layer_of, own_includes_of(header)))
    folder = header.split("/")[1]
    if folder not in LAYERS:
        raise AssertionError(f"{header} is in none of the folders {LAYERS}")
    return LAYERS.index(folder)


class Layers(unittest.TestCase):
    def assert_none(self, faults: list[str]) -> None:
        self.assertTrue(HEADERS)
        if faults:
            self.fail("\n".join(["", *faults]))

    def test_folders_include_only_those_before_them(self) -> None:
        self.assert_none([f"{header} includes {name}"
                          for header in HEADERS for name in own_includes_of(header)
                          if layer_of(name) > layer_of(header) or name in FORWARDERS])

    def test_only_the_hosted_parts_include_hosted_headers(self) -> None:
        freestanding = reached_from([name for name in UMBRELLAS if name not in HOSTED])
        freestanding += [name for name in HEADERS
                         if name not in HOSTED and not name.startswith(HOSTED_FOLDERS)]
        self.assert_none([f"{header} includes {name}"
                          for header in freestanding for name in includes_of(header)
                          if not (name in HEADERS or name in FREESTANDING or BOOST.match(name))])

    def test_includes_are_spelled_from_the_top(self) -> None:
        self.assert_none([f"{header} includes {name}"
                          for header in HEADERS for name in includes_of(header)
                          if name.startswith('"')])

    def test_targets_examples_and_docs_use_the_public_interface(self) -> None:
        users = [*INCLUDE.glob("ctisel/targets/**/*.hpp"), *ROOT.glob("examples/**/*.[ch]pp"),
                 *ROOT.glob("docs/*.md"), *ROOT.glob("tools/tablegen_import/*.py")]
        self.assert_none([f"{path} includes {name}" for path in users
                          for name in re.findall(r"#include <(ctisel/.*?)>", path.read_text())
                          if name not in PUBLIC])
        self.assert_none([f"{path} uses ctisel::detail" for path in users
                          if path.suffix != ".md" and "ctisel::detail" in path.read_text()])

    def test_unit_tests_mirror_the_folders(self) -> None:
        self.assert_none([f"{path} is in none of the folders {LAYERS}"
                          for path in ROOT.glob("tests/**/*_test.cpp")
                          if path.relative_to(ROOT).parts[1] not in LAYERS])

    def test_everything_is_in_the_versioned_namespace(self) -> None:
        unversioned = re.compile(r"^namespace ctisel(?!::inline v1\b).*", re.MULTILINE)
        self.assert_none([f"{header} has {match[0]}" for header in HEADERS
                          if (match := unversioned.search((INCLUDE / header).read_text()))])

    def test_every_header_is_under_an_umbrella(self) -> None:
        reached = reached_from(UMBRELLAS) + FORWARDERS
        self.assert_none([f"no umbrella includes {header}, so single_include would lack it"
                          for header in HEADERS if header not in reached])


if __name__ == "__main__":
    unittest.main()

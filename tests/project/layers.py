"""What the library's headers may include."""

import re
import unittest

from project import HEADERS, INCLUDE, UMBRELLAS

LAYERS = ["dsl", "model", "analysis", "diagnostics", "matcher", "select", "backend", "inspect",
          "targets"]
FREESTANDING = {"array", "bit", "concepts", "cstddef", "cstdint", "initializer_list", "limits",
                "new", "span", "string_view", "type_traits", "utility"}
BOOST = re.compile(r"boost/(mp11|hana)[./]")


def includes_of(header: str) -> list[str]:
    text = (INCLUDE / header).read_text()
    return re.findall(r'^\s*#\s*include\s*<?("[^"]+"|[^>]+)', text, re.MULTILINE)


def own_includes_of(header: str) -> list[str]:
    return [name for name in includes_of(header) if name.startswith("ctisel/")]


def layer_of(header: str) -> int:
    """An umbrella that is not named after a layer belongs to the last one that it includes."""
    name = header.split("/")[1].removesuffix(".hpp")
    if header in UMBRELLAS and name not in LAYERS:
        return max(map(layer_of, own_includes_of(header)), default=0)
    if name not in LAYERS:
        raise AssertionError(f"{header} is in none of the layers {LAYERS}")
    return LAYERS.index(name)


def is_in(layer: str, header: str) -> bool:
    return LAYERS[layer_of(header)] == layer


class Layers(unittest.TestCase):
    def assert_none(self, faults: list[str]) -> None:
        self.assertTrue(HEADERS)
        if faults:
            self.fail("\n".join(["", *faults]))

    def test_layers_include_only_those_before_them(self) -> None:
        self.assert_none([f"{header} includes {name}"
                          for header in HEADERS for name in own_includes_of(header)
                          if layer_of(name) > layer_of(header)])

    def test_only_inspect_includes_hosted_headers(self) -> None:
        self.assert_none([f"{header} includes {name}"
                          for header in HEADERS if not is_in("inspect", header)
                          for name in includes_of(header)
                          if not (name in HEADERS or name in FREESTANDING or BOOST.match(name))])

    def test_includes_are_spelled_from_the_top(self) -> None:
        self.assert_none([f"{header} includes {name}"
                          for header in HEADERS for name in includes_of(header)
                          if name.startswith('"')])

    def test_targets_use_the_public_interface(self) -> None:
        private = re.compile(r"ctisel::detail|ctisel/(?!targets/)\w+/detail/")
        self.assert_none([f"{header} uses {match[0]}"
                          for header in HEADERS if is_in("targets", header)
                          if (match := private.search((INCLUDE / header).read_text()))])

    def test_everything_is_in_the_versioned_namespace(self) -> None:
        unversioned = re.compile(r"^namespace ctisel(?!::inline v1\b).*", re.MULTILINE)
        self.assert_none([f"{header} has {match[0]}" for header in HEADERS
                          if (match := unversioned.search((INCLUDE / header).read_text()))])

    def test_every_header_is_under_an_umbrella(self) -> None:
        reached = list(UMBRELLAS)
        for header in reached:
            reached += [name for name in own_includes_of(header) if name not in reached]
        self.assert_none([f"no umbrella includes {header}, so single_include would lack it"
                          for header in HEADERS if header not in reached])


if __name__ == "__main__":
    unittest.main()

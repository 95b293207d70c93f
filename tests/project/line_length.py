"""No line of the library is over 120 columns, not even in the tables that clang-format skips."""

import unittest

from project import HEADERS, INCLUDE

LIMIT = 120


def lines_of(header: str) -> list[str]:
    return (INCLUDE / header).read_text(encoding="utf-8").splitlines()


class LineLength(unittest.TestCase):
    def test_no_line_is_too_long(self) -> None:
        self.assertTrue(HEADERS)
        self.maxDiff = None
        self.assertEqual([f"{header}:{number} has {len(line)} columns" for header in HEADERS
                          for number, line in enumerate(lines_of(header), 1)
                          if len(line) > LIMIT], [])


if __name__ == "__main__":
    unittest.main()

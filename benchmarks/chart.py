#!/usr/bin/env python3
"""Draws docs/performance.svg from the first table of docs/performance.md.

Each bar is the table's last column: the measured figure over its goal, on a logarithmic scale.
"""

import math
from html import escape
from pathlib import Path

PAGE = Path(__file__).resolve().parents[1] / "docs/performance.md"
WIDTH, ROW, GOAL_X, PER_DOUBLING = 760, 26, 470, 85
MET, MISSED = "#3b7fc4", "#d9822b"


def read_rows() -> list[tuple[str, float]]:
    table = PAGE.read_text().split("|---", 1)[1].split("\n\n", 1)[0]
    cells = [line.strip("|").split("|") for line in table.splitlines()[1:]]
    return [(row[0].strip(), float(row[-1])) for row in cells]


def label(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def bar(number: int, name: str, ratio: float) -> list[str]:
    top = ROW * (number + 1.3)
    end = GOAL_X + PER_DOUBLING * math.log2(ratio)
    is_met = ratio <= 1
    return [label(10, top + 13, "start", name),
            f'<rect x="{min(end, GOAL_X):.0f}" y="{top:.0f}" width="{abs(end - GOAL_X):.0f}" '
            f'height="17" fill="{MET if is_met else MISSED}"/>',
            label(end + (-6 if is_met else 6), top + 13, "end" if is_met else "start",
                  f"{ratio:g}×")]


def main() -> None:
    rows = read_rows()
    height = ROW * (len(rows) + 2)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
             'font-family="Helvetica, Arial, sans-serif" font-size="13">',
             '<rect width="100%" height="100%" fill="white"/>',
             label(GOAL_X - 8, 20, "end", "within the goal"),
             label(GOAL_X + 8, 20, "start", "beyond it (logarithmic scale)")]
    for number, (name, ratio) in enumerate(rows):
        parts += bar(number, name, ratio)
    parts += [f'<path d="M{GOAL_X} 6V{height - 10}" stroke="black"/>', "</svg>", ""]
    PAGE.with_suffix(".svg").write_text("\n".join(parts), encoding="utf-8")


if __name__ == "__main__":
    main()

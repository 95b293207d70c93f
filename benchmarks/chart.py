#!/usr/bin/env python3
"""Draws docs/performance.svg from the first table of docs/performance.md.

Each bar is ctisel's time over a peer's, on a logarithmic scale. Of a range it shows the worst end.
"""

import math
from html import escape
from pathlib import Path

PAGE = Path(__file__).resolve().parents[1] / "docs/performance.md"
WIDTH, ROW, EQUAL_X, PER_DOUBLING = 760, 26, 540, 70
QUICKER, SLOWER = "#3b7fc4", "#d9822b"


def read_rows() -> list[tuple[str, float]]:
    table = PAGE.read_text(encoding="utf-8").split("|---", 1)[1].split("\n\n", 1)[0]
    rows = [[cell.strip() for cell in line.strip("|").split("|")]
            for line in table.splitlines()[1:]]
    return [(f"{job}, beside {peer}", float(ratio.split("–")[-1])) for job, peer, ratio in rows]


def label(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def bar(number: int, name: str, ratio: float) -> list[str]:
    top = ROW * (number + 1.3)
    end = EQUAL_X + PER_DOUBLING * math.log2(ratio)
    is_quicker = ratio <= 1
    return [label(10, top + 13, "start", name),
            f'<rect x="{min(end, EQUAL_X):.0f}" y="{top:.0f}" width="{abs(end - EQUAL_X):.0f}" '
            f'height="17" fill="{QUICKER if is_quicker else SLOWER}"/>',
            label(end + (-6 if is_quicker else 6), top + 13, "end" if is_quicker else "start",
                  f"{ratio:g}×")]


def main() -> None:
    rows = read_rows()
    height = ROW * (len(rows) + 2)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
             'font-family="Helvetica, Arial, sans-serif" font-size="13">',
             '<rect width="100%" height="100%" fill="white"/>',
             label(EQUAL_X - 8, 20, "end", "quicker than the peer"),
             label(EQUAL_X + 8, 20, "start", "slower (logarithmic scale)")]
    for number, (name, ratio) in enumerate(rows):
        parts += bar(number, name, ratio)
    parts += [f'<path d="M{EQUAL_X} 6V{height - 10}" stroke="black"/>', "</svg>", ""]
    PAGE.with_suffix(".svg").write_text("\n".join(parts), encoding="utf-8")


if __name__ == "__main__":
    main()

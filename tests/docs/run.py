#!/usr/bin/env python3
"""Compiles every C++ block of the manual: tests/docs/run.py [PAGE...]

A page with a frame, tests/docs/PAGE.cpp.in, has its blocks put where the frame says
`@snippet TEXT`, TEXT being found in just that block. The blocks of any other page are one program.
There, a block after `<!-- fails -->` must give one error, with each line of the text block that
follows, and the text block after `<!-- prints -->` is what the program prints. A failing block that
starts with an #include is a program by itself.
"""

import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

FRAMES = Path(__file__).resolve().parent
TOP = FRAMES.parents[1]
README = TOP / "README.md"
PAGES = [README, *sorted((TOP / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- (\w+) -->\n)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
INCLUDE = re.compile(r"^#include <.*>$", re.MULTILINE)
PLACE = re.compile(r" \([\w.]+:\d+\)")
FLAGS = ["-I", str(TOP / "include"), "-I", os.environ.get("BOOST_INCLUDE_DIR", "/usr/include")]
COMPILER = [os.environ.get("CXX", "g++"), "-std=c++20"]
# The manual shows errors as whole sentences, which need computed messages.
SENTENCE_COMPILER = ["clang++-19", "-std=c++26", "-fno-caret-diagnostics"]


class Failure(Exception):
    pass


@dataclass
class Block:
    mark: str | None
    language: str
    text: str
    place: str

    def source(self):
        return f"#line {self.place}\n{self.text}"


def blocks_of(page):
    text = page.read_text()
    return [Block(*found.groups(), f'{text.count(chr(10), 0, found.start(3)) + 1} "{page}"')
            for found in BLOCK.finditer(text)]


def compile_text(compiler, text, *flags):
    return subprocess.run([*compiler, *FLAGS, *flags, "-x", "c++", "-"], input=text, text=True,
                          capture_output=True)


def require_compiles(text, *flags):
    result = compile_text(COMPILER, text, *flags)
    if result.returncode != 0:
        raise Failure(result.stderr)


def require_error(text, shown):
    errors = PLACE.sub("", compile_text(SENTENCE_COMPILER, text, "-fsyntax-only").stderr)
    missing = [line for line in PLACE.sub("", shown.text).splitlines() if line not in errors]
    if missing or errors.count("error: ") != 1:
        raise Failure(f"line {shown.place}: wanted one error with {missing}, but got:\n{errors}")


def require_output(text, shown):
    with tempfile.TemporaryDirectory() as folder:
        require_compiles(text, "-o", f"{folder}/program")
        result = subprocess.run([f"{folder}/program"], text=True, capture_output=True)
    if (result.returncode, result.stdout) != (0, shown.text):
        raise Failure(f"line {shown.place}: the program ends with {result.returncode} after:\n"
                      f"{result.stdout}{result.stderr}")


def program_of(blocks):
    """Checks the blocks that must fail, and joins the others."""
    program = ""
    for number, block in enumerate(blocks):
        if block.mark == "fails":
            before = "" if block.text.startswith("#include") else program
            require_error(before + block.source(), blocks[number + 1])
        elif block.language == "cpp":
            program += block.source()
    return program


def check_program(blocks):
    program = program_of(blocks)
    outputs = [block for block in blocks if block.mark == "prints"]
    if outputs:
        require_output(program, outputs[0])
    elif program:
        require_compiles(program, "-fsyntax-only")


def fill_frame(frame, blocks):
    snippets = [block for block in blocks if block.language == "cpp"]
    used = []

    def fill(line):
        found = [block for block in snippets if line[1] in block.text]
        if len(found) != 1:
            raise Failure(f"{frame.name}: {len(found)} blocks contain {line[1]!r}")
        used.append(found[0])
        return found[0].source()

    text = re.sub(r"^ *@snippet (.+)$", fill, frame.read_text(), flags=re.MULTILINE)
    for block in snippets:
        if block not in used:
            raise Failure(f"line {block.place}: {frame.name} has no @snippet for this block")
    return text


def main():
    pages = [page for page in PAGES if page.stem in sys.argv[1:] or not sys.argv[1:]]
    if not pages:
        raise Failure(f"no such page: {sys.argv[1:]}")
    # Framed pages share one unit, so that the library is parsed and the host's target lowered once.
    # The README's program uses that target too. It goes first, where it sees only its own includes.
    first = framed = ""
    for page in pages:
        frame = FRAMES / f"{page.stem}.cpp.in"
        if frame.exists():
            framed += f"namespace {page.stem}_page {{\n{fill_frame(frame, blocks_of(page))}\n}}\n"
        elif page == README and all(block.mark != "prints" for block in blocks_of(page)):
            first = program_of(blocks_of(page))
        else:
            check_program(blocks_of(page))
    if first or framed:
        includes = "\n".join(INCLUDE.findall(framed))
        prelude = (FRAMES / "prelude.in").read_text()
        require_compiles(f"{first}{includes}\n{prelude}{INCLUDE.sub('', framed)}", "-fsyntax-only")
    print(f"The blocks of {len(pages)} pages compile.")


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))

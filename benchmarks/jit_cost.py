#!/usr/bin/env python3
"""Measures jit_add.cpp: its bytes over an empty program, and the instructions of one compile.

A compile is building the function, compiling it and installing it. Callgrind counts the
instructions of 1 compile and of 1001, so the first one's start-up is left out.
"""

import os
import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
COMPILE = [os.environ.get("CXX", "g++"), "-std=c++20", "-I", str(HERE.parent / "include"), "-s",
           "-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections"]
BUILDS = {"for size": ["-Os"], "for leaves only": ["-Os", "-DONLY_LEAVES"],
          "with every default": ["-Os", "-DEVERY_DEFAULT"],
          "for speed": ["-O3", "-DWITH_CACHE"]}


def instructions(program: Path, *arguments: str) -> int:
    report = subprocess.run(
        ["valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null", program, *arguments],
        check=True, text=True, capture_output=True).stderr
    return int(re.findall(r"Collected : (\d+)", report)[0])


def main() -> None:
    with TemporaryDirectory() as folder:
        empty, program = Path(folder) / "empty", Path(folder) / "jit_add"
        subprocess.run([*COMPILE, "-Os", "-x", "c++", "-", "-o", empty], input=b"int main() {}",
                       check=True)
        for name, flags in BUILDS.items():
            subprocess.run([*COMPILE, *flags, HERE / "jit_add.cpp", "-o", program], check=True)
            added = program.stat().st_size - empty.stat().st_size
            count = (instructions(program, "again") - instructions(program)) // 1000
            print(f"Built {name}: {added} bytes, {count} instructions a compile")


if __name__ == "__main__":
    main()

"""Runs llvm-tblgen to obtain a target's records."""

import codecs
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from .errors import BadInput
from .records import Records

LLVM_FOLDERS = ("CodeGen", "IR", "TableGen", "Target", "Target/GlobalISel")
SELDOM_NEEDED = re.compile(r"(Intrinsics.+|GenericOpcodes|SelectionDAGCompat)\.td")
OTHER_ENCODINGS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Dump(NamedTuple):
    records: Records
    sources: list[Path]  # Every file that the target is made of, or may be.


def find_program(chosen: str | None) -> str:
    for name in [chosen] if chosen else ["llvm-tblgen-19", "llvm-tblgen"]:
        if found := shutil.which(name):
            return found
    raise BadInput(f"cannot find {chosen or 'llvm-tblgen'}; install llvm-19 and llvm-19-dev, "
                   "or give its path with --tblgen")


def llvm_files(includes: Sequence[Path]) -> list[Path]:
    """LLVM's own .td files, from the first folder that has them."""
    for include in includes:
        if (include / "llvm/Target/Target.td").is_file():
            return [f for name in LLVM_FOLDERS for f in (include / "llvm" / name).glob("*.td")]
    return []


def first_error(program: str, done: subprocess.CompletedProcess[str]) -> str:
    lines = done.stderr.splitlines()
    line = next((line for line in lines if "error: " in line), None)
    if line is None:
        return f"{program} failed with status {done.returncode}" + "".join(
            f": {line}" for line in lines[:1])
    if "include file 'llvm/" in line:
        line += "; install llvm-19-dev, or give LLVM's include folder with -I"
    if line.endswith(":1:1: error: Unexpected character"):
        line += "; if it is a byte order mark, save the file as plain UTF-8"
    return line.replace("error: ", "", 1)


def listed_files(dependencies: bytes) -> list[Path]:
    """llvm-tblgen escapes no spaces in its rule for make, so any run of words may be a path."""
    words = os.fsdecode(dependencies).removesuffix("\n").split(" ")
    runs = (" ".join(words[first:last + 1])
            for last in range(len(words)) for first in range(last + 1))
    return [Path(run) for run in runs if os.path.isfile(run)]


def read(file: Path, includes: Sequence[Path] = (), macros: Sequence[str] = (),
         chosen_program: str | None = None) -> Dump:
    if file.read_bytes().startswith(OTHER_ENCODINGS):
        raise BadInput(f"{file}: llvm-tblgen cannot read a byte order mark; save it as plain UTF-8")
    program = find_program(chosen_program)
    search = [file.parent, *includes, Path(program).resolve().parent.parent / "include"]
    library = llvm_files(search)

    with tempfile.TemporaryDirectory() as folder:
        shadow, output, dependencies = (Path(folder, name) for name in ("shadow", "json", "d"))

        def run(top: Path, *first: Path) -> subprocess.CompletedProcess[str]:
            command = [program, "--dump-json", "-o", str(output), "-d", str(dependencies),
                       *(f"-D{macro}" for macro in macros),
                       *(f"-I{each}" for each in (*first, *search)), "--", str(top)]
            return subprocess.run(command, capture_output=True, encoding="utf-8",
                                  errors="surrogateescape")

        def dump(top: Path) -> Dump:
            done = run(top, shadow)
            if done.returncode != 0:
                done = run(top)
            if done.returncode != 0:
                raise BadInput(first_error(program, done))
            try:
                fields = json.loads(output.read_text(encoding="utf-8", errors="replace"))
                included = [each for each in listed_files(dependencies.read_bytes())
                            if shadow not in each.parents]
                return Dump(Records(top, fields, {each.name for each in library}),
                            [top, *library, *included])
            except (FileNotFoundError, ValueError, KeyError, TypeError):
                raise BadInput(f"{program} did not print the records as JSON") from None

        # Most of a dump is of no use here, so empty files stand in for those parts at first.
        for each in library:
            if SELDOM_NEEDED.fullmatch(each.name):
                empty = shadow / "llvm" / each.as_posix().rpartition("/llvm/")[2]
                empty.parent.mkdir(parents=True, exist_ok=True)
                empty.touch()
        whole = dump(file)
        resolved = {each.resolve() for each in library}
        own_names = {each.name for each in whole.sources if each.resolve() not in resolved}
        if shared := own_names.intersection(each.name for each in library):
            bare = Path(folder, "bare.td")
            bare.write_text('include "llvm/Target/Target.td"\n')
            whole.records.tell_apart(shared, dump(bare).records)
        return whole

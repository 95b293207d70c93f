"""Runs llvm-tblgen to obtain a target's records."""

import codecs
import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .errors import BadInput
from .records import Records

LLVM_FOLDERS = ("CodeGen", "IR", "TableGen", "Target", "Target/GlobalISel")
SELDOM_NEEDED = re.compile(r"(Intrinsics.+|GenericOpcodes|SelectionDAGCompat)\.td")
OTHER_ENCODINGS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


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
    return line.replace("error: ", "", 1)


def read(file: Path, includes: Sequence[Path] = (), macros: Sequence[str] = (),
         chosen_program: str | None = None) -> Records:
    if file.read_bytes().startswith(OTHER_ENCODINGS):
        raise BadInput(f"{file}: llvm-tblgen cannot read a byte order mark; save it as plain UTF-8")
    program = find_program(chosen_program)
    search = [file.parent, *includes, Path(program).resolve().parent.parent / "include"]
    library = llvm_files(search)

    def dump(*first: Path) -> subprocess.CompletedProcess[str]:
        command = [program, "--dump-json", *(f"-D{macro}" for macro in macros),
                   *(f"-I{folder}" for folder in (*first, *search)), "--", str(file)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")

    # Most of a dump is of no use here, so empty files stand in for those parts unless that fails.
    with tempfile.TemporaryDirectory() as shadow:
        for each in library:
            if SELDOM_NEEDED.fullmatch(each.name):
                empty = Path(shadow, "llvm", each.as_posix().rpartition("/llvm/")[2])
                empty.parent.mkdir(parents=True, exist_ok=True)
                empty.touch()
        done = dump(Path(shadow))
    if done.returncode != 0:
        done = dump()
    if done.returncode != 0:
        raise BadInput(first_error(program, done))
    try:
        return Records(file, json.loads(done.stdout), {each.name for each in library})
    except (ValueError, KeyError, TypeError):
        raise BadInput(f"{program} did not print the records as JSON") from None

"""Runs a folder's .wast and .json scripts in every configuration, and checks wasmjit's counts."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from harness import POINTER_BITS, Command, passes_everywhere


def convert(source: Path, folder: Path) -> Path:
    """With bulk memory on, wabt encodes segments in a way that only later versions read."""
    script = folder / f"{source.stem}.json"
    is_bulk = any(name in source.read_bytes() for name in (b"memory.copy", b"memory.fill"))
    flags = [] if is_bulk else ["--disable-reference-types", "--disable-bulk-memory"]
    subprocess.run(["wast2json", *flags, source, "-o", script], check=True)
    return script


def commands_of(script: Path) -> list[Command]:
    commands: list[Command] = json.loads(script.read_bytes())["commands"]
    for each in commands:
        each["line"] = f"{each['line']} of {script.stem}"
        if "filename" in each:
            each["filename"] = str(script.resolve().parent / str(each["filename"]))
    return commands


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--expect", nargs="*", default=[], metavar="COMMAND=COUNT")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as converted:
        scripts = [convert(each, Path(converted))
                   for pattern in ("*.wast", f"{POINTER_BITS}_bit/*.wast")
                   for each in arguments.folder.glob(pattern)]
        scripts += arguments.folder.glob("*.json")
        commands = [each for script in sorted(scripts) for each in commands_of(script)]
        passed = passes_everywhere(commands)
    totals = Counter(str(each["type"]) for each in commands if each.get("module_type") != "text")
    counts = [f"{kind}={count}" for kind, count in sorted(totals.items())]
    print(f"{len(scripts)} scripts {'passed' if passed else 'failed'}; they hold", *counts)
    missing = set(arguments.expect) - set(counts)
    if missing:
        print("expected", *missing)
    return 1 if not passed or missing or not scripts else 0


if __name__ == "__main__":
    sys.exit(main())

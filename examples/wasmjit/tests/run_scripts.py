"""Runs a folder's .wast and .json scripts in every configuration, and checks wasmjit's counts."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from harness import CONFIGURATIONS, POINTER_BITS, wasmjit


def convert(source: Path, folder: Path) -> Path:
    """With bulk memory on, wabt encodes segments in a way that only later versions read."""
    script = folder / f"{source.stem}.json"
    is_bulk = any(name in source.read_bytes() for name in (b"memory.copy", b"memory.fill"))
    flags = [] if is_bulk else ["--disable-reference-types", "--disable-bulk-memory"]
    subprocess.run(["wast2json", *flags, source, "-o", script], check=True)
    return script


def check(script: Path, totals: Counter[str]) -> bool:
    commands = json.loads(script.read_bytes())["commands"]
    kinds = [each["type"] for each in commands if each.get("module_type") != "text"]
    totals.update(kinds)
    summary = f"{len(kinds)} passed, 0 failed, {len(commands) - len(kinds)} skipped"
    for options in CONFIGURATIONS:
        outcome = wasmjit("script", script, *options)
        if outcome.returncode != 0 or outcome.stdout.splitlines()[-1:] != [summary]:
            print(script.name, *options, f"exited with {outcome.returncode}; wanted {summary}")
            print(*(outcome.stdout + outcome.stderr).splitlines()[-10:], sep="\n")
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--expect", nargs="*", default=[], metavar="COMMAND=COUNT")
    arguments = parser.parse_args()

    totals: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as converted:
        scripts = [convert(each, Path(converted))
                   for pattern in ("*.wast", f"{POINTER_BITS}_bit/*.wast")
                   for each in arguments.folder.glob(pattern)]
        scripts += arguments.folder.glob("*.json")
        failures = sum(not check(script, totals) for script in sorted(scripts))
    counts = [f"{kind}={count}" for kind, count in sorted(totals.items())]
    print(f"{failures} of {len(scripts)} scripts failed; they hold", *counts)
    missing = set(arguments.expect) - set(counts)
    if missing:
        print("expected", *missing)
    return 1 if failures or missing or not scripts else 0


if __name__ == "__main__":
    sys.exit(main())

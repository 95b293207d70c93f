"""Obtains ctisel's verdicts on .td files, in the format of corpus/README.md."""

import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
CORPUS = HERE / "corpus"
JOBS = int(os.environ.get("CTISEL_JOBS", "1"))
TARGETS_IN_A_UNIT = 30

sys.dont_write_bytecode = True
sys.path += [str(ROOT / "tools"), str(CORPUS)]

import oracle  # noqa: E402,F401
from tablegen_import import target, tblgen  # noqa: E402
from tablegen_import.options import Options  # noqa: E402

Json = dict[str, Any]


class NoVerdict(Exception):
    """The header failed to compile for a reason that is not one of ctisel's findings."""


def import_case(case: Path, includes: Sequence[Path], namespace: str) -> str:
    return target.translate(tblgen.read(case, [*includes, CORPUS]).records,
                            Options(namespace)).text()


def compile_and_run(headers: dict[str, str]) -> list[Json]:
    """Reports on the target of each header, by namespace. Compiler errors raise NoVerdict."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in headers.items():
            Path(folder, f"{name}.hpp").write_text(text)
        unit, program = Path(folder, "unit.cpp"), Path(folder, "unit")
        unit.write_text("\n".join([
            '#include "report.hpp"', *(f'#include "{name}.hpp"' for name in headers),
            "int main() {", *(f"conformance::report<{name}::description>();" for name in headers),
            "}\n"]))
        includes = [ROOT / "include", HERE, *filter(None, [os.environ.get("BOOST_INCLUDE_DIR")])]
        built = subprocess.run([os.environ.get("CXX", "c++"), "-std=c++20", "-O0",
                                *(f"-I{each}" for each in includes), unit, "-o", program],
                               capture_output=True, text=True)
        if built.returncode != 0:
            raise NoVerdict(built.stderr)
        printed = subprocess.run([program], capture_output=True, text=True, check=True).stdout
    return [shape_verdict(json.loads(line)) for line in printed.splitlines()]


def verdict(case: Path, includes: Sequence[Path] = ()) -> Json:
    """Compiles the header just as td2ctisel writes it, so a rejection is the compiler's error."""
    try:
        return compile_and_run({"imported": import_case(case, includes, "imported")})[0]
    except NoVerdict as failure:
        first = re.search(r"error: .*", str(failure))
        if not first or not (tag := re.search(r"ctisel\[([a-z-]+)\]", first[0])):
            raise
        return {"error": tag[1], "culprits": re.findall(r'\{"(\w+)', str(failure))[:1]}


def verdicts(cases: Sequence[Path]) -> list[Json]:
    """The same, many to a unit. Each header loses its final assertion, which would stop the
    others, and the report reads the findings that the assertion would have raised."""

    def judge(batch: Sequence[Path]) -> list[Json]:
        headers = {f"case_{n}": import_case(case, [], f"case_{n}") for n, case in enumerate(batch)}
        try:
            return compile_and_run({name: re.sub(r"static_assert\(ctisel::verify.*", "", text)
                                    for name, text in headers.items()})
        except NoVerdict as failure:  # Halve the batch, to find which case is at fault.
            if half := len(batch) // 2:
                return judge(batch[:half]) + judge(batch[half:])
            errors = re.findall(r"error: .*", str(failure)) or [str(failure)]
            return [{"error": f"no verdict: {errors[0]}"}]

    batches = [cases[i:i + TARGETS_IN_A_UNIT] for i in range(0, len(cases), TARGETS_IN_A_UNIT)]
    with ThreadPoolExecutor(JOBS) as pool:
        return [each for batch in pool.map(judge, batches) for each in batch]


def nodes(tree: Any) -> Iterator[Any]:
    """A tree is `[predicate, if it fails, if it holds]`, or else a timing."""
    yield tree
    if isinstance(tree, list):
        yield from nodes(tree[1])
        yield from nodes(tree[2])


def shape_timing(timing: Json, produced: set[str | None]) -> None:
    uses = timing.pop("uses")
    advances = [each for each in timing.pop("readAdvance") if each["from"] in produced]
    timing["resources"] = {name: release for name, _, release in uses}
    timing["readAdvance"] = sorted(advances, key=lambda each: (each["use"], each["from"] or ""))
    if acquire := {name: cycle for name, cycle, _ in uses if cycle}:
        timing["acquire"] = acquire


def truth_table(tree: Any) -> Any:
    """Over exactly those predicates that change the outcome."""

    def resolve(true: set[str]) -> Any:
        at = tree
        while isinstance(at, list):
            at = at[2] if at[0] in true else at[1]
        return at

    def subsets(names: list[str]) -> list[set[str]]:
        choices = itertools.product([False, True], repeat=len(names))
        return [set(itertools.compress(names, choice)) for choice in choices]

    names = sorted({each[0] for each in nodes(tree) if isinstance(each, list)})
    matter = [n for n in names if any(resolve(s) != resolve(s | {n}) for s in subsets(names))]
    rows = [{"when": {n: n in s for n in matter}, "sched": resolve(s)} for s in subsets(matter)]
    return {"variants": rows} if matter else rows[0]["sched"]


def shape_model(model: Json, order: list[str]) -> Json:
    timings = [each for tree in model["timings"] for each in nodes(tree) if isinstance(each, dict)]
    produced = {None} | {writer for timing in timings for writer in timing["writers"]}
    for timing in timings:
        shape_timing(timing, produced)
    return {"resources": {name: each | {"members": sorted(each["members"])}
                          for name, each in model["resources"]},
            "instructions": dict(zip(order, map(truth_table, model["timings"])))}


def shape_verdict(report: Json) -> Json:
    if "error" in report:
        return report
    instructions = dict(report["instructions"])
    models = {each["name"]: shape_model(each, list(instructions)) for each in report["models"]}
    return {"order": list(instructions), "instructions": instructions, "models": models}


def differences(expected: Any, found: Any, path: str = "") -> Iterator[str]:
    """Where a verdict departs from llvm-tblgen's, in what corpus/README.md says to compare."""
    if not path and ("error" in expected or "error" in found):
        expected, found = expected.get("error", "accepted"), found.get("error", "accepted")
    if isinstance(expected, dict) and isinstance(found, dict) and expected.keys() == found.keys():
        for key in expected:
            yield from differences(expected[key], found[key], f"{path}/{key}")
    elif isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        for position, (one, other) in enumerate(zip(expected, found)):
            if one is not None or not path.endswith("/writers"):
                yield from differences(one, other, f"{path}/{position}")
    elif expected != found:
        yield f"{path or 'verdict'}: llvm-tblgen {json.dumps(expected)}, ctisel {json.dumps(found)}"


def compare(cases: Sequence[Path], expected: Sequence[Json]) -> bool:
    """Prints each disagreement and a summary. Returns whether there was none."""
    agreed = 0
    for case, wanted, found in zip(cases, expected, verdicts(cases), strict=True):
        departures = list(differences(wanted, found))
        agreed += not departures
        for each in departures[:3]:
            print(f"{case}: {each}")
    rejected = sum("error" in each for each in expected)
    print(f"{agreed} of {len(cases)} verdicts agree; llvm-tblgen rejects {rejected}")
    return agreed == len(cases) > 0

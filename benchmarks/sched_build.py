#!/usr/bin/env python3
"""Measures what a scheduling model with two processors costs to build, at default limits."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

INCLUDE = Path(__file__).resolve().parent.parent / "include"

PRELUDE = """#include <ctisel/sched.hpp>
using namespace ctisel::dsl;
struct GPR : register_class<holds<i32>, registers<"r0", "r1">> {};
template <class... More>
using binary = instruction<operands<out<"d", GPR>, in<"a", GPR>, in<"b", GPR>>,
                           assembly<"op $d, $a, $b">, no_effects, More...>;
struct P0 : sched::resource<> {};
struct P1 : sched::resource<> {};
struct P2 : sched::resource<sched::units<2>> {};
struct P01 : sched::resource_group<P0, P1> {};
struct Any : sched::resource_group<P0, P1, P2> {};
struct RIn : sched::read<> {};
struct Same : sched::predicate<sched::same_register<"a", "b">> {};
struct WFree : sched::write<sched::latency<0>> {};
struct WIdiom : sched::write_variant<sched::when<Same, WFree>, sched::otherwise<Write0>> {};
"""


def processor(name: str, count: int, seed: int) -> str:
    """It describes every write differently, and overrides a hundredth by name pattern."""
    members = ["P01", "Any", "WFree", "sched::read_advance<RIn, sched::advance<1>>"]
    members += [f"sched::write_res<Write{n}, sched::uses<P{(n + seed) % 3}, P01>, "
                f"sched::release_at<{n % 7 + 1}, 1>, sched::latency<{n + seed}>>"
                for n in range(count)]
    members += [f'sched::instruction_timing<sched::timing<WIdiom>, sched::matching<"I{n}.$">>'
                for n in range(1, count // 10, 100)]
    members += ['sched::instruction_timing<sched::timing<WIdiom>, sched::matching<".*_never|I1$">>']
    return f"struct {name} : sched::processor<{', '.join(members)}> {{}};\n"


def source(count: int, has_model: bool) -> str:
    """Instruction n has a write of its own."""
    writes = "".join(f"struct Write{n} : ctisel::dsl::sched::write<> {{}};\n"
                     for n in range(count if has_model else 1))
    text = PRELUDE.replace("using namespace", writes + "using namespace")
    for n in range(count):
        timing = f"sched::timing<Write{n}, RIn>" if has_model else ""
        text += f"struct I{n} : binary<{timing}> {{}};\n"
    members = [f"I{n}" for n in range(count)]
    if has_model:
        text += processor("big", count, 1) + processor("little", count, 2)
        members += ["big", "little"]
    text += f"struct chip : target<{', '.join(members)}> {{}};\n"
    text += "static_assert(ctisel::verify<chip>());\n"
    if has_model:
        for name, seed in ("big", 1), ("little", 2):
            text += (f"static_assert(ctisel::timing_of<chip, {name}, I{count - 1}>.latency() == "
                     f"{count - 1 + seed});\n")
        text += "auto all() { return ctisel::processors<chip>; }\n"
    return text


def build(compiler: str, text: str) -> tuple[float, int]:
    """CPU seconds and peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.cpp"
        path.write_text(text)
        process = subprocess.Popen([compiler, "-std=c++20", f"-I{INCLUDE}", "-c", str(path), "-o",
                                    str(path.with_suffix(".o"))])
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"sched_build.py: {compiler} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=int, nargs="*", default=[500, 1000, 2000],
                        help="numbers of instructions, 20 or more")
    parser.add_argument("--compiler", action="append", help="default: g++ and clang++-19")
    parser.add_argument("--baseline", action="store_true", help="also build without the model")
    arguments = parser.parse_args()
    if any(count < 20 for count in arguments.counts):
        parser.error("a count must be 20 or more")
    for compiler in arguments.compiler or ["g++", "clang++-19"]:
        for count in arguments.counts:
            for has_model in [True, False] if arguments.baseline else [True]:
                seconds, megabytes = build(compiler, source(count, has_model))
                print(f"{compiler}, {count} instructions, {'two' if has_model else 'no'} "
                      f"processors: {seconds:.1f} s, {megabytes} MB", flush=True)


if __name__ == "__main__":
    main()

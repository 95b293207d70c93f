#!/usr/bin/env python3
"""Measures what selecting with a bundled target costs: tables, code, scratch memory and build time.

Sizes are those of an object file's symbols. A rule is one alternative of a declared rule or
pattern; a variant is one way to commute it. The instruction tables, which allocators read too,
stand apart.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

INCLUDE = Path(__file__).resolve().parent.parent / "include"
TARGETS = {
    "x86-64": ("x86_64", "ctisel::x86_64::machine"),
    "aarch64": ("aarch64", "ctisel::aarch64::machine"),
    "rv32imc": ("riscv", "ctisel::riscv::machine<ctisel::riscv::rv32imc>"),
    "rv64gc": ("riscv", "ctisel::riscv::machine<ctisel::riscv::rv64gc>"),
}
FORMS = {"plain": ("scratch_cell", ""), "cached": ("cached_scratch_cell", "cache, ")}

# The sink is only declared, so that its code does not count as the selector's.
UNIT = """
#include <ctisel/cache.hpp>
#include <ctisel/targets/{header}.hpp>
using machine = {machine};
static_assert(ctisel::verify<machine>());
using ir = ctisel::dag<64>;
using cell = ctisel::{cell}<machine, ir>;
struct sink {{
    void emit(ctisel::opcode, std::span<const ctisel::operand>);
    void extend(const ctisel::operand&);
    void begin_block(std::uint32_t);
}};
char count_rules[ctisel::detail::members_of<machine>.rules.size];
char count_variants[ctisel::detail::plan_of<machine>.variants.size];
char count_cell[sizeof(cell)];
extern "C" bool run(const ir& in, sink& out, std::span<cell> scratch,
                    ctisel::selection_cache& cache, const ctisel::select_options& options) {{
    return bool(ctisel::select<machine>(in, out, scratch, {cache}options));
}}
"""

# It is linked, since only then do calls and addresses take their short forms.
RV32 = ["clang++-19", "--target=riscv32-unknown-elf", "-march=rv32imc", "-Os", "-ffreestanding",
        "-fno-exceptions", "-fno-rtti", "-nostdlib", "-fuse-ld=lld-19", "-Wl,--entry=run",
        "-Wl,--unresolved-symbols=ignore-all"]


@dataclass(frozen=True)
class Symbol:
    name: str
    size: int
    is_code: bool


@dataclass(frozen=True)
class Build:
    seconds: float
    megabytes: int
    symbols: list[Symbol]

    def count(self, what: str) -> int:
        return next(each.size for each in self.symbols if each.name == f"count_{what}")

    def code(self) -> int:
        return sum(each.size for each in self.symbols if each.is_code)

    def instruction_tables(self) -> int:
        return sum(each.size for each in self.symbols
                   if not each.is_code and "machine_data<" in each.name)

    def selector_tables(self) -> int:
        data = sum(each.size for each in self.symbols
                   if not each.is_code and not each.name.startswith("count_"))
        return data - self.instruction_tables()


def symbols_of(binary: Path) -> list[Symbol]:
    table = subprocess.check_output(["readelf", "-sWC", "--sym-base=10", binary], text=True)
    rows = [line.split(maxsplit=7) for line in table.splitlines()]
    return [Symbol(row[7], int(row[2]), row[3] == "FUNC")
            for row in rows if len(row) == 8 and row[3] in ("FUNC", "OBJECT")]


def build(command: list[str], target: str, form: str, folder: Path) -> Build:
    source, binary = folder / "unit.cpp", folder / "unit.o"
    header, machine = TARGETS[target]
    cell, cache = FORMS[form]
    source.write_text(UNIT.format(header=header, machine=machine, cell=cell, cache=cache))
    arguments = [*command, "-std=c++20", f"-I{INCLUDE}", str(source), "-o", str(binary)]
    with subprocess.Popen(arguments) as process:
        _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode != 0:
        sys.exit(f"{command[0]} failed on {target}")
    return Build(usage.ru_utime, usage.ru_maxrss // 1024, symbols_of(binary))


def bare_headers(folder: Path) -> list[str]:
    """Debian has no C++ headers for bare RISC-V, but those for 32-bit Arm serve."""
    report = subprocess.run(["arm-none-eabi-g++", "-mcpu=cortex-m3", "-xc++", "-E", "-v", "-"],
                            input="", capture_output=True, text=True, check=True).stderr
    paths = [Path(line.strip()).resolve() for line in report.splitlines() if line.startswith(" /")]
    # Boost alone: the host's C headers lie beside it.
    (folder / "boost").symlink_to("/usr/include/boost")
    return [f"-isystem{each}" for each in [*paths, folder]
            if each.is_dir() and "/gcc/" not in str(each)]


def report_code(folder: Path, lists_symbols: bool) -> None:
    built = build([*RV32, *bare_headers(folder)], "rv32imc", "plain", folder)
    print(f"The plain RV32IMC selector, for RV32IMC at -Os: {built.code()} bytes of code, "
          f"{built.selector_tables()} of its tables, {built.instruction_tables()} of instruction "
          "tables\n", flush=True)
    for each in sorted(built.symbols, key=lambda symbol: -symbol.size) if lists_symbols else []:
        print(each.size, each.name)


def report_builds(compiler: str, targets: list[str], forms: list[str], folder: Path) -> None:
    print("| Target | Form | Rules | Variants | Table bytes a rule | A variant "
          "| Instruction table bytes | Code bytes | Scratch bytes a node | Build s | Peak MB |\n"
          "|---|---|---|---|---|---|---|---|---|---|---|", flush=True)
    for target in targets:
        for form in forms:
            built = build([compiler, "-O2", "-c"], target, form, folder)
            rules, variants = built.count("rules"), built.count("variants")
            print(f"| {target} | {form} | {rules} | {variants} "
                  f"| {built.selector_tables() / rules:.1f} "
                  f"| {built.selector_tables() / variants:.1f} | {built.instruction_tables()} "
                  f"| {built.code()} | {built.count('cell')} | {built.seconds:.1f} "
                  f"| {built.megabytes} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=["code", "builds"],
                        default=["code", "builds"])
    parser.add_argument("--targets", nargs="+", choices=TARGETS, default=list(TARGETS))
    parser.add_argument("--forms", nargs="+", choices=FORMS, default=list(FORMS))
    parser.add_argument("--compiler", default="g++", help="for the builds, at -O2")
    parser.add_argument("--symbols", action="store_true", help="list those of the RV32 selector")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if "code" in options.parts:
            report_code(Path(folder), options.symbols)
        if "builds" in options.parts:
            report_builds(options.compiler, options.targets, options.forms, Path(folder))


if __name__ == "__main__":
    main()

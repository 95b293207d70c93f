#!/usr/bin/env python3
"""Builds the RV32 image with Clang and LLD, and prints how much flash and RAM it takes."""

import argparse
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
FLAGS = ["--target=riscv32-unknown-elf", "-march=rv32imc_zifencei", "-std=c++20", "-Os",
         "-ffreestanding", "-fno-exceptions", "-fno-rtti", "-ffunction-sections", "-fdata-sections",
         "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]


def run(*command: str | Path) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=False, input="")
    except FileNotFoundError:
        sys.exit(f"{command[0]} is not installed")
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{done.stderr}")
    return done.stdout + done.stderr


def header_folders() -> list[str]:
    """Debian has no C++ headers for bare RISC-V. Those for 32-bit Arm serve: nothing is linked."""
    lines = run("arm-none-eabi-g++", "-mcpu=cortex-m3", "-xc++", "-E", "-v", "-").splitlines()
    folders = [str(Path(line.strip()).resolve()) for line in lines if line.startswith(" /")]
    return [each for each in folders if Path(each).is_dir() and "/gcc/" not in each]


def compile_units(names: list[str], folder: Path, boost: Path) -> list[Path]:
    # Boost alone: the host's C headers lie beside it, and must stay out of sight.
    (folder / "include").mkdir(parents=True, exist_ok=True)
    (folder / "include/boost").unlink(missing_ok=True)
    (folder / "include/boost").symlink_to(boost.resolve() / "boost")
    headers = [f"-isystem{each}" for each in [*header_folders(), folder / "include"]]
    for name in names:
        run("clang++-19", *FLAGS, *headers, f"-I{HERE.parents[1] / 'include'}", "-c",
            HERE / f"{name}.cpp", "-o", folder / f"{name}.o")
    return [folder / f"{name}.o" for name in names]


def section_sizes(program: Path) -> dict[str, int]:
    rows = [line.split() for line in run("llvm-size-19", "-A", program).splitlines()]
    return {row[0]: int(row[1]) for row in rows if len(row) == 3 and row[0].startswith(".")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="receives the objects and image.elf")
    parser.add_argument("--boost", type=Path, default=Path("/usr/include"),
                        help="the folder that holds boost/")
    arguments = parser.parse_args()
    objects = compile_units(["board", "builtins", "code_generator", "main"], arguments.folder,
                            arguments.boost)
    image = arguments.folder / "image.elf"
    run("ld.lld-19", "--gc-sections", "--icf=all", "-T", HERE / "image.ld", *objects, "-o", image)
    sizes = section_sizes(image)
    print(f"{image}: {sizes['.text']} bytes of flash; {sizes['.bss']} bytes of RAM, "
          f"and {sizes['.stack']} set aside for the stack")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Builds the image for a board with Clang and LLD, and prints how much flash and RAM it takes."""

import argparse
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
# With `-meabi gnu`, Clang calls `memcpy` rather than Arm's versions of it.
BOARDS = {"rv32": ["--target=riscv32-unknown-elf", "-march=rv32imc_zifencei"],
          "microbit": ["--target=thumbv6m-none-eabi", "-meabi", "gnu"]}
FLAGS = ["-std=c++20", "-Os",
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
    """Debian has no C++ headers for bare RISC-V. Those for Arm serve: they need no library."""
    lines = run("arm-none-eabi-g++", "-mcpu=cortex-m3", "-xc++", "-E", "-v", "-").splitlines()
    folders = [str(Path(line.strip()).resolve()) for line in lines if line.startswith(" /")]
    return [each for each in folders if Path(each).is_dir() and "/gcc/" not in each]


def libraries(board: str) -> list[str]:
    """A Cortex-M0 divides, and shifts long integers, with the routines of libgcc."""
    if board != "microbit":
        return []
    return [run("arm-none-eabi-g++", "-mcpu=cortex-m0", "-print-libgcc-file-name").strip()]


def compile_units(names: list[str], board: str, folder: Path, boost: Path) -> list[Path]:
    # Boost alone: the host's C headers lie beside it, and must stay out of sight.
    (folder / "include").mkdir(parents=True, exist_ok=True)
    (folder / "include/boost").unlink(missing_ok=True)
    (folder / "include/boost").symlink_to(boost.resolve() / "boost")
    headers = [f"-isystem{each}" for each in [*header_folders(), folder / "include"]]
    for name in names:
        run("clang++-19", *BOARDS[board], *FLAGS, *headers, f"-I{HERE.parents[1] / 'include'}",
            "-c", HERE / f"{name}.cpp", "-o", folder / f"{name}.o")
    return [folder / f"{name}.o" for name in names]


def section_sizes(program: Path) -> dict[str, int]:
    rows = [line.split() for line in run("llvm-size-19", "-A", program).splitlines()]
    return {row[0]: int(row[1]) for row in rows if len(row) == 3 and row[0].startswith(".")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="receives the objects and image.elf")
    parser.add_argument("--board", choices=BOARDS, default="rv32")
    parser.add_argument("--boost", type=Path, default=Path("/usr/include"),
                        help="the folder that holds boost/")
    arguments = parser.parse_args()
    board = arguments.board
    objects = compile_units([board, "board", "builtins", "code_generator", "main"], board,
                            arguments.folder, arguments.boost)
    image = arguments.folder / "image.elf"
    run("ld.lld-19", "--gc-sections", "--icf=all", "-L", HERE, "-T", HERE / f"{board}.ld",
        *objects, *libraries(board), "-o", image)
    sizes = section_sizes(image)
    print(f"{image}: {sizes['.text']} bytes of flash; {sizes['.bss']} bytes of RAM, "
          f"and {sizes['.stack']} set aside for the stack")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Compares the size of wasmjit's ARMv7E-M code with Clang's: see code_size.py."""

from code_size import SEED, Machine, compare

START = f"""
    .thumb_func
_start:
    movw r0, #{SEED}
    bl run
    str r0, [sp]
    movs r0, #1; mov r1, sp; movs r2, #4; movs r7, #4; svc #0
    movs r0, #0; movs r7, #1; svc #0
"""

if __name__ == "__main__":
    compare(Machine(target="armv7em", features="",
                    clang_flags=["--target=thumbv7em-none-eabihf", "-mfpu=fpv5-d16"],
                    assembler_flags=[], emulator="qemu-arm", start=START))

#!/usr/bin/env python3
"""Compares the size of wasmjit's RV32GC code with Clang's: see code_size.py."""

from code_size import SEED, Machine, compare

START = f"""
_start:
    li a0, {SEED}
    call run
    sw a0, 0(sp)
    li a0, 1; mv a1, sp; li a2, 4; li a7, 64; ecall
    li a0, 0; li a7, 93; ecall
"""

if __name__ == "__main__":
    compare(Machine(target="rv32", features="near-calls",
                    clang_flags=["--target=riscv32", "-march=rv32gc", "-mabi=ilp32d"],
                    assembler_flags=["-mno-relax"], emulator="qemu-riscv32", start=START))

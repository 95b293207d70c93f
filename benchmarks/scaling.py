#!/usr/bin/env python3
"""Shows how wasmjit's compile time and memory grow when one function gets ten times as large.

Each figure is net of an empty module's. Linear growth is a ratio of 10; quadratic growth, 100.
"""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

BLOCK, LOOP, IF, ELSE, END = b"\x02\x40", b"\x03\x40", b"\x04\x40", b"\x05", b"\x0b"
ADD, MUL, XOR, CALL_SELF = b"\x6a", b"\x6c", b"\x73", b"\x10\x00"


def leb(number: int) -> bytes:
    """Reads the same as a signed and as an unsigned number."""
    return bytes([number]) if number < 64 else bytes([number & 127 | 128]) + leb(number >> 7)


def get(local: int) -> bytes:
    return b"\x20" + leb(local)


def put(local: int) -> bytes:
    return b"\x21" + leb(local)


def load(slot: int) -> bytes:
    return get(0) + b"\x28\x02" + leb(4 * slot)


def mix_in(value: bytes) -> bytes:
    return get(1) + value + MUL + get(0) + XOR + put(1)


def branch_if(slot: int, depth: int) -> bytes:
    return load(slot) + b"\x0d" + leb(depth)


def each(count: int, code: Callable[[int], bytes]) -> bytes:
    return b"".join(code(i) for i in range(count))


def around_live_values(count: int, middle: bytes) -> bytes:
    return (each(count, lambda i: load(i) + put(2 + i)) + middle
            + each(count, lambda i: mix_in(get(2 + i))))


def diamonds(count: int) -> bytes:
    return each(count, lambda i: load(i) + IF + mix_in(load(i)) + ELSE + get(1) + CALL_SELF + put(1)
                + END)


def switch(count: int) -> bytes:
    table = get(0) + b"\x0e" + leb(count - 1) + each(count, leb)
    return (BLOCK * (count + 1) + table
            + each(count, lambda i: END + mix_in(load(i)) + b"\x0c" + leb(count - 1 - i)) + END)


# By name: the usual size, and the body at a size. Local 0 is the argument, and 1 the result.
SHAPES: dict[str, tuple[int, Callable[[int], bytes]]] = {
    "one block": (4000, lambda n: each(n, lambda i: mix_in(load(i)))),
    "blocks in a row": (1000, diamonds),
    "live values": (2000, lambda n: around_live_values(n, get(0) + CALL_SELF + put(1))),
    "both at once": (500, lambda n: around_live_values(n, diamonds(n))),
    "loop-carried values": (1000, lambda n: LOOP + each(n, lambda i: get(3 + i) + put(2 + i))
                            + mix_in(get(2)) + load(0) + put(2 + n) + branch_if(0, 0) + END),
    "nested blocks": (900, lambda n: each(n, lambda i: BLOCK + branch_if(i, i // 2)
                                          + mix_in(load(i))) + END * n),
    "nested loops": (900, lambda n: each(n, lambda i: LOOP + mix_in(load(i)))
                     + each(n, lambda i: branch_if(i, 0) + END)),
    "one switch": (900, switch),
}


def module(code: bytes, local_count: int) -> bytes:
    def sized(contents: bytes) -> bytes:
        return leb(len(contents)) + contents

    body = b"\x01" + leb(local_count) + b"\x7f" + code + get(1) + END
    return (b"\0asm\x01\0\0\0" + b"\x01" + sized(b"\x01\x60\x01\x7f\x01\x7f")
            + b"\x03" + sized(b"\x01\x00") + b"\x05" + sized(b"\x01\x00\x01")
            + b"\x0a" + sized(b"\x01" + sized(body)))


def measure(command: list[str], counts_instructions: bool) -> tuple[int, int]:
    """The cost, in nanoseconds or instructions, and the peak of resident memory in KB."""
    def output(*words: str) -> str:
        try:
            done = subprocess.run(words, capture_output=True, text=True, check=False)
        except FileNotFoundError:
            sys.exit(f"{words[0]} is not installed")
        if done.returncode != 0:
            sys.exit(f"{' '.join(words)} failed:\n{done.stderr}")
        return done.stderr

    memory = int(output("time", "-f", "%M", *command).split()[-1])
    if not counts_instructions:
        return int(json.loads(output(*command, "--stats", "--repeat", "5"))["compile_ns"]), memory
    report = output("valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null", *command)
    return int(re.findall(r"Collected : (\d+)", report)[0]), memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wasmjit", type=Path, help="the program, built with optimisation")
    parser.add_argument("--instructions", action="store_true",
                        help="count instructions with callgrind, which noise cannot disturb")
    parser.add_argument("--allocators", nargs="+", default=["quick", "thorough"])
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    arguments = parser.parse_args()

    unit = "M instr." if arguments.instructions else "ms"
    print(f"{'shape':20} {'allocator':9} {'size':>6} {unit:>9} {'at 10x':>7} {'ratio':>5} "
          f"{'KB':>6} {'at 10x':>7} {'ratio':>5}")
    with TemporaryDirectory() as folder:
        def cost_of(code: bytes, size: int, allocator: str) -> tuple[int, int]:
            file = Path(folder) / "shape.wasm"
            file.write_bytes(module(code, size + 2))
            command = [str(arguments.wasmjit.resolve()), "compile", str(file), "--emit", "code",
                       "-o", "/dev/null", "--allocator", allocator]
            return measure(command, arguments.instructions)

        for allocator in arguments.allocators:
            base_cost, base_memory = cost_of(b"", 0, allocator)
            for name in arguments.shapes:
                size, body = SHAPES[name]
                has_locals = "values" in name or "both" in name
                figures = [cost_of(body(n), n if has_locals else 0, allocator)
                           for n in (size, 10 * size)]
                small, large = ((cost - base_cost) / 1e6 for cost, _ in figures)
                few, many = (max(memory - base_memory, 1) for _, memory in figures)
                print(f"{name:20} {allocator:9} {size:6} {small:9.1f} {large:7.1f} "
                      f"{large / small:5.1f} {few:6} {many:7} {many / few:5.1f}", flush=True)


if __name__ == "__main__":
    main()

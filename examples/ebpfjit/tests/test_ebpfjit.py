"""Tests the program that EBPFJIT names, on the target that EBPFJIT_TARGET names."""

import ctypes
import json
import os
import random
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).with_name("programs.c")


def ebpfjit(program: str | bytes, *words: str) -> tuple[int, str, str]:
    done = subprocess.run([os.environ["EBPFJIT"], "--target", os.environ["EBPFJIT_TARGET"], *words],
                          input=program.encode() if isinstance(program, str) else program,
                          capture_output=True, timeout=120, check=False)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def instruction(opcode: int, dst: int = 0, src: int = 0, offset: int = 0, imm: int = 0) -> str:
    return struct.pack("<BBhi", opcode, src << 4 | dst, offset, imm).hex()


EXIT = instruction(0x95)
ANSWER = instruction(0xb7, imm=42) + EXIT


class Conformance(unittest.TestCase):
    def test_every_case(self) -> None:
        cases = json.loads((Path(os.environ["EBPF_CONFORMANCE_DIR"]) / "cases.json").read_text())
        self.assertEqual(len(cases), 313)
        for case in cases:
            with self.subTest(case["name"]):
                wanted = f"{int(case['result'], 16):x}\n"
                self.assertEqual(ebpfjit(case["program"], case["memory"]), (0, wanted, ""))


class Compiled(unittest.TestCase):
    def test_c_gives_what_it_gives_natively(self) -> None:
        memory = random.Random(1).randbytes(56)
        with tempfile.TemporaryDirectory() as folder:
            def run(*command: str | Path) -> None:
                subprocess.run(command, cwd=folder, check=True)

            for name in ["checksum", "sort", "calls", "counters"]:
                compile_it = ["clang-19", "-O2", f"-DPROGRAM={name}", str(SOURCE)]
                run(*compile_it, "-shared", "-fPIC", "-o", f"{name}.so")
                native = ctypes.CDLL(f"{folder}/{name}.so").entry
                native.restype = ctypes.c_uint64
                wanted = native(ctypes.create_string_buffer(memory), ctypes.c_uint64(len(memory)))
                for version in ["v1", "v4"]:
                    run(*compile_it, "-target", "bpf", f"-mcpu={version}", "-c", "-o", "bpf.o")
                    run("llvm-objcopy-19", "-O", "binary", "-j", ".text", "bpf.o", "bpf.bin")
                    program = Path(folder, "bpf.bin").read_bytes().hex()
                    with self.subTest(name=name, version=version):
                        self.assertEqual(ebpfjit(program, memory.hex()), (0, f"{wanted:x}\n", ""))


class Malformed(unittest.TestCase):
    def assert_refused(self, program: str | bytes, cause: str, *words: str,
                       status: int = 1) -> None:
        found, output, complaint = ebpfjit(program, *words)
        self.assertEqual((found, output), (status, ""), complaint)
        self.assertRegex(complaint, rf"\Aebpfjit: .*{cause}.*\n\Z")

    def test_text_as_people_save_it(self) -> None:
        spaced = bytes.fromhex(ANSWER).hex(" ").upper()
        for text in [spaced, "\ufeff" + ANSWER[:16] + "\r\n" + ANSWER[16:] + "\r\n"]:
            self.assertEqual(ebpfjit(text), (0, "2a\n", ""))
        self.assert_refused(ANSWER.encode("utf-16"), "digits, in ASCII, at offset 0")

    def test_bad_text(self) -> None:
        self.assert_refused("", "0 bytes")
        self.assert_refused(ANSWER[:-2], "15 bytes")
        self.assert_refused(ANSWER + "0", "the program needs two hexadecimal digits")
        self.assert_refused(ANSWER, "the memory needs two hexadecimal digits", "0g")
        self.assert_refused(EXIT * 1_000_001, "longer than the limit")

    def test_bad_command_line(self) -> None:
        self.assert_refused(ANSWER, "usage", "00", "00", status=2)
        self.assert_refused(ANSWER, 'no target for "z80"', "--target=z80", status=2)

    def test_bad_instructions(self) -> None:
        wide = instruction(0x18) + instruction(0)
        for program, cause in [
                (instruction(0xb7), "instruction 0: the function does not end"),
                (EXIT + instruction(0xff), "instruction 1: unknown"),
                (instruction(0x20) + EXIT, "unsupported"),
                (instruction(0xbf, src=11) + EXIT, "no register r11"),
                (instruction(0xb7, dst=10) + EXIT, "r10 cannot be written"),
                (instruction(0x05, offset=1) + EXIT, "the jump leads to no instruction"),
                (instruction(0x05, offset=-2) + EXIT, "the jump leads to no instruction"),
                (instruction(0x05, offset=1) + wide + EXIT, "the jump leads to no instruction"),
                (EXIT + instruction(0x18), "lacks its second half"),
                (instruction(0x85, src=1, imm=-5) + EXIT, "the call leads to no instruction"),
                (instruction(0x85, imm=6) + EXIT, "no helper 6"),
                (instruction(0xdc, imm=8) + EXIT, "unsupported"),
                (instruction(0xdb, imm=0xe0) + EXIT, "unsupported")]:
            with self.subTest(program):
                self.assert_refused(program, cause)


if __name__ == "__main__":
    unittest.main()

"""The options of td2ctisel."""

import argparse
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from . import VERSION, cpp, tblgen
from .comparisons import CODE_NAMES
from .errors import BadInput, BadUsage
from .options import AddressPart, Offsets, Options
from .target import translate
from .text import one_line

NUMBER = r"-?\d{1,18}"
NAMED_PARTS: dict[str, AddressPart] = {"reg": "reg", "slot": "slot", "imm": "imm"}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="td2ctisel", description="Translate a TableGen target into a ctisel header.")
    parser.add_argument("--version", action="version", version=f"td2ctisel {VERSION}")
    parser.add_argument("file", type=Path, metavar="FILE.td", help="the target's top file")
    parser.add_argument("-I", dest="includes", type=Path, action="append", default=[],
                        metavar="DIR", help="look for included files here too")
    parser.add_argument("-D", dest="macros", action="append", default=[], metavar="NAME",
                        help="define a name for #ifdef")
    parser.add_argument("-o", "--output", default="-", metavar="OUT.hpp",
                        help="where to write the header (default: standard output)")
    parser.add_argument("--strict", action="store_true",
                        help="keep the checks that TableGen lacks, of the newest edition")
    parser.add_argument("--namespace", metavar="NAME",
                        help="the header's namespace (default: the target's name, in lower case)")
    parser.add_argument("--pointer", metavar="TYPE",
                        help="what iPTR stands for (default: the widest integer in a register)")
    parser.add_argument("--processor", metavar="NAME",
                        help="keep only what this processor has, as llc's -mcpu names it")
    parser.add_argument("--features", action="append", default=[], metavar="+A,-B",
                        help="keep only what these features allow, as llc's -mattr names them")
    parser.add_argument("--hw-mode", metavar="NAME",
                        help="the HwMode (default: the one that the features choose)")
    parser.add_argument("--base-offset", action="append", default=[],
                        metavar="PATTERN[=LOW..HIGH[/STEP]]",
                        help="this ComplexPattern is a register plus a constant")
    parser.add_argument("--address", action="append", default=[], metavar="PATTERN=PART,...",
                        help="this ComplexPattern is the sum of its parts, each of which is reg, "
                        "slot, imm or LOW..HIGH[/STEP]; a part that is a number is not added")
    parser.add_argument("--stack-pointer", metavar="REGISTER",
                        help="reserve it, and let frame slots be addresses that are based on it")
    parser.add_argument("--conditional", action="append", default=[], metavar="NODE[=COMPARE]",
                        help="this node branches or selects on a condition, with the flags that "
                        "COMPARE sets or else on its own first two operands")
    parser.add_argument("--condition-codes", action="append", default=[], metavar="eq=N,...",
                        help="the numbers of the conditions (default: those of ISD::CondCode)")
    parser.add_argument("--halves", action="store_true",
                        help="translate the patterns that split or join pairs of registers, "
                        "which adds pseudo-instructions")
    parser.add_argument("--print", action="append", default=[], metavar="OPERAND=TEXT",
                        help="how to print an operand; $0, $1, ... are it or its parts")
    parser.add_argument("--reserve", action="append", default=[], metavar="A,B",
                        help="registers that an allocator must leave alone")
    parser.add_argument("--tblgen", metavar="PROGRAM",
                        help="the llvm-tblgen to run (default: llvm-tblgen-19, then llvm-tblgen)")
    return parser.parse_args()


def comma_separated(values: list[str]) -> list[str]:
    return [each for value in values for each in value.split(",") if each]


def read_part(text: str) -> AddressPart | None:
    if text in NAMED_PARTS:
        return NAMED_PARTS[text]
    found = re.fullmatch(rf"({NUMBER})(?:\.\.({NUMBER})(?:/([1-9]\d{{0,2}}))?)?", text)
    if not found or (found[2] and int(found[1]) > int(found[2])):
        return None
    return Offsets(int(found[1]), int(found[2]), int(found[3] or 1)) if found[2] else int(found[1])


def read_offsets(text: str) -> tuple[str, Offsets | None]:
    name, has_range, rest = text.partition("=")
    if name and isinstance(offsets := read_part(rest), Offsets):
        return name, offsets
    if name and not has_range:
        return name, None
    raise BadUsage(f"--base-offset {text} is not like addr, addr=-128..127 or addr=0..60/4")


def read_address(text: str) -> tuple[str, list[AddressPart]]:
    name, _, rest = text.partition("=")
    parts = [read_part(each) for each in rest.split(",")]
    added = [each for each in parts if not isinstance(each, int)]
    if not name or None in parts or not added or ("slot" in added and len(added) > 1):
        raise BadUsage(f"--address {text} is not like addr=reg,reg, addr=reg,-128..127,0 or "
                       "addr=slot,0")
    return name, [each for each in parts if each is not None]


def read_condition_code(text: str) -> tuple[str, int]:
    name, _, number = text.partition("=")
    if name not in CODE_NAMES or not re.fullmatch(NUMBER, number):
        raise BadUsage(f"--condition-codes {text} is not like eq=0; the conditions are "
                       + ", ".join(CODE_NAMES))
    return name, int(number)


def read_syntax(text: str) -> tuple[str, str]:
    name, _, syntax = text.partition("=")
    if not syntax:
        raise BadUsage(f"--print {text} is not like i16imm=#$0")
    return name, syntax


def read_options(given: argparse.Namespace) -> Options:
    return Options(
        namespace=given.namespace, pointer=given.pointer, strict=given.strict,
        halves=given.halves,
        processor=given.processor, hardware_mode=given.hw_mode,
        features={re.sub(r"^[-+]", "", each): not each.startswith("-")
                  for each in comma_separated(given.features)},
        base_offsets=dict(map(read_offsets, given.base_offset)),
        addresses=dict(map(read_address, given.address)), stack_pointer=given.stack_pointer,
        conditionals={node: compare or None for node, _, compare
                      in (each.partition("=") for each in comma_separated(given.conditional))},
        condition_codes=dict(map(read_condition_code, comma_separated(given.condition_codes))),
        syntaxes=dict(map(read_syntax, given.print)), reserved=comma_separated(given.reserve))


def check_namespace(namespace: str) -> None:
    for part in namespace.split("::"):
        if not part.isidentifier():
            raise BadUsage(f"--namespace {namespace} is not a C++ name")
        if cpp.is_taken(part):
            raise BadUsage(f"--namespace {namespace}: C++ reserves {part}; choose another name")


def check_output(output: str, sources: Iterable[Path]) -> None:
    """Any .td file is spared, since an #ifdef may keep it from being included this time."""
    path = Path(output)
    if output != "-" and path.is_file() and (
            path.resolve().suffix == ".td" or any(map(path.samefile, sources))):
        raise BadUsage(f"-o {output} would overwrite a TableGen source")


def run(options: argparse.Namespace) -> None:
    choices = read_options(options)
    if options.namespace:
        check_namespace(options.namespace)
    check_output(options.output, [options.file])
    records, sources = tblgen.read(options.file, options.includes, options.macros, options.tblgen)
    check_output(options.output, sources)
    header = translate(records, choices)
    text = header.text().encode()
    if options.output == "-":
        sys.stdout.buffer.write(text)
        sys.stdout.buffer.flush()
    else:
        Path(options.output).write_bytes(text)
    for line in header.omissions() + header.report.lines():
        print(f"td2ctisel: note: {line}", file=sys.stderr)


def complain(message: str, status: int = 1) -> int:
    print(f"td2ctisel: error: {one_line(message)}", file=sys.stderr)
    return status


def main() -> int:
    try:
        run(parse_arguments())
    except BadInput as error:
        return complain(str(error), 2 if isinstance(error, BadUsage) else 1)
    except OSError as error:
        return complain(f"{error.filename or 'output'}: {error.strerror}")
    return 0

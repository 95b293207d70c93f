"""The options of td2ctisel."""

import argparse
import re
import sys
from pathlib import Path

from . import tblgen
from .errors import BadInput
from .target import translate


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="td2ctisel", description="Translate a TableGen target into a ctisel header.")
    parser.add_argument("file", type=Path, metavar="FILE.td", help="the target's top file")
    parser.add_argument("-I", dest="includes", type=Path, action="append", default=[],
                        metavar="DIR", help="look for included files here too")
    parser.add_argument("-D", dest="macros", action="append", default=[], metavar="NAME",
                        help="define a name for #ifdef")
    parser.add_argument("-o", dest="output", default="-", metavar="OUT.hpp",
                        help="where to write the header (default: standard output)")
    parser.add_argument("--strict", action="store_true",
                        help="keep the checks that TableGen lacks")
    parser.add_argument("--namespace", metavar="NAME",
                        help="the header's namespace (default: the target's name, in lower case)")
    parser.add_argument("--pointer", metavar="TYPE",
                        help="what iPTR stands for (default: the widest integer in a register)")
    parser.add_argument("--tblgen", metavar="PROGRAM",
                        help="the llvm-tblgen to run (default: llvm-tblgen-19, then llvm-tblgen)")
    return parser.parse_args()


def run(options: argparse.Namespace) -> None:
    if options.namespace and not re.fullmatch(r"[A-Za-z_]\w*(::[A-Za-z_]\w*)*", options.namespace):
        raise BadInput(f"--namespace {options.namespace} is not a C++ name")
    if Path(options.output).resolve() == options.file.resolve():
        raise BadInput(f"-o {options.output} would overwrite the input")
    records = tblgen.read(options.file, options.includes, options.macros, options.tblgen)
    header = translate(records, options.namespace, options.pointer, options.strict)
    text = header.text().encode()
    if options.output == "-":
        sys.stdout.buffer.write(text)
        sys.stdout.buffer.flush()
    else:
        Path(options.output).write_bytes(text)
    for line in header.omissions():
        print(f"td2ctisel: note: {line}", file=sys.stderr)


def main() -> int:
    try:
        run(parse_arguments())
    except BadInput as error:
        print(f"td2ctisel: error: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        print(f"td2ctisel: error: {error.filename or 'output'}: {error.strerror}", file=sys.stderr)
        return 1
    return 0

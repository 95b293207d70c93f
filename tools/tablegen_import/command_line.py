"""The options of td2ctisel."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

from . import VERSION, cpp, tblgen
from .errors import BadInput, BadUsage
from .target import translate
from .text import one_line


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
    parser.add_argument("--tblgen", metavar="PROGRAM",
                        help="the llvm-tblgen to run (default: llvm-tblgen-19, then llvm-tblgen)")
    return parser.parse_args()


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
    if options.namespace:
        check_namespace(options.namespace)
    check_output(options.output, [options.file])
    records, sources = tblgen.read(options.file, options.includes, options.macros, options.tblgen)
    check_output(options.output, sources)
    header = translate(records, options.namespace, options.pointer, options.strict)
    text = header.text().encode()
    if options.output == "-":
        sys.stdout.buffer.write(text)
        sys.stdout.buffer.flush()
    else:
        Path(options.output).write_bytes(text)
    for line in header.omissions():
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

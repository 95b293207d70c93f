"""The headers compile, without a warning, after the macros and globals of a user's program."""

import re
import subprocess
import unittest

from project import BOOST_INCLUDE_DIR, CXX, HEADERS, INCLUDE, ROOT, UMBRELLAS, ProjectTest

C_AND_POSIX = """
    aio arpa/inet assert complex cpio ctype dirent dlfcn errno fcntl fenv float fmtmsg fnmatch
    ftw glob grp iconv inttypes iso646 langinfo libgen limits locale math monetary mqueue net/if
    netdb netinet/in netinet/tcp nl_types poll pthread pwd regex sched search semaphore setjmp
    signal spawn stdalign stdarg stdbool stddef stdint stdio stdlib string strings sys/ipc
    sys/mman sys/msg sys/resource sys/select sys/sem sys/shm sys/socket sys/stat sys/statvfs
    sys/time sys/times sys/types sys/uio sys/un sys/utsname sys/wait syslog tar termios tgmath
    time uchar ulimit unistd utime utmpx wchar wctype wordexp elf ucontext sys/ioctl sys/param
    sys/sysmacros
""".split()
# Of the macros that <windows.h> defines by default, these are the ones that are plain words.
WINDOWS = ["min(a, b)", "max(a, b)", "Yield()", *"""
    near far small hyper pascal cdecl interface NEAR FAR IN OUT OPTIONAL CONST VOID TRUE FALSE ERROR
    DELETE ABSOLUTE RELATIVE OPAQUE TRANSPARENT IGNORE INFINITE DIFFERENCE ALTERNATE WINDING PURE
    THIS STRICT CALLBACK DOMAIN OVERFLOW UNDERFLOW R2_NOT rad1 rad2 scr1 scr2 cmb1 lst1 grp1 frm1
""".split()]
# GCC looks for shadowed names again in each instantiation. The program's own names have capitals.
EVERY_PASS = """
namespace ctisel::trial {
using namespace dsl;
struct R : register_class<holds<i32>, registers<"r0", "sp">, reserved<"sp">> {};
struct NOT : instruction<pattern<set<out<"d", R, tied_to<"a">>, op::bit_not<in<"a", R>>>>,
                         encoding<unit<8, field<7, 0, in<"a", R>>>>> {};
struct Calls : convention<stack_pointer<"sp">> {};
struct Chip : target<NOT, Calls> {};
static_assert(verify_semantics<Chip>());

void Run(const dag<>& Ir, instruction_list<>& Code, const processor_model& Core, arena Memory) {
    select<Chip>(Ir, Code);
    selection_cache Cache({});
    select<Chip>(Ir, Code, {}, Cache);
    schedule(tables<Chip>, Core, Code, {}, Code, Memory);
    estimate_cycles(tables<Chip>, Core, Code, {}, Memory);
    allocate<Chip>(Code, {}, Code, Memory);
    allocate<Chip, allocator::quick>(Code, {}, Code, Memory);
    encode<Chip>(Code, {}, {}, Memory);
    encode<Chip, encoder::fast>(Code, {}, {}, Memory);
    assembly_of<Chip>(Code);
    interpret_ir<Chip>(Ir, {});
    interpret_code<Chip>(Code, {});
    prove_command<Chip>(0, nullptr);
    explain_node<Chip>(Ir, {});
    write_cover_graph<Chip>(std::cout, Ir);
    write_tree_graph<Chip>(std::cout);
    write_json<Chip>(std::cout);
    print_findings<Chip>(std::cout);
}
}
"""


def library_text() -> str:
    return "".join((INCLUDE / name).read_text() for name in HEADERS)


def including(names) -> str:
    return "".join(f"#include <{name}>\n" for name in names)


def dependencies() -> str:
    """Only our own headers are on trial, so what they build on comes first."""
    return including(sorted(set(re.findall(r"#include <(?!ctisel/)(.*)>", library_text()))))


class ForeignNames(ProjectTest):
    def assert_compiles(self, text: str, include=INCLUDE) -> None:
        (self.folder / "unit.cpp").write_text(text)
        self.compile("-I", include, "-fsyntax-only", "unit.cpp")

    def test_after_using_directives_and_the_macros_of_c_posix_and_windows(self) -> None:
        # The GNU dialect of <complex.h> has this one.
        macros = "".join(f"#undef {re.match(r'[A-Za-z0-9_]+', each)[0]}\n#define {each} ) (\n"
                         for each in ["I", *WINDOWS])
        # GCC reads `x.name < 2` as a template's arguments if one of that name is in scope.
        directives = "using namespace std;\nusing namespace ctisel::dsl;\n"
        self.assert_compiles(dependencies() + including(f"{name}.h" for name in C_AND_POSIX)
                             + macros + including(["ctisel/dsl.hpp"]) + directives
                             + including(UMBRELLAS))

    def free_names(self) -> list[str]:
        """Each of the library's identifiers that a user could give to a global."""
        code = re.sub(r'//.*|"[^"\n]*"|#.*', "", library_text())
        names = sorted(set(re.findall(r"\b[a-z]\w*", code)) - {"ctisel", "main"})
        trial = dependencies() + "#line 1 \"names\"\n" + "".join(f"int {n} = 0;\n" for n in names)
        errors = subprocess.run(
            [CXX, "-std=c++20", "-idirafter", BOOST_INCLUDE_DIR, "-fsyntax-only", "-x", "c++", "-"],
            input=trial, text=True, capture_output=True).stderr
        taken = {int(line) for line in re.findall(r"^names:(\d+):", errors, re.MULTILINE)}
        return [name for line, name in enumerate(names, 1) if line not in taken]

    def test_after_a_global_for_each_of_our_names(self) -> None:
        names = self.free_names()
        self.assertLessEqual({"size", "value", "code", "rule"}, set(names))
        text = (dependencies() + "".join(f"extern int {name};\n" for name in names)
                + including(UMBRELLAS) + EVERY_PASS)
        for include in (INCLUDE, ROOT / "single_include"):
            with self.subTest(include.name):
                self.assert_compiles(text, include)


if __name__ == "__main__":
    unittest.main()

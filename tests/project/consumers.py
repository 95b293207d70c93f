"""Each way in which another project can obtain ctisel::ctisel."""

import shlex
import shutil
import unittest
from pathlib import Path

from project import BOOST_INCLUDE_DIR, ROOT, ProjectTest

CONSUMER = ROOT / "tests/project/consumer"
OPTIONS = ["-DCMAKE_DISABLE_FIND_PACKAGE_Catch2=ON", f"-DBoost_INCLUDE_DIR={BOOST_INCLUDE_DIR}"]
LIBRARY_ONLY = ["-DCTISEL_BUILD_TESTS=OFF", "-DCTISEL_BUILD_EXAMPLES=OFF"]


class Consumers(ProjectTest):
    def build_consumer(self, *options: str) -> None:
        shutil.copytree(CONSUMER, self.folder / "consumer")
        self.execute("cmake", "-S", "consumer", "-B", "build", *OPTIONS, *options)
        self.execute("cmake", "--build", "build")
        self.execute("build/consumer")

    def configure_ctisel(self, *options: str) -> None:
        self.execute("cmake", "-S", ROOT, "-B", "ctisel", *OPTIONS, *options)

    def install(self) -> Path:
        """Installs, then moves the package and removes its build folder: it must need neither."""
        self.configure_ctisel()
        self.execute("cmake", "--install", "ctisel", "--prefix", self.folder / "staging")
        shutil.rmtree(self.folder / "ctisel")
        return (self.folder / "staging").rename(self.folder / "prefix")

    def test_find_package(self) -> None:
        self.build_consumer(f"-DCMAKE_PREFIX_PATH={self.install()}")

    def test_find_package_where_boost_has_only_headers(self) -> None:
        self.build_consumer(f"-DCMAKE_PREFIX_PATH={self.install()}",
                            "-DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON")

    @unittest.skipUnless(shutil.which("llvm-tblgen-19"), "needs llvm-19")
    def test_installed_td2ctisel(self) -> None:
        header = self.execute(self.install() / "bin/td2ctisel",
                              ROOT / "tests/conformance/real_shaped.td")
        self.assertIn("struct ADDI : instruction<", header)

    @unittest.skipUnless(shutil.which("z3"), "needs z3")
    def test_installed_proof_function(self) -> None:
        self.build_consumer(f"-DCMAKE_PREFIX_PATH={self.install()}")
        self.assertIn("2 proved, 0 refuted, 0 timed out, 0 unchecked",
                      self.execute("cmake", "--build", "build", "--target", "prove_chip"))

    def test_add_subdirectory(self) -> None:
        self.build_consumer(f"-DFROM_FOLDER={ROOT}")

    def test_fetch_content(self) -> None:
        # A repository of the files as they are now, which need not be committed in the checkout.
        git = ["git", f"--git-dir={self.folder / 'ctisel.git'}", f"--work-tree={ROOT}"]
        self.execute("git", "init", "--bare", "--initial-branch=main", "ctisel.git")
        self.execute(*git, "add", "--", *(ROOT / name for name in (
            "CMakeLists.txt", "LICENSE", "cmake", "include", "examples", "tests")))
        self.execute(*git, "-c", "user.name=ctisel", "-c", "user.email=",
                     "commit", "--no-gpg-sign", "--no-verify", "--message=Snapshot")
        self.build_consumer(f"-DFROM_URL={(self.folder / 'ctisel.git').as_uri()}")

    def test_pkg_config(self) -> None:
        search_path = f"PKG_CONFIG_PATH={self.install() / 'share/pkgconfig'}"
        flags = self.execute("env", search_path, "pkg-config", "--cflags", "ctisel")
        self.compile(*shlex.split(flags), CONSUMER / "main.cpp", "-o", "consumer")
        self.execute("./consumer")

    def test_cpack_archive(self) -> None:
        # With Makefiles, cpack first builds every program.
        self.configure_ctisel(*LIBRARY_ONLY)
        self.execute("cpack", "--config", "ctisel/CPackConfig.cmake")
        [archive] = self.folder.glob("ctisel-*.tar.gz")
        shutil.unpack_archive(archive, self.folder / "unpacked")
        [prefix] = (self.folder / "unpacked").iterdir()
        self.build_consumer(f"-DCMAKE_PREFIX_PATH={prefix}")

    def test_cpack_source_archive_from_a_folder_with_an_odd_name(self) -> None:
        top = self.folder / "c++ (1.0)" / "ctisel"
        for name in ("cmake", "include"):
            shutil.copytree(ROOT / name, top / name)
        for name in ("CMakeLists.txt", "LICENSE"):
            shutil.copy(ROOT / name, top)
        (top / ".git").mkdir()
        (top / ".git/HEAD").touch()
        self.execute("cmake", "-S", top, "-B", top / "build", *OPTIONS, *LIBRARY_ONLY)
        self.execute("cpack", "--config", top / "build/CPackSourceConfig.cmake")
        [archive] = self.folder.glob("ctisel-*.tar.gz")
        shutil.unpack_archive(archive, self.folder / "unpacked")
        self.assertEqual(sorted(path.name for path in self.folder.glob("unpacked/*/*")),
                         ["CMakeLists.txt", "LICENSE", "cmake", "include"])

    def test_wasmjit_is_skipped_without_its_json_library(self) -> None:
        printed = self.execute("sh", "-c", '"$@" 2>&1', "-", "cmake", "-S", ROOT, "-B", "ctisel",
                               *OPTIONS, "-DCMAKE_DISABLE_FIND_PACKAGE_nlohmann_json=ON")
        self.assertIn("nlohmann-json3-dev), so wasmjit is skipped", printed)


if __name__ == "__main__":
    unittest.main()

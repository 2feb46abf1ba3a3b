"""Installs the build, packs it, and uses the results from elsewhere."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["CHARPIPE"]).parent

ROOT = Path(__file__).resolve().parents[2]
PROJECT = """cmake_minimum_required(VERSION 3.22)
project(outside C CXX)
find_package(charpipe 0.1 REQUIRED)
add_executable(outside main.cpp)
target_link_libraries(outside PRIVATE charpipe::core)
"""


class Install(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.here = Path(folder.name)

    def output(self, *words):
        done = subprocess.run(words, cwd=self.here, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def check_program(self, prefix):
        report = self.output(prefix / "bin/charpipe", "import", prefix / "share/charpipe/sample/ronin.glb", "--json")
        self.assertTrue(json.loads(report)["ok"])
        self.assertIn("grow\\-cloth", (prefix / "share/man/man1/charpipe.1").read_text())
        script = 'source "$0"; COMP_WORDS=(charpipe import --gro); COMP_CWORD=2; _charpipe; echo "${COMPREPLY[*]}"'
        self.assertEqual(self.output("bash", "-c", script, prefix / "share/bash-completion/completions/charpipe"), "--grow-cloth\n")

    def test_a_program_written_for_the_first_release_links_the_installed_library(self):
        self.output("cmake", "--install", BUILD, "--prefix", "prefix")
        self.check_program(self.here / "prefix")
        (self.here / "CMakeLists.txt").write_text(PROJECT)
        shutil.copy(ROOT / "tests/released/api_0_1.cpp", self.here / "main.cpp")
        self.output("cmake", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={self.here / 'prefix'}")
        self.output("cmake", "--build", "build")
        self.assertEqual(self.output(self.here / "build/outside", "prefix/share/charpipe/sample/ronin.glb"), "17")

    def test_each_released_header_brings_in_what_it_did(self):
        for line in (ROOT / "cmake/released_headers.txt").read_text().splitlines()[1:]:
            header, *promised = line.split()
            reached = [header]
            for name in reached:
                included = re.findall(r'#include "charpipe/(.*)"', (ROOT / "include/charpipe" / name).read_text())
                reached += [other for other in included if other not in reached]
            self.assertEqual([name for name in promised if name not in reached], [], header)

    def test_the_packages_hold_the_program_and_name_what_it_loads(self):
        self.output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", ".")
        self.assertIn("/bin/charpipe\n", self.output("tar", "tf", next(self.here.glob("charpipe-*.tar.gz"))))
        package = next(self.here.glob("charpipe_*.deb"))
        for library in ("libassimp", "libzip", "libpugixml", "liblua5.2", "libc6"):
            self.assertIn(library, self.output("dpkg-deb", "--field", package, "Depends"))
        self.output("dpkg-deb", "--extract", package, "root")
        self.check_program(self.here / "root/usr")


if __name__ == "__main__":
    unittest.main()

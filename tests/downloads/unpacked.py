"""The downloads of build/release, each unpacked once."""

import atexit
import re
import shutil
import tempfile
import unittest
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RELEASE = ROOT / "build/release"
SAMPLE = ROOT / "data/sample"


@cache
def program(ending, name):
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    shutil.unpack_archive(max(RELEASE.glob(f"*{ending}"), key=lambda file: file.stat().st_mtime), folder)
    return next(folder.rglob(name))


def on_linux():
    return [program("linux-x64.tar.gz", "charpipe")]


def on_windows():
    return ["wine", program("windows-x64.zip", "charpipe.exe")]


def commands_of(page):
    """Each line that runs charpipe, as its arguments."""
    lines = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)).splitlines()
    return [line.partition("#")[0].split()[1:] for line in lines if line.startswith("charpipe ")]


class InFolder(unittest.TestCase):
    def setUp(self):
        self.here = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.here)
        for name in ("ronin.glb", "karate.bvh"):
            shutil.copy(SAMPLE / name, self.here)

"""A build is killed, fails or races an editor at each of its writes in turn, by way of tests/fault_injector.cpp."""

import itertools
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BINARY = Path(os.environ["CHARPIPE"])
SAMPLE = Path(__file__).resolve().parents[2] / "data/sample"
FILE_SYSTEMS = ({}, {"FAULT_NO_EXCHANGE": "1"})


def files_of(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Interruption(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.here = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.here)
        cls.mod = cls.here / "mods/local.a"
        shutil.copy(SAMPLE / "ronin.glb", cls.here)
        assert cls.charpipe("import", "ronin.glb", "--max-vertices", "100", "--output", cls.mod) == 0
        assert cls.charpipe("bake", "builtin:jab", "--into", cls.mod, "--key", "Punch") == 0
        # The build then has files to replace, to add and to remove.
        recipe = json.loads((cls.mod / "charpipe.json").read_text())
        recipe["moves"] = {"poke": recipe["moves"]["jab"]}
        (cls.mod / "charpipe.json").write_text(json.dumps(recipe))
        (cls.mod / "notes.txt").write_text("mine")
        cls.old = files_of(cls.mod)
        assert cls.charpipe("build", cls.mod) == 0
        cls.new = files_of(cls.mod)

    @classmethod
    def charpipe(cls, *words, **settings):
        return subprocess.run([BINARY, *words], cwd=cls.here, capture_output=True, env=os.environ | settings).returncode

    def with_fault(self, words, step, command, settings):
        """The status, or None if the run has fewer steps."""
        reached = self.here / "reached"
        reached.unlink(missing_ok=True)
        injector = str(BINARY.parent / "tests/libfault_injector.so")
        status = self.charpipe(*words, LD_PRELOAD=injector, FAULT_STEP=str(step), FAULT_COMMAND=f": > reached; {command}", **settings)
        return status if reached.exists() else None

    def restore(self, files):
        shutil.rmtree(self.mod)
        for path, content in files.items():
            (self.mod / path).parent.mkdir(parents=True, exist_ok=True)
            (self.mod / path).write_bytes(content)

    def builds(self, command, file_systems=FILE_SYSTEMS):
        """Yields the status of a build of the old mod with `command` run at its first step, then its second, and so on."""
        for settings in file_systems:
            for step in itertools.count(1):
                self.restore(self.old)
                status = self.with_fault(["build", self.mod], step, command, settings)
                if status is None:
                    break
                self.where = f"step {step} with {settings}"
                yield status
                self.assertEqual(os.listdir(self.mod.parent), ["local.a"], self.where)
            self.assertGreater(step, 30)

    def test_after_a_kill_the_next_command_finds_the_old_mod_or_the_new(self):
        outcomes = set()
        for _ in self.builds("kill -9 $PPID"):
            self.assertEqual(self.charpipe("validate", self.mod), 0, self.where)
            left = files_of(self.mod)
            self.assertTrue(left in (self.old, self.new), self.where)
            outcomes.add(left == self.new)
        self.assertEqual(outcomes, {False, True})

    def test_a_kill_while_undoing_is_undone_too(self):
        for _ in self.builds("kill -9 $PPID", FILE_SYSTEMS[1:]):
            if (self.mod / "scripts/moves/poke.lua").exists():
                break
        halfway = files_of(self.mod)
        for step in itertools.count(1):
            self.restore(halfway)
            if self.with_fault(["validate", self.mod], step, "kill -9 $PPID", FILE_SYSTEMS[1]) is None:
                break
            self.assertEqual(self.charpipe("validate", self.mod), 0, step)
            self.assertTrue(files_of(self.mod) == self.old, step)
        self.assertGreater(step, 20)

    def test_a_failed_write_is_reported_and_the_next_build_finishes(self):
        for status in self.builds("false", FILE_SYSTEMS[:1]):
            self.assertIn(status, (0, 2), self.where)
            self.assertTrue(status == 2 or files_of(self.mod) == self.new, self.where)
            self.assertEqual(self.charpipe("build", self.mod), 0, self.where)
            self.assertTrue(files_of(self.mod) == self.new, self.where)

    def test_what_an_editor_saves_at_any_moment_stays(self):
        saved = {"scripts/move_list.lua": self.old["scripts/move_list.lua"] + b"-- mine", "charpipe.json": self.old["charpipe.json"] + b" "}
        saved["scripts/moves/poke.lua"] = b"-- my own"
        for (path, content), editor in zip(saved.items(), ("cp saved '{}'", "cp saved again; mv again '{}'", "cp saved '{}'")):
            (self.here / "saved").write_bytes(content)
            statuses = set()
            for status in self.builds(editor.format(self.mod / path), FILE_SYSTEMS if path == "charpipe.json" else FILE_SYSTEMS[:1]):
                statuses.add(status)
                self.assertTrue(files_of(self.mod) == (self.old if status else self.new) | {path: content}, f"{path}, {self.where}")
            self.assertEqual(statuses, {0, 1})

    def test_a_killed_import_is_cleared_up_by_the_next(self):
        words = ["import", "ronin.glb", "--max-vertices", "100", "--output"]
        self.assertEqual(self.with_fault([*words, "new/local.b"], 6, "kill -9 $PPID", {}), -9)
        self.assertEqual(len(os.listdir(self.here / "new")), 1)
        self.assertEqual(self.charpipe(*words, "new/local.b"), 0)
        self.assertEqual(os.listdir(self.here / "new"), ["local.b"])


if __name__ == "__main__":
    unittest.main()

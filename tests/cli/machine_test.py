"""A busy or small machine changes no verdict, and nothing is left running."""

import json
import os
import resource
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

BINARY = os.environ["CHARPIPE"]
SAMPLE = Path(__file__).resolve().parents[2] / "data/sample"


class Machine(unittest.TestCase):
    def setUp(self):
        self.here = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.here)
        shutil.copy(SAMPLE / "ronin.glb", self.here)
        self.assertEqual(self.finish(self.start("import", "ronin.glb"))["status"], 0)

    def start(self, *words, **options):
        return subprocess.Popen([BINARY, *words, "--json"], cwd=self.here, stdout=subprocess.PIPE, **options)

    def finish(self, process):
        return json.loads(process.communicate(timeout=200)[0]) | {"status": process.returncode}

    def test_a_script_that_is_kept_waiting_still_passes(self):
        (self.here / "local.ronin/scripts/custom.lua").write_text('for i = 1, 40 do local s = ("x"):rep(200000):gsub("x", "y") end')
        process = self.start("validate", "local.ronin", "--jobs", "1")
        while len(os.listdir(f"/proc/{process.pid}/task")) < 2:
            self.assertIsNone(process.poll())
        process.send_signal(signal.SIGSTOP)
        time.sleep(1.6)
        process.send_signal(signal.SIGCONT)
        self.assertEqual(self.finish(process)["status"], 0)

    def test_a_memory_limit_is_met_or_named(self):
        for megabytes in (90, 200):
            for words in (["validate", "local.ronin"], ["package", "local.ronin"], ["import", "ronin.glb", "--output", f"local.m{megabytes}"]):
                report = self.finish(self.start(*words, "--jobs", "16", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20,) * 2)))
                errors = [entry["code"] for entry in report["diagnostics"] if entry["severity"] == "error"]
                self.assertIn((report["status"], errors), ((0, []), (2, ["system.memory"])))

    def test_a_helper_ends_with_a_killed_run_and_the_next_clears_its_files(self):
        (self.here / "tmp").mkdir()
        (self.here / "slow.blend").write_bytes(b"BLENDER-v304")
        os.mkfifo(self.here / "alive")
        (self.here / "blender").write_text("#!/bin/sh\nexec sleep 1000 > alive\n")
        (self.here / "blender").chmod(0o755)
        environment = os.environ | {"TMPDIR": str(self.here / "tmp")}
        process = self.start("import", "slow.blend", "--blender", "./blender", env=environment)
        with open(self.here / "alive") as helper:
            process.kill()
            process.communicate()
            self.assertEqual(helper.read(), "")
        self.assertEqual(len(os.listdir(self.here / "tmp")), 1)
        self.finish(self.start("import", "slow.blend", "--blender", shutil.which("false"), env=environment))
        self.assertEqual(os.listdir(self.here / "tmp"), [])

    @unittest.skipUnless(os.geteuid() == 0, "only root can write in another user's mod")
    def test_a_build_as_root_leaves_the_mod_to_its_owner(self):
        mod = self.here / "local.ronin"
        subprocess.run(["chown", "-R", "1234", mod], check=True)
        self.assertEqual(self.finish(self.start("bake", "builtin:jab", "--into", mod))["status"], 0)
        self.assertEqual({path.stat().st_uid for path in mod.rglob("*")}, {1234})

    def test_a_launcher_is_run_by_its_own_name(self):
        (self.here / "a.blend").write_bytes(b"BLENDER-v304")
        (self.here / "launcher").write_text('#!/bin/sh\necho "Error: called as ${0##*/}"\n')
        (self.here / "launcher").chmod(0o755)
        (self.here / "blender").symlink_to("launcher")
        report = self.finish(self.start("import", "a.blend", "--blender", "./blender"))
        self.assertIn("called as blender", report["diagnostics"][0]["message"])


if __name__ == "__main__":
    unittest.main()

"""Runs the binary under what a real machine does to it: batches, interrupts, full disks, rivals and odd locales."""

import json
import os
import pty
import resource
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

SAMPLE = Path(__file__).resolve().parents[2] / "data/sample"


class Conditions(unittest.TestCase):
    def setUp(self):
        self.here = Path(tempfile.mkdtemp(prefix="é 忍者 "))
        self.addCleanup(shutil.rmtree, self.here)
        for name in ("ronin.glb", "karate.bvh"):
            shutil.copy(SAMPLE / name, self.here)
        self.binary = os.environ["CHARPIPE"]

    def start(self, *words, **options):
        return subprocess.Popen([self.binary, *words, "--json"], cwd=self.here, stdout=subprocess.PIPE, **options)

    def finish(self, process):
        return json.loads(process.communicate(timeout=200)[0]) | {"status": process.returncode}

    def run_one(self, *words, **options):
        return self.finish(self.start(*words, **options))

    def errors(self, report):
        return [entry["code"] for entry in report["diagnostics"] if entry["severity"] == "error"]

    def names(self):
        return sorted(path.name for path in self.here.iterdir())

    def files(self, folder):
        root = self.here / folder
        return {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()}

    def slow_blender(self):
        (self.here / "slow.blend").write_bytes(b"BLENDER-v304")
        (self.here / "blender").write_text('#!/bin/sh\ntouch "$0.started"\nexec sleep "${PAUSE:-100}"\n')
        (self.here / "blender").chmod(0o755)
        return ["import", "slow.blend", "--blender", "./blender"]

    def test_a_batch_carries_on_and_sums_up(self):
        (self.here / "bad.glb").write_bytes(b"glTF")
        (self.here / "b").mkdir()
        for copy in ("two.glb", "b/ronin.glb"):
            shutil.copy(SAMPLE / "ronin.glb", self.here / copy)
        report = self.run_one("import", "ronin.glb", "bad.glb", "two.glb", "b/ronin.glb", "--output", "Mods")
        self.assertEqual([row["ok"] for row in report["result"]["inputs"]], [True, False, True, False])
        self.assertEqual((report["status"], self.errors(report)), (1, ["source.truncated", "output.exists"]))
        self.assertEqual(sorted(os.listdir(self.here / "Mods")), ["local.ronin", "local.two"])
        self.assertEqual(self.run_one("import", "bad.glb", "two.glb", "--ignore", "source.truncated")["status"], 1)
        self.assertEqual(self.run_one("import", "ronin.glb", "two.glb", "--title", "One")["status"], 2)

        report = self.run_one("bake", "builtin:jab", "absent.json", "builtin:hook", "--output", "clips")
        self.assertEqual((report["status"], report["result"]["succeeded"]), (2, 2))
        report = self.run_one("validate", "clips/absent.bytes", "clips/jab.bytes", "clips/hook.bytes")
        self.assertEqual((report["status"], report["result"]["clips"]), (2, 2))
        report = self.run_one("validate", "absent", "Mods")
        self.assertEqual([row["ok"] for row in report["result"]["mods"]], [False, True, True])

    def test_a_batch_of_one_is_a_batch(self):
        self.assertEqual(self.run_one("import", "ronin.glb", "--output-dir", "Mods")["result"]["succeeded"], 1)
        self.assertEqual(os.listdir(self.here / "Mods"), ["local.ronin"])
        self.run_one("moves", "--copy", "jab", "--output", "jab.json")
        self.assertEqual(self.run_one("bake", "jab.json", "move.schema.json", "--output-dir", "clips")["status"], 0)
        self.assertEqual(sorted(os.listdir(self.here / "clips")), ["jab.bytes", "jab.rig.json"])

    def test_a_strict_batch_marks_the_inputs_with_warnings(self):
        report = self.run_one("import", "ronin.glb", "--max-vertices", "60", "--output-dir", "Mods", "--strict")
        self.assertEqual((report["status"], self.errors(report), report["result"]["failed"]), (1, [], 1))

    def test_an_interrupt_leaves_nothing_half_written(self):
        start = time.monotonic()
        self.run_one("import", "ronin.glb")
        seconds, whole = time.monotonic() - start, self.files("local.ronin")
        for step in range(30):
            shutil.rmtree(self.here / "local.ronin", ignore_errors=True)
            process = self.start("import", "ronin.glb")
            time.sleep(seconds * (0.4 + step / 40))
            process.send_signal(signal.SIGINT)
            process.communicate()
            self.assertIn(process.returncode, (0, -signal.SIGINT))
            self.assertIn(self.files("local.ronin"), ({}, whole))
            self.assertEqual([name for name in self.names() if name.startswith(".")], [])

    def test_an_interrupt_stops_a_helper_and_clears_up_after_it(self):
        (self.here / "tmp").mkdir()
        process = self.start(*self.slow_blender(), env={**os.environ, "TMPDIR": str(self.here / "tmp")})
        while process.poll() is None and not (self.here / "blender.started").exists():
            time.sleep(0.01)
        process.terminate()
        process.communicate(timeout=50)
        self.assertEqual((process.returncode, os.listdir(self.here / "tmp")), (-signal.SIGTERM, []))

    def test_progress_shows_only_on_a_terminal(self):
        ours, theirs = pty.openpty()
        environment = {**os.environ, "PAUSE": "2", "TERM": "xterm"}
        piped = self.start(*self.slow_blender(), stderr=subprocess.PIPE, env=environment)
        self.run_one("import", "slow.blend", "--blender", "./blender", stderr=theirs, env=environment)
        os.write(theirs, b"end")
        self.assertIn(b"charpipe: reading (1 s)", os.read(ours, 4096))
        self.assertEqual(piped.communicate()[1], b"")

    def test_a_full_disk_loses_nothing(self):
        def small_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

        report = self.run_one("import", "ronin.glb", preexec_fn=small_disk)
        self.assertEqual((report["status"], self.errors(report), self.names()), (2, ["file.write"], ["karate.bvh", "ronin.glb"]))
        self.run_one("import", "ronin.glb")
        before = self.files(".")
        for words in (["bake", "builtin:jab", "--into", "local.ronin"], ["package", "local.ronin"], ["preview", "local.ronin"]):
            self.assertEqual(self.errors(self.run_one(*words, preexec_fn=small_disk)), ["file.write"])
            self.assertEqual(self.files("."), before)

    def test_a_read_only_folder_is_named(self):
        self.here.chmod(0o555)
        self.addCleanup(self.here.chmod, 0o755)
        # Root may write anywhere, unless it gives up that power.
        powerless = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
        report = self.finish(subprocess.Popen([*powerless, self.binary, "import", "ronin.glb", "--json"], cwd=self.here, stdout=subprocess.PIPE))
        self.assertEqual((report["status"], self.errors(report)), (2, ["file.write"]))

    def test_two_runs_on_one_output(self):
        reports = [self.finish(process) for process in [self.start("import", "ronin.glb") for _ in range(4)]]
        self.assertEqual(sorted(self.errors(report) for report in reports), [[]] + [["output.exists"]] * 3)
        moves = {"jab": "Punch", "hook": "Up+Punch", "sweep": "Down+Kick", "axe_kick": "Kick"}
        for process in [self.start("bake", f"builtin:{name}", "--into", "local.ronin", "--key", key) for name, key in moves.items()]:
            self.assertEqual(self.finish(process)["status"], 0)
        self.assertEqual(set(json.loads((self.here / "local.ronin/charpipe.json").read_text())["moves"]), set(moves))
        self.assertEqual(self.run_one("build", "local.ronin", "--check")["status"], 0)

    def test_the_locale_and_the_number_of_threads_change_no_byte(self):
        subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", self.here / "de_DE.UTF-8"], check=True)
        german = {**os.environ, "LOCPATH": str(self.here), "LC_ALL": "de_DE.UTF-8"}
        self.assertEqual(subprocess.check_output(["locale", "decimal_point"], env=german).strip(), b",")
        for folder, jobs, environment in (("a", "1", {**os.environ, "LC_ALL": "C"}), ("b", "5", german)):
            mod = f"{folder}/local.ronin"
            for words in (
                ["import", "ronin.glb", "--output", mod, "--auto-rig", "--grow-cloth", "--max-vertices", "900"],
                ["retarget", "karate.bvh", "--strike", "2", "--damage", "0.12", "--into", mod],
                ["preview", mod, "--output", f"{folder}/a.html"],
                ["export", mod, "--output", f"{folder}/a.glb"],
                ["package", mod, "--output", f"{folder}/a.zip"],
            ):
                self.assertEqual(self.run_one(*words, "--jobs", jobs, env=environment)["status"], 0)
        self.assertTrue(self.files("a") == self.files("b"))


if __name__ == "__main__":
    unittest.main()

"""The Windows download under Wine: its console, its paths, and agreement with Linux."""

import json
import os
import pty
import select
import shutil
import signal
import subprocess
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

from unpacked import ROOT, InFolder, commands_of, on_linux, on_windows

CORPUS = ROOT.parent / "shared/corpus"


class Windows(InFolder):
    def report(self, system, *words, folder=".", status=0):
        settings = os.environ | {"CHARPIPE_GAME": "Eclipse"}
        done = subprocess.run([*system, *words, "--json"], cwd=self.here / folder, env=settings, capture_output=True)
        self.assertIn(done.returncode, status if isinstance(status, tuple) else (status,), (folder, words, done.stdout[-2000:]))
        return json.loads(done.stdout)

    def in_console(self, *words):
        """Starts it as the only program of a new console, as Explorer does. Returns its process and a reader."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        process = subprocess.Popen(["setsid", "--ctty", *on_windows(), *words], cwd=self.here, stdin=theirs, stdout=theirs, stderr=theirs)
        self.addCleanup(process.kill)
        self.addCleanup(os.close, theirs)

        def read_until(text):
            shown = b""
            while text.encode() not in shown and select.select([ours], [], [], 30)[0]:
                shown += os.read(ours, 4096)
            self.assertIn(text, shown.decode(errors="replace"))
            return shown.decode(errors="replace")

        return process, ours, read_until

    def test_the_console_shows_colour_and_any_script(self):
        process, _, read_until = self.in_console("inspect", "Zoë-Ронин.glb")
        shown = read_until("spelling")
        self.assertIn("Zoë-Ронин.glb", shown)
        self.assertNotIn("[1;31m:", shown.replace("\033[1;31m", ""))
        self.assertEqual(process.wait(30), 2)

    def test_the_window_stays_open_after_a_drop(self):
        process, keyboard, read_until = self.in_console("karate.bvh")
        read_until("window.")
        time.sleep(0.5)
        self.assertIsNone(process.poll())
        os.write(keyboard, b"\r")
        self.assertEqual(process.wait(30), 0)

    def test_ctrl_c_leaves_whole_mods_and_nothing_else(self):
        for number in range(40):
            shutil.copy(self.here / "ronin.glb", self.here / f"copy{number}.glb")
        process, _, _ = self.in_console("import", "copy*.glb", "--output-dir", "Mods")
        while not list(self.here.glob("Mods/local.*")):
            self.assertIsNone(process.poll())
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        self.assertNotEqual(process.wait(30), 0)
        names = os.listdir(self.here / "Mods")
        self.assertLess(len(names), 40)
        self.assertEqual([name for name in names if name.startswith(".")], [])
        self.report(on_linux(), "validate", "Mods")

    def test_drive_letters_and_backslashes(self):
        drive = self.here / "drive"
        (drive / "My Mods").mkdir(parents=True)
        shutil.copy(self.here / "ronin.glb", drive)
        link = os.environ["WINEPREFIX"] + "/dosdevices/m:"
        os.symlink(drive, link)
        self.addCleanup(os.remove, link)
        self.report(on_windows(), "import", r"M:\RONIN.GLB", "--output", "m:\\My Mods\\local.a\\")
        self.report(on_windows(), "retarget", r".\karate.bvh", "--strike", "1", "--into", r"M:\My Mods\local.a")
        self.report(on_windows(), "build", r"\\?\M:\My Mods\local.a", "--check")
        self.assertEqual(json.loads((drive / "My Mods/local.a/charpipe.json").read_text())["character"]["source"], "../../ronin.glb")
        self.assertEqual(len(self.report(on_windows(), "validate", r"M:\My*\local.?")["result"]["mods"]), 1)

    def farthest_apart(self, first, second):
        frames = [json.loads((self.here / name).read_text())["frames"] for name in (first, second)]
        return max(abs(a - b) for poses in zip(*frames, strict=True) for points in zip(*poses, strict=True) for a, b in zip(*points))

    def follow_the_readme(self, model):
        """On both systems, each of which then takes over the other's mod. Returns how far apart they put any point."""
        systems = {f"{model.stem}/windows": on_windows(), f"{model.stem}/linux": on_linux()}
        for folder, system in systems.items():
            (self.here / folder / "Eclipse/Eclipse_Data").mkdir(parents=True)
            for file in [model, *model.parent.glob("*.bin")]:
                shutil.copy(file, self.here / folder)
            first, *others = commands_of("README.md")
            self.assertEqual(first[0], "import")
            if not self.report(system, "import", model.name, "--output", "local.ronin", folder=folder, status=(0, 1))["ok"]:
                self.report(on_linux(), "import", model.name, "--output", "local.refused", folder=folder, status=1)
                return None
            for words in others:
                self.report(system, *words, folder=folder)
        for folder, other in zip(systems, reversed(systems.values())):
            self.report(other, "validate", "local.ronin", "local.ronin.zip", folder=folder)
            self.assertEqual(self.report(other, "build", "local.ronin", "--check", folder=folder)["result"]["remade"], [])
            for name, system in (("own", systems[folder]), ("other", other)):
                self.report(system, "preview", "local.ronin", "--clip", "uppercut", "--output", f"{name}.json", folder=folder)
        windows, linux = systems
        pairs = [(f"{folder}/own.json", f"{folder}/other.json") for folder in systems] + [(f"{windows}/own.json", f"{linux}/own.json")]
        apart = [self.farthest_apart(*pair) for pair in pairs]
        shutil.rmtree(self.here / model.stem)
        return apart

    def test_the_readme_on_the_sample(self):
        self.assertLess(max(self.follow_the_readme(ROOT / "data/sample/ronin.glb")), 0.01)

    @unittest.skipUnless(CORPUS.exists(), "this needs the reference material in ../shared")
    def test_the_readme_on_every_model_of_the_corpus(self):
        # A .blend needs a Blender for Windows.
        models = [model for model in sorted((CORPUS / "models").iterdir()) if model.suffix not in (".bin", ".blend")]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            results = dict(zip((model.name for model in models), pool.map(self.follow_the_readme, models)))
        apart = {name: distances for name, distances in results.items() if distances}
        print(f"{len(apart)} of {len(models)} models import; the systems are at most {max(map(max, apart.values()))} units apart")
        self.assertEqual({name: distances for name, distances in apart.items() if max(distances) >= 0.01}, {})
        self.assertEqual(set(results) - set(apart), {"fox.glb", "horse.fbx"})

    @unittest.skipUnless(CORPUS.exists(), "this needs the reference material in ../shared")
    def test_every_take_of_the_corpus(self):
        for take in sorted((CORPUS / "motion").iterdir()):
            strikes = []
            for name, system in (("windows", on_windows()), ("linux", on_linux())):
                strikes.append(self.report(system, "inspect", take)["result"]["strikes"])
                self.report(system, "retarget", take, "--output", f"{name}/{take.stem}")
            self.assertEqual(strikes[0], strikes[1], take.name)
            self.assertLess(self.farthest_apart(*(next((self.here / name / take.stem).glob("*frames.json")) for name in ("windows", "linux"))), 0.01, take.name)

"""Plays the game's part behind its Import button. With CHARPIPE_LAUNCHER=wine, it does so to the Windows build."""

import json
import os
import re
import shutil
import struct
import subprocess
import tempfile
import unittest
import uuid
from dataclasses import dataclass, field
from pathlib import Path

BINARY = Path(os.environ["CHARPIPE"])
LAUNCHER = os.environ.get("CHARPIPE_LAUNCHER", "").split()
SAMPLE = Path(__file__).resolve().parents[2] / "data/sample"
LIMB_PARTS = ("upper_arm", "forearm", "hand", "thigh", "shin", "foot")
NEEDED_ROLES = {"pelvis", "chest", "head", *(f"{side}_{part}" for side in ("left", "right") for part in LIMB_PARTS)}


@dataclass
class Seen:
    """What the game makes of a run."""

    succeeded: bool = False
    steps: list = field(default_factory=list)
    bones: list = field(default_factory=list)
    suggested: dict = field(default_factory=dict)
    actions: list = field(default_factory=list)
    failure: str = ""

    def read(self, line):
        if found := re.fullmatch(r"SF2 IMPORT STEP: (.*)", line):
            self.steps.append(found[1])
        elif found := re.fullmatch(r"SF2 IMPORT BONE: (\d+)\t(.*)", line):
            self.bones.append((int(found[1]), found[2].strip()))
        elif found := re.fullmatch(r"SF2 IMPORT SUGGEST: (\w+)\t(.*)", line):
            self.suggested[found[1]] = found[2].strip()
        elif (found := re.fullmatch(r"([\w.]*(?:Error|Exception|Exceeded)): (.*\S.*)", line)) and found[1] != "Error":
            self.failure = found[2].strip()
        if found := re.search(r'"name": ("(?:[^"\\]|\\.)*")', line):
            self.actions.append(json.loads(found[1]))


def renamed(glb, names):
    size = struct.unpack_from("<I", glb, 12)[0]
    document = json.loads(glb[20 : 20 + size])
    for item in document["nodes"] + document["animations"]:
        item["name"] = names.get(item["name"], item["name"])
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    rest = glb[20 + size :]
    return struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(rest), len(text), b"JSON") + text + rest


class Button(unittest.TestCase):
    def setUp(self):
        self.here = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.here)
        self.mods = self.here / "Game/Mods"
        self.mod = self.mods / "local.hero"
        self.model = self.here / "Zoë Private/忍者.GLB"
        for folder in (self.mods, self.model.parent):
            folder.mkdir(parents=True)
        shutil.copy(SAMPLE / "ronin.glb", self.model)
        self.environment = os.environ | {"XDG_DATA_HOME": str(self.here / "data")}
        self.charpipe("export", "--output", "body.xml")
        self.charpipe("bake", "builtin:front_kick", "--output", "kick.bytes")
        self.rig = (self.here / "body.xml").read_text().replace("/>", " />")

    def charpipe(self, *words):
        done = subprocess.run([*LAUNCHER, BINARY, *words], cwd=self.here, env=self.environment, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def call(self, *words, mapping=None, program=BINARY, script="ImportCharacter.py", **settings):
        work = self.here / f"CharacterImport-{uuid.uuid4().hex}"
        work.mkdir()
        (work / "mdl_skeleton.xml").write_text(self.rig)
        shutil.copy(self.here / "kick.bytes", work / "front_kick.bytes")
        if mapping is not None:
            (work / "mapping.json").write_text(json.dumps(mapping))
            words = (*words, "--mapping", "{work}/mapping.json")
        start = ["--background", "--factory-startup", "--python-exit-code", "1", "--python", self.here / script, "--"]
        words = [str(word).replace("{work}", str(work)) for word in words]
        done = subprocess.run([*LAUNCHER, program, *start, *words], cwd=work, env=self.environment | settings, capture_output=True)
        shutil.rmtree(work)
        seen = Seen(done.returncode == 0 and ("--list-actions" in words or (self.mod / "mod.toml").exists()))
        for line in (done.stdout + done.stderr).decode("ascii").splitlines():
            seen.read(line)
        return seen

    def import_model(self, *words, title="Hero", **options):
        usual = ["--source", self.model, "--rig", "{work}/mdl_skeleton.xml", "--mod-id", "local.hero", "--output", self.mod]
        shown = [word for sample in (0, 18, 9999) for word in ("--preview-animation", f"{{work}}/front_kick.bytes:{sample}")]
        return self.call(*usual, "--title", title, "--voice", "Female", *shown, *words, **options)

    def rebuild_after_a_change(self):
        recipe = self.mod / "charpipe.json"
        recipe.write_bytes(recipe.read_bytes().replace(b'"stature": 1', b'"stature": 1.1'))
        self.assertIn("character", json.loads(self.charpipe("build", self.mod, "--json"))["result"]["remade"])

    def check_nothing_private(self):
        for file in filter(Path.is_file, self.mod.rglob("*")):
            for secret in (b"Private", b"CharacterImport", self.here.name.encode()):
                self.assertNotIn(secret, file.read_bytes(), file)

    def test_an_import_gives_what_the_result_page_needs(self):
        self.model.write_bytes(renamed(self.model.read_bytes(), {"Punch": "-con|拳", "Kick": "蹴り🦵"}))
        actions = self.call("--source", self.model, "--list-actions").actions
        self.assertEqual(actions, ["-con|拳", "蹴り🦵"])
        seen = self.import_model("--clip", "con", actions[0], "Punch", "--clip", "move_", actions[1], "Back", title='--忍 "name": "x"\tend')
        self.assertEqual((seen.succeeded, seen.failure, seen.bones), (True, "", []))
        self.assertGreaterEqual(len(seen.steps), 4)
        self.assertEqual(os.listdir(self.mods), ["local.hero"])
        self.assertEqual(struct.unpack_from(">II", (self.mod / "preview.png").read_bytes(), 16), (1280, 320))
        report = json.loads((self.mod / "import.json").read_bytes())
        self.assertEqual((report["warrior"], len(report["clips"])), ("local.hero:warriors/authored_character", 2))
        self.check_nothing_private()
        self.charpipe("build", self.mod, "--check")
        self.rebuild_after_a_change()
        (self.here / "Private takes").mkdir()
        self.charpipe("retarget", shutil.copy(SAMPLE / "karate.bvh", self.here / "Private takes"), "--strike", "2", "--key", "Kick", "--into", self.mod)
        self.check_nothing_private()
        self.charpipe("build", self.mod, "--check")

    def test_a_copy_of_the_model_elsewhere_does_not_take_over_an_earlier_mod(self):
        self.assertTrue(self.import_model().succeeded)
        self.assertTrue(self.call("--source", shutil.copy(self.model, self.here / "copy.glb"), "--output", self.mods / "local.b").succeeded)
        self.rebuild_after_a_change()

    def test_a_skeleton_that_is_not_the_standard_one_is_kept_for_a_rebuild(self):
        self.rig = re.sub(r'Mass="[\d.]+"', 'Mass="9"', self.rig, count=1)
        self.assertTrue(self.import_model().succeeded)
        self.rebuild_after_a_change()
        self.assertIn('Mass="9"', (self.mod / "assets/models/body.xml").read_text())
        self.check_nothing_private()

    def test_the_player_can_match_a_skeleton_by_hand(self):
        names = {"hair1": "upper_arm.L", "hair2": "forearm.L", "hair3": "hand.L", "forearm.R": ' 前腕 100%41 "x"'}
        self.model.write_bytes(renamed(self.model.read_bytes(), names))
        seen = self.import_model()
        self.assertFalse(seen.succeeded)
        self.assertIn("Match skeleton", seen.failure)
        self.assertEqual((seen.bones[:2], os.listdir(self.mods)), ([(0, "Ronin"), (1, "pelvis")], []))
        rows = [name for _, name in seen.bones]
        self.assertEqual(len(rows), len(set(rows)))
        self.assertLessEqual(set(seen.suggested.values()), set(rows))
        self.assertEqual(seen.suggested["left_thigh"], "thigh.L")
        picked = seen.suggested | {role: role for role in ("pelvis", "chest", "head")}
        for side in ("left", "right"):
            first = rows.index(f"clavicle.{side[0].upper()}") + 1
            picked |= {f"{side}_{part}": name for part, name in zip(LIMB_PARTS[:3], rows[first:])}
        self.assertLessEqual(NEEDED_ROLES, set(picked))
        self.assertTrue(self.import_model(mapping=picked).succeeded)
        self.assertEqual(json.loads((self.mod / "import.json").read_bytes())["mapping"]["right_forearm"], names["forearm.R"])
        self.rebuild_after_a_change()

    def test_every_other_failure_is_one_line_for_a_player(self):
        failures = [self.import_model("--clip", "a", "Absent", "Kick"), self.import_model("--new-flag"), self.import_model("--clip", "a")]
        failures.append(self.import_model(script="Other.py"))
        self.model.write_bytes(self.model.read_bytes()[:5000])
        failures += [self.import_model(), self.call("--source", self.model, "--list-actions")]
        for seen in failures:
            self.assertEqual((seen.succeeded, seen.bones, seen.actions, os.listdir(self.mods)), (False, [], [], []))
            self.assertRegex(seen.failure, r"^.{10,420}; (?!.*--)[^;]{10,180}$")

    @unittest.skipIf(LAUNCHER, "the fault injector is for Linux")
    def test_a_cancelled_import_leaves_only_what_the_game_removes(self):
        injector = str(BINARY.parent / "tests/libfault_injector.so")
        self.assertFalse(self.import_model(LD_PRELOAD=injector, FAULT_STEP="14", FAULT_COMMAND="kill -9 $PPID").succeeded)
        self.assertEqual([name[:20] for name in os.listdir(self.mods)], [".imported-character-"])

    @unittest.skipIf(LAUNCHER, "the stand-in for Blender is a shell script")
    def test_a_copy_that_is_called_blender_finds_the_real_one(self):
        for folder in ("first", "second"):
            (self.here / folder).mkdir()
        shutil.copy(BINARY, self.here / "first/blender")
        (self.here / "second/blender").write_text("#!/bin/sh\necho Error: the real one\n")
        (self.here / "second/blender").chmod(0o755)
        self.model = self.here / "a.blend"
        self.model.write_bytes(b"BLENDER-v304")
        seen = self.import_model(program=self.here / "first/blender", PATH=f"{self.here}/first:{self.here}/second")
        self.assertIn("the real one", seen.failure)


if __name__ == "__main__":
    unittest.main()

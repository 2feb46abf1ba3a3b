"""The studio's server, without a browser: its guards, drops, edits, undo, and files that change under it."""

import base64
import io
import json
import shutil
import socket
import struct
import tempfile
import time
import unittest
import zipfile
from pathlib import Path

from running_studio import MODEL, TAKE, Studio, charpipe, sword_obj

PUNCH, FORWARD = 1 << 8, 1 << 2


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def setUpModule():
    global ORIGINAL
    work = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(work.cleanup)
    ORIGINAL = Path(work.name, "original")
    ORIGINAL.mkdir()
    model = shutil.copy(MODEL, ORIGINAL)
    assert charpipe("import", model, "--output", ORIGINAL / "local.ronin")["ok"]
    assert charpipe("bake", "builtin:jab", "--into", ORIGINAL / "local.ronin", "--key", "Punch", "--damage", "0.05")["ok"]


class Case(unittest.TestCase):
    words = ("local.ronin",)

    def setUp(self):
        work = tempfile.TemporaryDirectory()
        self.addCleanup(work.cleanup)
        self.folder = Path(shutil.copytree(ORIGINAL, Path(work.name, "mes modèles")))
        self.mod = self.folder / "local.ronin"
        self.studio = Studio(self.folder, *self.words)
        self.addCleanup(self.studio.stop)

    def recipe(self):
        return json.loads((self.mod / "charpipe.json").read_text(encoding="utf-8"))

    def assert_saved(self, reply):
        self.assertTrue(reply["ok"], reply["problems"])
        report = charpipe("build", self.mod, "--check")
        self.assertTrue(report["ok"], report["diagnostics"])

    def assert_refused(self, code, act):
        before = files_in(self.folder)
        reply = act()
        self.assertEqual((reply["ok"], [problem["code"] for problem in reply["problems"]]), (False, [code]))
        self.assertTrue(reply["problems"][0]["hint"])
        self.assertEqual(files_in(self.folder), before)

    def edit(self, path, value, **more):
        return self.studio.change("edit", changes=[{"path": path.split("/"), "value": value}], **more)

    def wait_for(self, condition):
        for _ in range(1200):
            if condition(state := self.studio.ask("state")):
                return state
            time.sleep(0.05)
        self.fail("the studio never noticed")


class Guards(Case):
    def test_only_its_own_page_is_answered(self):
        send, query, port = self.studio.send, self.studio.query, self.studio.address.split(":")[1]
        self.assertRegex(self.studio.url, r"^http://127\.0\.0\.1:\d+/\?token=[0-9a-f]{32}$")
        for path in ("/", "/studio.css", "/stage.js"):
            self.assertEqual(send("GET", f"{path}?{query}")[0], 200)
            for wrong in ("", "?token=", f"?{query[:-1]}", f"?{query}0"):
                self.assertEqual(send("GET", path + wrong)[0], 403)
        state = f"/api/state?{query}"
        self.assertEqual(send("POST", "/api/state", b"{}")[0], 403)
        self.assertEqual(send("POST", state, b"{}", Host=f"localhost:{port}", Origin=f"http://localhost:{port}")[0], 200)
        for host in (f"example.test:{port}", "127.0.0.1", f"127.0.0.1.example.test:{port}"):
            self.assertEqual(send("POST", state, b"{}", Host=host)[0], 403)
        for origin in ("http://example.test", "null", "http://127.0.0.1", f"https://127.0.0.1:{port}"):
            self.assertEqual(send("POST", state, b"{}", Origin=origin)[0], 403)
        self.assertEqual(send("DELETE", state)[0], 405)
        for path in ("/../charpipe.json", "/%2e%2e/ronin.glb", "/local.ronin/charpipe.json", "/sandbox.lua", "/api/undo"):
            self.assertEqual(send("GET", f"{path}?{query}")[0], 404)

    def test_it_listens_on_loopback_alone_and_shares_nothing(self):
        port = int(self.studio.address.split(":")[1])
        if Path("/proc/net/tcp").exists():
            rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
            self.assertEqual([row[1] for row in rows if row[1].endswith(f":{port:04X}") and row[3] == "0A"], [f"0100007F:{port:04X}"])
        self.assertEqual(charpipe("studio", "--no-open", "--port", str(port))["diagnostics"][0]["code"], "studio.port")
        self.assertEqual(charpipe("studio", self.folder, "--no-open")["diagnostics"][0]["code"], "recipe.missing")
        other = Studio(self.folder)
        self.addCleanup(other.stop)
        self.assertEqual(other.send("GET", f"/?{self.studio.query}")[0], 403)

    def test_a_body_over_the_limit_is_refused_unread(self):
        host, port = self.studio.address.split(":")
        for call, header, status in (("drop", f"Content-Length: {2**30 + 1}", b"413"), ("edit", f"Content-Length: {2**20 + 1}", b"413"),
                                     ("drop", f"Content-Length: {2**70}", b"413"), ("drop", "Transfer-Encoding: chunked", b"411"),
                                     ("drop", "Content-Length: 9\r\nContent-Encoding: gzip", b"411")):
            with socket.create_connection((host, int(port)), timeout=60) as connection:
                connection.sendall(f"POST /api/{call}?{self.studio.query} HTTP/1.1\r\nHost: {self.studio.address}\r\n{header}\r\n\r\n".encode())
                self.assertEqual(connection.recv(100).split()[1], status)

    def test_no_request_names_another_file(self):
        shutil.copy(TAKE, self.folder / "private.bvh")
        for path, value in (("moves/jab/source", "../private.bvh"), ("character/source", str(self.folder / "private.bvh")), ("move_lists", ["../private.bvh"]),
                            ("moves/jab/guard", "charpipe-sources/../../private.bvh"), ("boss/portrait", "..\\private.bvh"),
                            ("moves/mapping", {"source": "builtin:jab", "guard": "../private.bvh"}), ("moves/surfaces", {"guard": "../private.bvh"})):
            self.assert_refused("studio.path", lambda: self.edit(path, value))
        self.assert_refused("studio.path", lambda: self.studio.change("try-move", name="jab", settings={"source": "../private.bvh"}))
        self.assert_refused("studio.request", lambda: self.studio.change("edit-move", name="jab", keys=[{"path": ["over"], "value": "../private.bvh"}]))
        keyed = json.dumps({"version": 1, "over": str(self.folder / "private.bvh"), "keys": [{"time": 1}]}).encode()
        self.assert_refused("studio.path", lambda: self.studio.drop({"over.json": keyed}))
        self.assert_refused("mod.folder-name", lambda: self.edit("id", "local.other"))

    def test_bad_drops_and_edits_leave_nothing(self):
        for name in ("../up.bvh", "a\\b.bvh", "/abs.bvh", ".hidden.bvh", "con.bvh", ""):
            self.assert_refused("studio.drop", lambda: self.studio.drop({name: TAKE.read_bytes()}))
        self.assert_refused("source.truncated", lambda: self.studio.drop({"empty.fbx": b""}))
        self.assert_refused("source.truncated", lambda: self.studio.drop({"empty.bvh": b""}))
        self.assert_refused("studio.request", lambda: self.studio.post("drop", b'{"as":"auto","files":[{"name":"a.bvh","size":99}]}\nshort'))
        self.assert_refused("json.value", lambda: self.edit("character/stature", 9))
        self.assert_refused("move.key", lambda: self.edit("moves/twin", {"source": "builtin:cross", "key": "Punch"}))
        self.assert_refused("json.value", lambda: self.studio.change("edit-move", name="jab", keys=[{"path": ["keys", 1, "time"], "value": 0}]))


class Drops(Case):
    words = ()

    def test_from_three_files_to_a_zip(self):
        self.assert_refused("studio.not-built", lambda: self.studio.drop({"karate.bvh": TAKE.read_bytes()}))
        self.mod = self.folder / "local.ronin_2"  # The first name is taken.
        self.assert_saved(self.studio.drop({"ronin.glb": MODEL.read_bytes()}))
        self.assertEqual((self.recipe()["title"], self.recipe()["character"]["source"]), ("Ronin", "charpipe-sources/ronin.glb"))
        self.assert_saved(reply := self.studio.drop({"karaté 1.bvh": TAKE.read_bytes()}))
        move = self.recipe()["moves"][reply["result"]["name"]]
        self.assertEqual((move["source"], move["damage"], "strike" in move), ("charpipe-sources/karaté 1.bvh", 0.1, True))
        self.assert_saved(self.studio.drop({"karaté 1.bvh": TAKE.read_bytes() + b"\n"}))
        self.assertEqual((self.mod / move["source"]).read_bytes(), TAKE.read_bytes())
        self.assertEqual(len({each["key"] for each in self.recipe()["moves"].values()}), 2)
        self.assert_saved(self.studio.drop({"sword.obj": sword_obj()}))
        self.assertEqual(self.recipe()["gear"]["sword"]["kind"], "weapon")
        self.assert_saved(self.edit("gear/sword/grip", 0.3))
        self.assertAlmostEqual(self.studio.ask("weapon")["grip"], 0.3, delta=0.01)

        packed = base64.b64decode(self.studio.ask("package")["zip"])
        charpipe("package", self.mod, "--output", self.folder / "by_command.zip")
        self.assertEqual(packed, (self.folder / "by_command.zip").read_bytes())
        self.assertEqual([name for name in zipfile.ZipFile(io.BytesIO(packed)).namelist() if "charpipe-sources" in name], [])

        again = self.folder / "again" / self.mod.name
        shutil.copytree(self.mod / "charpipe-sources", again / "charpipe-sources")
        (again / "charpipe.json").write_text(json.dumps({key: value for key, value in self.recipe().items() if key not in ("built", "files")}))
        self.assertTrue(charpipe("build", again)["ok"])
        self.assertEqual(files_in(again), files_in(self.mod))


class Edits(Case):
    def test_a_new_export_keeps_its_settings_and_another_model_has_none(self):
        self.assert_saved(self.edit("character/proportions", 0.3))
        self.assert_saved(self.edit("credits/licence", "CC0"))
        self.assert_saved(self.studio.drop({"ronin.glb": MODEL.read_bytes()}, "fighter"))
        self.assertEqual((self.recipe()["character"]["proportions"], "CC0" in json.dumps(self.recipe())), (0.3, True))
        self.assert_saved(self.studio.drop({"other.glb": MODEL.read_bytes()}, "fighter"))
        self.assertNotIn("CC0", json.dumps(self.recipe()))
        for comment in (b"", b"# again\n"):
            self.assert_saved(self.studio.drop({"sword.obj": comment + sword_obj()}))
        self.assertEqual({name: item["source"] for name, item in self.recipe()["gear"].items()}, {"sword": "charpipe-sources/2/sword.obj"})
        self.assert_saved(self.studio.change("add-move", built_in="block"))
        self.assertEqual(self.recipe()["moves"]["block"]["key"], "Down-Back")

    def test_each_edit_builds_and_is_undone(self):
        first = files_in(self.mod)
        self.assert_saved(self.edit("character/mapping/neck", "neck"))
        self.assert_saved(self.edit("character/springs/hair1", {"stiffness": 0.5}))
        self.assertIn(0.5, [spring["stiffness"] for spring in self.studio.ask("model")["springs"] if spring["bone"] == "hair1"])
        self.assert_saved(self.studio.change("edit-move", name="jab", settings={"damage": 0.2}))
        self.assertEqual(self.studio.ask("move", name="jab")["card"]["damage"], 0.2)
        self.assert_saved(self.studio.change("add-move", built_in="sweep"))
        self.assert_saved(self.studio.change("remove-move", name="jab"))
        self.assertEqual(list(self.recipe()["moves"]), ["sweep"])
        last = files_in(self.mod)
        for way, expected in (("undo", first), ("redo", last)):
            for _ in range(5):
                self.assertTrue(self.studio.change(way)["ok"])
            self.assertEqual(files_in(self.mod), expected)
            self.assert_refused("studio.request", lambda: self.studio.change(way))

    def test_a_dragged_part_goes_where_it_was_put(self):
        handles = self.studio.ask("catalogue")["handles"]
        self.assert_saved(reply := self.studio.change("add-move", built_in=""))
        name, keys = reply["result"], self.mod / "charpipe-sources/new_move.json"

        def place_of(part):
            """Decodes the first 31 frames, as data/viewer/clips.js does."""
            show = self.studio.ask("move", name=name, source=True)["source"]["show"]
            data, steps = iter(base64.b64decode(show["clips"][0]["poses"])), [0] * (2 * show["model"]["nodeCount"])
            for _ in range(31):
                change = [0, 0]
                for i in range(len(steps)):
                    folded = shift = 0
                    while (byte := next(data)) >= 128:
                        folded, shift = folded | (byte & 127) << shift, shift + 7
                    folded |= byte << shift
                    change[i % 2] += (folded >> 1) ^ -(folded & 1)
                    steps[i] += change[i % 2]
            return [steps[2 * handles[part] + axis] / show["stepsPerUnit"] for axis in (0, 1)]

        for part, dx, dy in (("pelvis", 10, -8), ("left_hand", 20, 15), ("right_foot", 50, 45), ("left_foot", 12, 0)):
            x, y = place_of(part)
            self.assert_saved(self.studio.change("edit-move", name=name, drag={"part": part, "time": 0.3, "x": x + dx, "y": y + dy}))
            for found, wanted in zip(place_of(part), (x + dx, y + dy)):
                self.assertAlmostEqual(found, wanted, delta=0.5, msg=part)
        before, (x, y) = keys.read_bytes(), place_of("head")
        self.assert_saved(self.studio.change("edit-move", name=name, drag={"part": "head", "time": 0.3, "x": x - 10, "y": y}))
        self.assertAlmostEqual(place_of("head")[0], x - 10, delta=3)
        self.assertEqual(len(json.loads(keys.read_bytes())["keys"]), 1)
        self.assert_saved(self.studio.change("undo"))
        self.assertEqual(keys.read_bytes(), before)

    def test_what_is_tried_is_what_is_saved(self):
        before, change = files_in(self.folder), {"name": "jab", "settings": {"speed": 0.7}, "drag": {"part": "left_hand", "time": 0.24, "x": 150, "y": 150}}
        tried = self.studio.ask("try-move", **change)
        self.assertEqual(files_in(self.folder), before)
        self.assert_saved(self.studio.change("edit-move", **change))
        self.assertEqual(self.recipe()["moves"]["jab"]["source"], "charpipe-sources/jab.json")
        saved = self.studio.ask("move", name="jab")
        self.assertEqual(tried["show"]["clips"][0]["poses"], saved["show"]["clips"][0]["poses"])
        self.assertEqual([tried["report"][key] for key in ("startup", "active", "recovery")], [saved["card"][key] for key in ("startup", "active", "recovery")])

    def test_a_mapping_keeps_the_bones_that_it_denies(self):
        self.assert_saved(self.edit("character/mapping", {"neck": None, "head": "head"}))
        self.assert_saved(self.edit("character/mapping/head", None))
        self.assertEqual(self.recipe()["character"]["mapping"], {"neck": None})


class OutsideEdits(Case):
    def save_recipe(self, change):
        recipe = self.recipe()
        change(recipe)
        (self.folder / "saved.json").write_text(json.dumps(recipe))
        (self.folder / "saved.json").replace(self.mod / "charpipe.json")

    def test_a_saved_recipe_is_built_and_never_overwritten(self):
        seen = self.studio.change("edit-move", name="jab", settings={"damage": 0.2})["state"]["revision"]
        self.save_recipe(lambda recipe: recipe["moves"]["jab"].update(damage=0.3))
        reply = self.edit("moves/jab/damage", 0.4, revision=seen)
        self.assertEqual([problem["code"] for problem in reply["problems"]], ["studio.stale"])
        self.assert_refused("studio.request", lambda: self.studio.change("undo"))
        self.assertEqual((self.recipe()["moves"]["jab"]["damage"], self.studio.ask("move", name="jab")["card"]["damage"]), (0.3, 0.3))

    def test_a_saved_source_is_built_and_never_undone(self):
        self.assert_saved(self.studio.change("add-move", built_in=""))
        self.assert_saved(self.studio.change("edit-move", name="new_move", keys=[{"path": ["end"], "value": 1}]))
        (self.mod / "charpipe-sources/new_move.json").write_text('{"version": 1, "end": 2, "keys": [{"time": 1, "head": {"bow": 9}}]}')
        self.assertEqual(self.wait_for(lambda state: state["outside_changes"] > 0 and state["is_built"])["undo"], "")
        self.assertEqual(self.studio.ask("move", name="new_move")["report"]["to"], 2)

    def test_a_broken_recipe_is_left_alone_until_it_is_mended(self):
        good = (self.mod / "charpipe.json").read_bytes()
        (self.mod / "charpipe.json").write_bytes(good[:90])
        state = self.wait_for(lambda state: not state["is_built"])
        self.assertEqual((Path(state["problems"][0]["file"]).name, state["can_show"]), ("charpipe.json", True))
        self.assertEqual(self.studio.ask("move", name="jab")["card"]["damage"], 0.05)
        self.assert_refused("studio.not-built", lambda: self.edit("title", "Lost"))
        self.assert_refused("studio.not-built", lambda: self.studio.change("package"))
        (self.mod / "charpipe.json").write_bytes(good)
        self.wait_for(lambda state: state["is_built"])

    def test_a_mod_that_does_not_build_is_mended_step_by_step(self):
        self.save_recipe(lambda recipe: recipe["character"].update(mapping={"head": "nowhere", "neck": "nothing"}))
        self.wait_for(lambda state: not state["is_built"])
        self.assertGreater(len(self.studio.ask("model")["bones"]), 17)
        self.assertFalse(self.edit("character/mapping/head", "hair1")["state"]["is_built"])
        model = self.studio.ask("model")
        self.assertEqual(model["bones"][model["roles"]["head"]["bone"]]["name"], "hair1")
        self.assertFalse(self.edit("character/mapping/head", "head")["state"]["is_built"])
        self.assert_saved(self.edit("character/mapping/neck", "neck"))

    def test_an_edited_script_stops_the_edit(self):
        script = self.mod / "scripts/moves/jab.lua"
        generated = script.read_bytes()
        script.write_bytes(generated + b"-- mine\n")
        self.assert_refused("build.edited", lambda: self.studio.change("edit-move", name="jab", settings={"damage": 0.2}))
        self.save_recipe(lambda recipe: recipe["moves"]["jab"].update(damage=0.3))
        self.wait_for(lambda state: not state["is_built"])
        script.write_bytes(generated)
        self.assertTrue(self.studio.change("build")["state"]["is_built"])


class Playing(Case):
    words = ("local.ronin", "--game", "Eclipse/Mods")

    def play(self, dummy, held):
        fight = self.studio.ask("fight", dummy=dummy, distance=170)["fight"]
        return [tick for start in range(0, len(held), 60) for tick in self.studio.ask("step", fight=fight, held=held[start : start + 60])]

    def test_it_is_the_fight_that_spar_plays(self):
        held = [FORWARD * (4 <= tick <= 12) | PUNCH * (tick == 60) for tick in range(1, 110)]
        for dummy, flags in (("blocks", ()), ("stands", ("--unguarded",))):
            ticks = self.play(dummy, held)
            spar = charpipe("spar", self.mod, "--distance", "170", "--keys", "4-12:Forward", "--keys", "60:Punch", "--ticks", "110", *flags)["result"]
            self.assertEqual(len(spar["blows"]), 1)
            self.assertEqual([(tick["tick"], tick["hit"]["blocked"], tick["hit"]["damage"]) for tick in ticks if tick["hit"]],
                             [(blow["tick"], dummy == "blocks", blow["damage"]) for blow in spar["blows"]])
        poses = base64.b64decode(ticks[-1]["poses"])
        pelvis = self.studio.ask("catalogue")["handles"]["pelvis"]
        for side, fighter in enumerate(ticks[-1]["fighters"]):
            self.assertAlmostEqual(struct.unpack_from("f", poses, side * len(poses) // 2 + 8 * pelvis)[0], fighter["x"], delta=0.1)

    def test_the_dummy_fights_back(self):
        self.assertEqual({tick["hit"]["side"] for tick in self.play("fights", [0] * 300) if tick["hit"]}, {1})

    def test_install(self):
        (self.folder / "Eclipse/Mods").mkdir(parents=True)
        self.assertEqual(Path(self.studio.ask("install")["folder"]), (self.folder / "Eclipse/Mods/local.ronin").resolve())
        self.assertTrue(charpipe("validate", self.folder / "Eclipse/Mods/local.ronin")["ok"])


if __name__ == "__main__":
    unittest.main()

"""Each screen of the studio, worked with a pointer and keys, and judged by the recipe that it saves."""

import json
import sys
import tempfile
import unittest
from pathlib import Path

from browsers import NAME, ROOT, BrowserTest, send_bidi
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select

sys.path.append(str(ROOT / "tests/cli"))
from running_studio import MODEL, TAKE, Studio, charpipe, sword_obj


class StudioTest(BrowserTest):
    def script(self, source, *arguments):
        """Firefox's usual driver cannot see the page's `const` and `let`, and the page allows no inline script."""
        if NAME != "firefox":
            return super().script(source, *arguments)
        expression = f"JSON.stringify([(function () {{ {source} }})(...{json.dumps(arguments)})])"
        answer = send_bidi(self.browser, "script.evaluate", expression=expression, target={"context": self.browser.current_window_handle}, awaitPromise=False)
        self.assertEqual(answer["type"], "success", answer)
        return json.loads(answer["result"]["value"])[0]

    def begin(self, *flags, screen="fighter"):
        """With flags of import, on a mod of the sample; with a screen of "start", on none."""
        self.work = Path(tempfile.mkdtemp(prefix="é ", dir=self.folder))
        self.mod = self.work / "local.ronin"
        (self.work / "Mods").mkdir()
        if screen != "start":
            self.assertTrue(charpipe("import", MODEL, "--output", self.mod, *flags)["ok"])
        self.studio = Studio(self.work, *([] if screen == "start" else [self.mod]), "--game", "Mods")
        self.addCleanup(self.studio.stop)
        self.addCleanup(self.browser.get, "about:blank")
        self.open(f"{self.studio.url}#{screen}", 1360, 820)
        self.wait(lambda: self.script("return document.body.dataset.ready"), 90)

    def settle(self):
        self.wait(lambda: self.script("return studio.saving === 0 && owedRefills.size === 0"), 90)
        self.browser.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def recipe(self):
        self.settle()
        return json.loads((self.mod / "charpipe.json").read_text(encoding="utf-8"))

    def assert_built(self):
        self.settle()
        self.assertEqual(charpipe("build", self.mod, "--check")["result"]["changed"], [])

    def click(self, name):
        self.settle()
        self.wait(lambda: self.select(f"#{name}"))
        self.find(name).click()

    def type(self, name, text):
        self.click(name)
        ActionChains(self.browser).key_down(Keys.CONTROL).send_keys("a").key_up(Keys.CONTROL).send_keys(text, Keys.ENTER).perform()

    def choose(self, name, value):
        self.settle()
        Select(self.find(name)).select_by_visible_text(value)

    def text(self, name):
        return self.script("return document.getElementById(arguments[0])?.textContent ?? ''", name)

    def drag(self, name, place=None, by=(0, 0)):
        """From a place in an element, which a script gives, or from its middle."""
        self.settle()
        x, y = self.script(f"""const box = byId("{name}").getBoundingClientRect(), [x, y] = {place or "[box.width / 2, box.height / 2]"};
            return [Math.round(box.left + x), Math.round(box.top + y)]""")
        actions = ActionChains(self.browser, duration=20)
        pointer = actions.w3c_actions.pointer_action.move_to_location(x, y).pointer_down()
        for share in (0.5, 1) if any(by) else ():
            pointer.move_to_location(round(x + share * by[0]), round(y + share * by[1]))
        pointer.pointer_up()
        actions.perform()

    def drop(self, name, data):
        """As a file manager would drop it."""
        self.script("""const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([Uint8Array.from(arguments[1], (letter) => letter.charCodeAt(0))], arguments[0]));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));""", name, data.decode("latin-1"))
        self.settle()

    def test_start_makes_a_fighter_a_move_and_a_weapon(self):
        self.begin(screen="start")
        self.screenshot("studio_empty")
        self.drop("broken.fbx", b"")
        self.assertIn("broken.fbx: the file is empty", self.text("toast"))
        self.screenshot("studio_refused")
        self.drop("karate.bvh", TAKE.read_bytes())
        self.assertIn("needs a fighter", self.text("toast"))
        self.script("byId('picker').hidden = false")
        self.find("picker").send_keys(str(MODEL))
        self.script("byId('picker').hidden = true")
        self.screenshot("studio_busy")
        self.wait(lambda: self.text("move-name") == "karate", 90)
        self.drop("sword.obj", sword_obj())
        self.assertEqual((list(self.recipe()["moves"]), list(self.recipe()["gear"])), (["karate"], ["sword"]))
        grip = self.script("return fighterScreen.hold.handles.grip")
        self.drag("hold-canvas", "fighterScreen.hold.place(fighterScreen.hold.handles.grip)", (0, -0.072 * self.find("hold-canvas").size["height"]))
        self.assertAlmostEqual(self.recipe()["gear"]["sword"]["grip"], grip + 0.1, delta=0.015)
        self.assert_built()

    def test_fighter_roles_parts_springs_and_build(self):
        self.begin()
        self.drag("model-canvas", "fighterScreen.model.bonePlaces()[fighterScreen.model.model.roles.spine.bone]")
        self.wait(lambda: self.text("bone-name") == "spine")
        self.choose("bone-role", "chest")
        self.assertEqual(self.recipe()["character"]["mapping"], {"chest": "spine"})
        self.assertEqual((self.text("role-chest-origin"), self.text("role-head-origin")), ("this fighter", "default"))
        self.screenshot("studio_bones")
        self.click("role-chest-origin")
        self.assertEqual(self.recipe()["character"]["mapping"], {})
        self.click("panel-parts")
        self.click("part-1")
        self.assertEqual(self.recipe()["character"]["exclude"], ["Coat"])
        self.click("part-1")
        self.choose("part-1-class", "accessory")
        self.assertEqual((self.recipe()["character"]["exclude"], self.recipe()["character"]["surfaces"]), ([], {"Coat": "accessory"}))
        self.screenshot("studio_parts")
        self.click("undo")
        self.assertEqual(self.recipe()["character"]["surfaces"], {})
        self.click("panel-body")
        self.drag("proportions-slider")
        self.assertAlmostEqual(self.recipe()["character"]["proportions"], 0.5, delta=0.03)
        self.screenshot("studio_body")
        self.click("panel-springs")
        self.type("spring-0-stiffness", "0.6")
        self.assertEqual(self.recipe()["character"]["springs"]["coat2.L"], {"stiffness": 0.6})
        self.wait(lambda: "limit" in self.text("cloth-shake"), 90)
        self.assertTrue(self.script("return fighterScreen.isPlaying"))
        self.assert_built()

    def test_fighter_joints_of_a_bare_mesh(self):
        self.begin("--auto-rig")
        knee = self.script("return fighterScreen.model.model.auto_rig.joints.left_shin")
        self.drag("model-canvas", "fighterScreen.model.bonePlaces()[fighterScreen.model.model.roles.left_shin.bone]", (0, -16))
        joints = self.recipe()["character"]["joints"]
        self.assertEqual(list(joints), ["left_shin"])
        self.assertGreater(joints["left_shin"][1], knee[1] + 0.02)
        self.assertAlmostEqual(joints["left_shin"][0], knee[0], delta=0.005)
        self.assert_built()

    def test_moves_cut_a_take(self):
        self.begin(screen="moves")
        self.screenshot("studio_no_moves")
        self.drop("karate.bvh", TAKE.read_bytes())
        self.click("strike-2")
        self.assertEqual(self.recipe()["moves"]["karate"]["strike"], 2)
        cut = self.script("return movesScreen.timeline.cut()")
        self.drag("trim-1", by=(25, 0))
        move = self.recipe()["moves"]["karate"]
        self.assertEqual(("strike" in move, move["from"], move["to"] > cut[1] + 0.05), (False, round(cut[0], 3), True))
        found = self.script("return movesScreen.timeline.hits()[0].time")
        self.drag("hit-0", by=(-6, 0))
        self.assertTrue(found - 0.1 < self.recipe()["moves"]["karate"]["hits"][0] < found)
        self.type("move-key-setting", "Up+Kick")
        self.type("move-damage-setting", "0.17")
        self.assertEqual([self.recipe()["moves"]["karate"][key] for key in ("key", "damage")], ["Up+Kick", 0.17])
        self.assertEqual(self.text("card-startup"), str(charpipe("spar", self.mod)["result"]["cards"][0]["startup"]))
        self.screenshot("studio_take")
        self.type("move-key-setting", "<b>Jump")
        self.assertEqual(self.recipe()["moves"]["karate"]["key"], "Up+Kick")
        self.assertIn("<b>Jump", self.text("toast"))
        self.assertEqual(self.find("move-key-setting").get_attribute("value"), "Up+Kick")
        self.assert_built()

    def test_moves_pose_a_shared_move(self):
        self.begin("--style", "karate", screen="moves")
        name = self.text("move-name")
        self.assertEqual([self.text(f"move-{key}-setting-origin") for key in ("damage", "windup", "speed")], ["shared", "move file", "default"])
        self.click("key-2")
        handle = "movesScreen.posing.handles().find(([part]) => part === '{}')[1]".format
        for part in ("right_hand", "left_foot", "pelvis", "head"):
            self.drag("take-canvas", handle(part), (-14, 8) if part != "left_foot" else (0, -40))
        keys = self.mod / self.recipe()["moves"][name]["source"]
        key = json.loads(keys.read_text())["keys"][2]
        self.assertEqual([field in key[part] for part, field in (("right_hand", "at"), ("left_foot", "at"), ("pelvis", "offset"), ("head", "bow"))], [True] * 4)
        self.screenshot("studio_pose")
        before = keys.read_text()
        self.drag("key-2", by=(12, 0))
        self.settle()
        self.assertGreater(json.loads(keys.read_text())["keys"][2]["time"], key["time"])
        ActionChains(self.browser).key_down(Keys.CONTROL).send_keys("z").key_up(Keys.CONTROL).perform()
        self.settle()
        self.assertEqual(keys.read_text(), before)
        self.assert_built()

    def test_play(self):
        self.begin("--style", "boxer", screen="play")
        self.click("play-capsules")
        self.press("j")
        self.wait(lambda: "hits for" in self.text("blow"))
        self.assertIn("Punch", self.text("inputs"))
        self.press(" ")
        self.wait(lambda: not self.script("return playScreen.isWaiting"))
        self.settle()
        self.screenshot("studio_play")
        tick = int(self.text("play-clock").split()[1])
        for key, step in ((".", 1), (".", 2), (",", 1), (",", 0)):
            self.press(key)
            self.wait(lambda: self.text("play-clock").startswith(f"Tick {tick + step} "))
        self.press(" ")
        self.click("dummy-blocks")
        self.wait(lambda: self.text("blow") == "")
        self.script("window.pad = { axes: [0, 0], buttons: [{}, {}, { pressed: true }] }; navigator.getGamepads = () => [null, pad]")
        self.wait(lambda: "is blocked" in self.text("blow"))
        self.script("pad.buttons = []; pad.axes = [-1, 0]")
        self.wait(lambda: "←" in self.text("inputs"))
        self.script("pad.axes = [0, 0]")
        self.click("dummy-fights")
        self.wait(lambda: self.script("return playScreen.history.some(({ hit }) => hit?.side === 1)"))

    def test_ship_and_outside_edits(self):
        self.begin(screen="ship")
        title = "<i>Rōnin</i> & co"
        self.type("about-title", title)
        self.assertEqual((self.recipe()["title"], self.text("mod-name")), (title, title))
        self.click("install")
        self.wait(lambda: "Installed in" in self.text("ship-result"))
        self.assertIn(title, (self.work / "Mods/local.ronin/mod.toml").read_text(encoding="utf-8"))
        self.screenshot("studio_ship")
        self.script("HTMLAnchorElement.prototype.click = function () { window.offered = this.download; }")
        self.click("package")
        self.wait(lambda: self.script("return window.offered") == "local.ronin.zip")
        recipe = self.recipe()
        (self.mod / "charpipe.json").write_text("{ broken")
        self.wait(lambda: "charpipe.json" in self.text("banner") and not self.find("install").is_enabled())
        self.screenshot("studio_broken")
        (self.mod / "charpipe.json").write_text(json.dumps({**recipe, "title": "From an editor"}))
        self.wait(lambda: self.text("mod-name") == "From an editor" and self.text("status") == "Saved", 90)
        self.assertFalse(self.find("undo").is_enabled())
        self.assert_built()


if __name__ == "__main__":
    unittest.main()

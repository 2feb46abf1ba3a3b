"""The preview page in headless Chromium. Set SCREENSHOTS to a folder to keep pictures of it."""

import json
import os
import shutil
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

ROOT = Path(__file__).resolve().parents[2]
TITLE = "</script><img src=x onerror=alert(1)> /*{data}*/ <!--"
MOVE = "<b>jab<i>"
LUA = """
local sf2 = require("sf2")
sf2.moves.register {
    id = "%s", animation = "animations/jab", type = "ATTACK", events = "controlled",
    conditions = { { character = require("character").warrior }, { key = "Punch" } },
    intervals = { { type = "Attack", from = 13, to = 21, attack = { edges = { "EForearm_1", "EHand_1" } } }, { name = "Uninterrupt" } },
}
"""
COUNT = """
const canvas = document.getElementById("stage"), [r, g, b] = arguments[0];
const copy = Object.assign(document.createElement("canvas"), { width: canvas.width, height: canvas.height }).getContext("2d");
copy.drawImage(canvas, 0, 0);
const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
let count = 0, sum = 0;
for (let i = 0; i < data.length; i += 4) if (data[i] === r && data[i + 1] === g && data[i + 2] === b) { count++; sum += (i / 4) % canvas.width; }
return [count, sum / count - canvas.width / 2];
"""
INK, RED, OPPONENT = (0x14, 0x11, 0x0F), (0xD9, 0x3A, 0x2B), (0x6B, 0x5D, 0x49)


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        work = tempfile.TemporaryDirectory()
        cls.addClassCleanup(work.cleanup)
        folder = Path(work.name)

        def charpipe(*arguments):
            subprocess.run([os.environ["CHARPIPE"], *arguments], cwd=folder, check=True, capture_output=True)

        charpipe("import", ROOT / "data/sample/ronin.glb", "--title", TITLE)
        charpipe("preview", "local.ronin", "--stills", "--output", "poses.json")
        jab = json.loads((folder / "poses.json").read_text())["frames"][:37]
        samples = (struct.pack("<Bi201f", 1, 67, *sum(frame[:67], [])) for frame in jab)
        (folder / "local.ronin/assets/animations").mkdir()
        (folder / "local.ronin/assets/animations/jab.bytes").write_bytes(struct.pack("<i", len(jab)) + b"".join(samples))
        (folder / "local.ronin/scripts/custom.lua").write_text(LUA % MOVE)
        charpipe("preview", "local.ronin", "--output", "played.json")
        charpipe("preview", "local.ronin")
        charpipe("preview", "local.ronin", "--animation", "builtin:uppercut", "--reaction", "knockdown", "--output", "paired.html")
        cls.paired_url = (folder / "paired.html").as_uri()
        cls.played = json.loads((folder / "played.json").read_text())["frames"]
        cls.url = (folder / "local.ronin.html").as_uri()

        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium") or shutil.which("chromium-browser")
        flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"
        for flag in flags.split() + [f"user-data-dir={folder / 'profile'}"] + ["no-sandbox"] * (os.geteuid() == 0):
            options.add_argument("--" + flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self):
        self.browser.set_window_size(1200, 800)
        self.browser.get(self.url)
        self.press(Keys.HOME)

    def tearDown(self):
        if folder := os.environ.get("SCREENSHOTS"):
            self.browser.save_screenshot(f"{folder}/{self._testMethodName}.png")
        self.assertEqual([entry for entry in self.browser.get_log("browser") if entry["level"] == "SEVERE"], [])

    def press(self, keys):
        ActionChains(self.browser).send_keys(keys).perform()

    def find(self, name):
        return self.browser.find_element(By.ID, name)

    def pixels(self, color):
        return self.browser.execute_script(COUNT, color)

    def frame(self):
        return int(self.find("scrub").get_property("value"))

    def test_loads_alone_and_draws(self):
        events = [json.loads(entry["message"])["message"] for entry in self.browser.get_log("performance")]
        sent = [event["params"] for event in events if event["method"] == "Network.requestWillBeSent"]
        urls = {each["request"]["url"] for each in sent if each["documentURL"] == self.url}
        self.assertEqual(urls - {"data:,"}, {self.url})
        self.assertGreater(self.pixels(INK)[0], 15000)

    def test_markup_stays_text(self):
        self.assertEqual(self.find("title").get_property("textContent"), TITLE)
        self.assertEqual(self.browser.title, TITLE)
        self.assertTrue(self.find("clips").text.startswith(MOVE))
        self.assertEqual(self.browser.find_elements(By.CSS_SELECTOR, "img, b, i"), [])

    def test_holds_the_evaluator_s_poses(self):
        shown = self.browser.execute_script("return [...motion.frames[20]]")
        expected = [value for node in self.played[20] for value in node[:2]]
        self.assertEqual(len(shown), len(expected))
        self.assertLess(max(abs(a - b) for a, b in zip(shown, expected)), 0.032)

    def test_scrubs_to_the_blow(self):
        self.assertEqual(self.pixels(RED)[0], 0)
        self.assertEqual(self.find("phases").text.split("\n"), ["startup 14", "active 9", "recovery 14"])
        ActionChains(self.browser).click(self.find("scrub")).perform()
        self.assertEqual(self.frame(), 18)
        self.assertIn("active", self.find("readout").text)
        count, side = self.pixels(RED)
        self.assertGreater(count, 100)
        self.press(Keys.RIGHT + Keys.LEFT + "f")
        self.assertEqual(self.frame(), 18)
        self.assertAlmostEqual(self.pixels(RED)[1], -side, delta=2)

    def test_plays_and_stops_at_the_end(self):
        self.press("l+ ")
        WebDriverWait(self.browser, 60).until(lambda _: self.find("play").text == "Play" and self.frame() == 36)
        self.press(Keys.DOWN)
        self.assertEqual(self.browser.find_element(By.CSS_SELECTOR, "[aria-current=true]").get_attribute("title"), "built-in moves")

    def test_every_toggle_changes_the_picture(self):
        self.press(Keys.RIGHT * 12)
        seen = set()
        for key in "xspehots":
            self.press(key)
            seen.add(self.browser.execute_script("return document.getElementById('stage').toDataURL()"))
        self.assertEqual(len(seen), 8)

    def test_hovering_names_a_point(self):
        x, y = self.browser.execute_script("return stage.place(motion.frames[0], 13)")
        size = self.find("stage").size
        ActionChains(self.browser).move_to_element_with_offset(self.find("stage"), x - size["width"] / 2, y - size["height"] / 2).perform()
        self.assertTrue(self.find("tooltip").text.startswith("NKnee_1 "))

    def test_draws_an_opponent_and_the_contract(self):
        self.assertEqual((self.pixels(OPPONENT)[0] > 1000, self.find("contract").text), (False, "Ticks: startup 14, active 9, recovery 14"))
        self.browser.get(self.paired_url)
        self.press(Keys.HOME)
        self.assertGreater(self.pixels(OPPONENT)[0], 5000)
        self.assertGreater(self.pixels(OPPONENT)[1], self.pixels(INK)[1] + 100)
        self.assertIn("windup 0.30 s", self.find("contract").text)
        self.assertIn("Reaction: knockdown", self.find("contract").text)
        self.assertEqual(self.find("marks").text, "cancel")

    def test_fits_a_narrow_screen(self):
        metrics = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.addCleanup(self.browser.execute_cdp_cmd, "Emulation.clearDeviceMetricsOverride", {})
        self.press(Keys.RIGHT * 16)
        self.assertLessEqual(self.browser.execute_script("return document.documentElement.scrollWidth"), 360)
        self.assertGreater(self.pixels(INK)[0], 5000)


if __name__ == "__main__":
    unittest.main()

"""What the tests of the preview page share: a mod with one scripted move, and ways to read the page."""

import json
import os
import struct
import subprocess

from browsers import ROOT, BrowserTest
from selenium.webdriver import ActionChains, Keys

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
const canvas = document.getElementById(arguments[1]), [r, g, b] = arguments[0];
const copy = Object.assign(document.createElement("canvas"), { width: canvas.width, height: canvas.height }).getContext("2d");
copy.drawImage(canvas, 0, 0);
const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
let count = 0, sum = 0;
for (let i = 0; i < data.length; i += 4) if (data[i] === r && data[i + 1] === g && data[i + 2] === b) { count++; sum += (i / 4) % canvas.width; }
return [count, sum / count - canvas.width / 2];
"""
EVALUATE = """
const script = document.createElement("script");
script.textContent = `document.currentScript.dataset.result = JSON.stringify((${arguments[0]}))`;
document.head.append(script);
script.remove();
return JSON.parse(script.dataset.result);
"""
INK, RED, OPPONENT = (0x14, 0x11, 0x0F), (0xD9, 0x3A, 0x2B), (0x6B, 0x5D, 0x49)


class PreviewTest(BrowserTest):
    more_lua = ""

    @classmethod
    def charpipe(cls, *arguments):
        subprocess.run([os.environ["CHARPIPE"], *arguments], cwd=cls.folder, check=True, capture_output=True)

    @classmethod
    def preview(cls, name, *options):
        """A page's address, or the frames of a .json."""
        cls.charpipe("preview", "local.ronin", *options, "--output", name)
        path = cls.folder / name
        return json.loads(path.read_text())["frames"] if name.endswith(".json") else path.as_uri()

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.charpipe("import", ROOT / "data/sample/ronin.glb", "--title", TITLE)
        jab = cls.preview("poses.json", "--stills")[:37]
        samples = (struct.pack("<Bi201f", 1, 67, *sum(frame[:67], [])) for frame in jab)
        mod = cls.folder / "local.ronin"
        (mod / "assets/animations").mkdir()
        (mod / "assets/animations/jab.bytes").write_bytes(struct.pack("<i", len(jab)) + b"".join(samples))
        (mod / "scripts/custom.lua").write_text(LUA % MOVE + cls.more_lua)
        cls.url = cls.preview("page.html")
        cls.paired_url = cls.preview("paired.html", "--animation", "builtin:uppercut", "--reaction", "knockdown")

    def setUp(self):
        self.load(self.url)

    def load(self, url, *size):
        self.open(url, *size)
        self.press(Keys.HOME)

    def page(self, expression):
        """Evaluated by a script of the page, since Firefox's driver cannot see the page's `const` and `let`."""
        return self.script(EVALUATE, expression)

    def pixels(self, color, canvas="stage"):
        """How many have the colour, and how far right of the middle they lie on average."""
        return self.script(COUNT, color, canvas)

    def frame(self):
        return int(self.find("scrub").get_property("value"))

    def hover(self, node):
        x, y = self.page(f"stages[0].place(motions[0].frames[clock.frameOf(0)], {node})")
        stage = self.find("stage")
        ActionChains(self.browser, duration=0).move_to_element_with_offset(stage, x - stage.size["width"] / 2, y - stage.size["height"] / 2).perform()
        return self.find("tooltip").text

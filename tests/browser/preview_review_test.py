"""The preview page as a reviewer uses it: keys after clicks, phones, several blows, sides, two moves and slow motion."""

import re

from preview_pages import INK, MOVE, OPPONENT, PreviewTest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select

LONG_NAME = "rising_dragon_of_the_northern_mountain_follow_up"
MORE_LUA = """
local function add(id, key, blows)
    local intervals = { { name = "Uninterrupt" } }
    for _, blow in ipairs(blows) do
        table.insert(intervals, { type = "Attack", from = blow[1], to = blow[2], attack = { edges = { "EForearm_1", "EHand_1" } } })
    end
    sf2.moves.register {
        id = id, animation = "animations/jab", type = "ATTACK", events = "controlled", intervals = intervals,
        conditions = { { character = require("character").warrior }, { key = key } },
    }
end
add("double", "Kick", { { 8, 11 }, { 18, 21 } })
add("%s", "Punch", { { 20, 20 } })
for i = 1, 20 do add("filler_" .. i, "Punch", { { 13, 21 } }) end
""" % LONG_NAME
LEFT_ARM, RIGHT_ARM, LEFT_LEG, RIGHT_LEG = (0xD9, 0x95, 0x1C), (0x3F, 0x8F, 0xD0), (0xB4, 0x74, 0x0C), (0x2A, 0x6A, 0xA3)
PHONES = [(360, 640), (390, 844), (667, 375), (844, 390)]
CUT_OFF = """
const shown = [...document.querySelectorAll("h1, nav button, nav small, label, #transport button, #contract, #phases span, figcaption")]
  .filter((each) => each.offsetParent && each.innerText.trim() && !each.querySelector(".crowded") && !each.matches(".crowded"));
return shown.filter((each) => each.scrollWidth > each.clientWidth + 1 && each.clientWidth > 0).map((each) => each.innerText);
"""
IN_LIST = """
const list = document.getElementById("clips").getBoundingClientRect(), box = document.querySelector("[aria-current=true]").getBoundingClientRect();
return box.top >= list.top - 1 && box.bottom <= list.bottom + 1 && box.left >= list.left - 1 && box.right <= list.right + 1;
"""
# The frames at which either fighter is missing from the canvas, or touches one of its sides.
LOST = """
const canvas = document.getElementById("stage"), scrub = document.getElementById("scrub"), lost = [];
const pen = Object.assign(document.createElement("canvas"), { width: canvas.width, height: canvas.height }).getContext("2d", { willReadFrequently: true });
for (let frame = 0; frame <= scrub.max; frame += 12) {
  scrub.value = frame;
  scrub.dispatchEvent(new Event("input"));
  pen.drawImage(canvas, 0, 0);
  const { data } = pen.getImageData(0, 0, canvas.width, canvas.height);
  for (const [r, g, b] of arguments[0]) {
    const columns = new Set();
    for (let i = 0; i < data.length; i += 4) if (data[i] === r && data[i + 1] === g && data[i + 2] === b) columns.add((i / 4) % canvas.width);
    if (columns.size === 0 || columns.has(0) || columns.has(canvas.width - 1)) lost.push(frame);
  }
}
return lost;
"""


class Review(PreviewTest):
    more_lua = MORE_LUA

    def choose(self, name):
        self.select(f"nav button[title='{name}']")[0].click()

    def chosen(self):
        return self.select("[aria-current=true]")[0].get_attribute("title")

    def phases(self):
        return [words.get_property("textContent") for words in self.select("#phases .words")]

    def test_space_plays_after_a_click(self):
        self.find("onion").click()
        self.press(" ")
        self.assertEqual((self.find("play").text, self.find("onion").is_selected()), ("Pause", True))
        self.find("forward").click()
        self.press(Keys.HOME + " ")
        self.assertEqual(self.find("play").text, "Pause")
        self.find("play").click()
        self.press(" ")
        self.assertEqual(self.find("play").text, "Pause")

    def test_space_works_a_control_reached_by_tab(self):
        self.find("loop").click()
        self.press(Keys.TAB + " ")
        self.assertEqual((self.find("play").text, self.find("slow").is_selected()), ("Play", True))

    def test_keys_work_after_the_speed_menu(self):
        Select(self.find("speed")).select_by_value("0.5")
        self.script("document.getElementById('speed').focus()")
        self.press(Keys.RIGHT * 3 + "p")
        self.assertEqual((self.frame(), self.find("points").is_selected(), self.find("speed").get_property("value")), (3, True, "0.5"))

    def test_both_fighters_stay_in_a_tall_window(self):
        for size in [(390, 844), (900, 1300)]:
            self.load(self.paired_url, *size)
            self.assertEqual(self.script(LOST, [INK, OPPONENT]), [], size)

    def test_a_phone_has_room_for_the_list_and_the_stage(self):
        for width, height in PHONES:
            with self.subTest(width=width):
                self.load(self.url, width, height)
                self.press(Keys.RIGHT * 16)
                self.screenshot(f"phone_{width}")
                self.assertTrue(self.script(IN_LIST))
                self.assertGreaterEqual(self.find("clips").size["height"], 44)
                self.assertGreaterEqual(self.find("stage").size["height"], 200)
                self.assertLessEqual(self.script("return document.documentElement.scrollWidth"), width)
                self.assertLessEqual(self.script("return document.getElementById('play').getBoundingClientRect().bottom"), height)
                self.find("left").click()
                self.assertTrue(self.find("left").is_selected())

    def test_nothing_is_cut_off(self):
        for size in [(1200, 800), *PHONES]:
            with self.subTest(size=size):
                self.load(self.url, *size)
                self.choose(LONG_NAME)
                self.press("b")
                self.assertEqual(self.script(CUT_OFF), [])
                self.assertIn("active 1,", self.find("contract").text)

    def test_up_and_down_scroll_the_list(self):
        for size in [(1200, 600), (390, 844)]:
            self.load(self.url, *size)
            for keys in [Keys.UP, Keys.DOWN, Keys.DOWN * 15]:
                self.press(keys)
                self.assertTrue(self.script(IN_LIST), (size, self.chosen()))

    def test_the_phases_of_several_blows_agree(self):
        for options in [["--paired"], ["--stills"], []]:
            with self.subTest(options=options):
                self.load(self.preview("double.html", "--clip", "double", *options))
                self.assertIn("startup 9, active 14 (blows on ticks 9-12, 19-22), recovery 14", self.find("contract").text)
                self.assertEqual(self.find("phases").text.split("\n"), ["startup 9", "active 14", "recovery 14"])
                self.assertEqual(len(self.select(".pause")), 1)
                self.press(Keys.RIGHT * 15)
                self.assertIn("active, between blows", self.find("readout").text)

    def test_the_joint_readout_is_mirrored_and_has_units(self):
        for keys, options in [("", []), ("f", ["--facing", "left"])]:
            self.press(Keys.HOME + keys)
            x, y, metres = map(float, re.fullmatch(r"NKnee_1 \(left\)\nx (\S+), y (\S+) units\n(\S+) m above the floor", self.hover(13)).groups())
            expected = self.preview("knee.json", *options)[0][13]
            self.assertAlmostEqual(x, expected[0], delta=0.1)
            self.assertAlmostEqual(y, expected[1], delta=0.1)
            self.assertAlmostEqual(metres, expected[1] * 0.0074, delta=0.01)

    def test_left_and_right_have_their_colours(self):
        self.assertEqual(self.pixels(LEFT_LEG)[0], 0)
        self.press(Keys.RIGHT * 12 + "c")
        names = self.page("show.model.pointNames")
        for name, color in [("NWrist_1", LEFT_ARM), ("NWrist_2", RIGHT_ARM), ("NAnkle_1", LEFT_LEG), ("NAnkle_2", RIGHT_LEG), ("NHead", INK)]:
            place = f"stages[0].place(motions[0].frames[12], {names.index(name)})"
            self.assertEqual(tuple(self.page(f"[...stages[0].pen.getImageData(...{place}, 1, 1).data]")[:3]), color, name)
        order = self.page("motions[0].clip.limbOrders[0]")
        self.assertLess(order.index("1"), order.index("2"), "facing right, the right arm is the nearer")

    def test_two_moves_play_side_by_side(self):
        self.assertFalse(self.find("other-stage").is_displayed())
        self.press("b" + Keys.DOWN)
        self.assertEqual((self.find("name").text, self.find("other-name").text), (self.chosen(), MOVE))
        self.choose("double")
        self.press(Keys.RIGHT * 10)
        self.assertEqual(self.phases(), ["startup 9", "active 14", "recovery 14", "startup 14", "active 9", "recovery 14"])
        self.assertRegex(self.find("readout").text, "^active .* frame 11 ")
        self.assertRegex(self.find("other-readout").text, "^startup .* frame 11 ")
        self.assertGreater(self.pixels(INK, "other-stage")[0], 5000)
        self.assertEqual(self.select("b, i"), [])
        self.press("u" + Keys.RIGHT * 14 + "c")
        self.assertRegex(self.find("readout").text, "^active .* frame 10 ")
        self.assertRegex(self.find("other-readout").text, "^active .* frame 15 ")
        self.screenshot("two_moves")
        self.press("b")
        self.assertFalse(self.find("other-stage").is_displayed())

    def test_the_shorter_of_two_moves_holds_its_end(self):
        for size in [(1200, 800), (390, 844), (844, 390)]:
            self.load(self.url, *size)
            Select(self.find("beside")).select_by_visible_text("built-in moves")
            self.press(Keys.END)
            self.screenshot(f"two_moves_{size[0]}")
            self.assertIn("frame 37 of 37", self.find("readout").text)
            self.assertGreater(self.frame(), 100)
            self.assertIn(f"frame {self.frame() + 1} of {self.frame() + 1}", self.find("other-readout").text)
            self.assertEqual(*self.page("stages.map((stage) => [stage.scale, stage.origin.y])"))

    def test_slow_motion_slows_only_the_blow(self):
        def frames_in_a_step(start):
            """Runs one animation frame of 50 ms by hand, since a busy machine keeps no time."""
            return self.page(f"seek({start}), playing = true, advance(lastTime + 50), playing = false, clock.position") - start

        self.assertAlmostEqual(frames_in_a_step(16), 3)
        self.press("m")
        self.assertAlmostEqual(frames_in_a_step(16), 0.75)
        self.assertTrue(self.find("slowed").is_displayed())
        self.assertAlmostEqual(frames_in_a_step(5), 0.75)
        self.assertAlmostEqual(frames_in_a_step(0), 3)
        self.assertAlmostEqual(frames_in_a_step(33), 3)
        self.press("-")
        self.assertAlmostEqual(frames_in_a_step(16), 0.375)

    def test_dragging_the_timeline_scrubs(self):
        scrub = self.find("scrub")
        ActionChains(self.browser).click_and_hold(scrub).move_by_offset(scrub.size["width"] // 4, 0).release().perform()
        self.assertEqual(self.frame(), 27)

"""The preview page's quick tests. tests/cli/page_test.py runs them with the main suite."""

import json
import unittest

from browsers import NAME
from preview_pages import INK, MOVE, OPPONENT, RED, TITLE, PreviewTest
from selenium.webdriver import ActionChains, Keys


class Basics(PreviewTest):
    @unittest.skipUnless(NAME == "chromium", "only its driver logs requests")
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
        self.assertEqual(self.select("img, b, i"), [])

    def test_holds_the_evaluator_s_poses(self):
        shown = self.page("[...motions[0].frames[20]]")
        expected = [value for node in self.preview("played.json")[20] for value in node[:2]]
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
        self.wait(lambda: self.find("play").text == "Play" and self.frame() == 36, 60)
        self.press(Keys.DOWN)
        self.assertEqual(self.select("[aria-current=true]")[0].get_attribute("title"), "built-in moves")

    def test_every_toggle_changes_the_picture(self):
        self.press(Keys.RIGHT * 12)
        seen = set()
        for key in "xcspehots":
            self.press(key)
            seen.add(self.script("return document.getElementById('stage').toDataURL()"))
        self.assertEqual(len(seen), 9)

    def test_hovering_names_a_point(self):
        self.assertTrue(self.hover(13).startswith("NKnee_1 "))

    def test_draws_an_opponent_and_the_contract(self):
        self.assertEqual((self.pixels(OPPONENT)[0] > 1000, self.find("contract").text), (False, "Ticks: startup 14, active 9, recovery 14"))
        self.load(self.paired_url)
        self.assertGreater(self.pixels(OPPONENT)[0], 5000)
        self.assertGreater(self.pixels(OPPONENT)[1], self.pixels(INK)[1] + 100)
        self.assertIn("windup 0.30 s", self.find("contract").text)
        self.assertIn("Reaction: knockdown", self.find("contract").text)
        self.assertEqual([mark.text for mark in self.select(".mark")], ["", "", "cancel"])

    def test_fits_a_narrow_screen(self):
        self.load(self.url, 360, 700)
        self.press(Keys.RIGHT * 16)
        self.assertLessEqual(self.script("return document.documentElement.scrollWidth"), 360)
        self.assertGreater(self.pixels(INK)[0], 5000)

"""The tracker on files as phones save them. Those with a person in them are cut from the reference footage."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from running_studio import MODEL, Studio

FOOTAGE = Path(__file__).resolve().parents[3] / "shared/video/walk-and-flip.mp4"
TRACKER = Path(os.environ["CHARPIPE_TRACKER"])
WALKER = "trim=2.6:4.1,setpts=PTS-STARTPTS,crop=800:500:640:490"  # She is alone in that part of the picture.


class Tracking(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)

    @classmethod
    def charpipe(cls, *words):
        done = subprocess.run([os.environ["CHARPIPE"], *words, "--json"], cwd=cls.folder, capture_output=True, check=False)
        report = json.loads(done.stdout)
        return done.returncode, report["result"], {each["code"] for each in report["diagnostics"] if each["severity"] != "note"}

    @classmethod
    def ffmpeg(cls, *words):
        subprocess.run([TRACKER / "env/bin/ffmpeg", "-v", "error", "-y", *words], cwd=cls.folder, check=True)


class WithoutAPerson(Tracking):
    def test_a_second_setup_does_nothing(self):
        self.assertEqual(self.charpipe("track", "--setup")[:2], (0, {"tracker": str(TRACKER), "installed": False}))

    def test_what_is_no_video_of_a_person_is_refused_and_nothing_is_written(self):
        self.ffmpeg("-f", "lavfi", "-i", "color=c=gray:s=320x240:d=0.5", "empty.mp4")
        self.ffmpeg("-f", "lavfi", "-i", "color=s=32x32:d=130:r=1", "long.mp4")
        self.ffmpeg("-f", "lavfi", "-i", "sine=d=1", "sound.mp4")
        (self.folder / "text.mp4").write_text("not a video")
        (self.folder / "list.mp4").write_text("ffconcat version 1.0\nfile empty.mp4\n")
        cases = {"empty": "nobody", "long": "too-long", "sound": "unreadable", "text": "unreadable", "list": "unreadable"}
        for name, code in cases.items():
            self.assertEqual(self.charpipe("track", name + ".mp4")[::2], (1, {"video." + code}), name)
        self.assertEqual(self.charpipe("track", "empty.mp4", "--from", "9")[::2], (1, {"move.cut"}))
        self.assertEqual(list(self.folder.glob("*.json")), [])


@unittest.skipUnless(FOOTAGE.exists(), "needs the reference material in ../shared")
class WithAPerson(Tracking):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.ffmpeg("-i", FOOTAGE, "-an", "-vf", WALKER, "-crf", "12", "plain.mp4")
        cls.plain = cls.walk_in("plain.mp4")

    @classmethod
    def walk_in(cls, video, *flags):
        """How long she walks, how far, and how far apart her ankles are a second in."""
        shutil.rmtree(cls.folder / "move", ignore_errors=True)
        status, _, codes = cls.charpipe("retarget", video, *flags, "--raw", "--output", "move")
        assert (status, codes) == (0, set()), codes
        clip = json.loads((cls.folder / "move/frames.json").read_text())
        pivot, left, right = (clip["names"].index(name) for name in ("NPivot", "NAnkle_1", "NAnkle_2"))
        frames = clip["frames"]
        return len(frames) / 60, frames[78][pivot][0] - frames[0][pivot][0], frames[75][left][0] - frames[75][right][0]

    def assert_same_walk(self, video, *flags):
        for got, wanted, slack in zip(self.walk_in(video, *flags), self.plain, (0.08, 15, 15)):
            self.assertAlmostEqual(got, wanted, delta=slack)

    def test_she_walks_forward_at_a_walking_pace(self):
        self.assertAlmostEqual(self.plain[0], 1.5, delta=0.05)
        self.assertTrue(0.7 < self.plain[1] * 0.0074 / 1.3 < 1.5, self.plain)

    def test_a_file_that_is_stored_on_its_side_under_an_awkward_name(self):
        self.ffmpeg("-i", "plain.mp4", "-vf", "transpose=clock", "-crf", "12", "turned.mp4")
        self.ffmpeg("-display_rotation", "90", "-i", "turned.mp4", "-c", "copy", "file:é 100%d: x.MOV")
        self.assert_same_walk("é 100%d: x.MOV")

    def test_a_variable_rate(self):
        self.ffmpeg("-i", "plain.mp4", "-vf", "select='lt(n,15)+not(mod(n,2))'", "-fps_mode", "vfr", "-crf", "12", "uneven.mkv")
        self.assert_same_walk("uneven.mkv")

    def test_slow_motion_by_its_tag_or_by_the_flag(self):
        slow = ["-i", "plain.mp4", "-vf", "setpts=4*PTS", "-r", "7.5", "-crf", "12", "-movflags", "use_metadata_tags"]
        self.ffmpeg(*slow, "-metadata", "com.android.capture.fps=30", "tagged.mp4")
        self.ffmpeg(*slow, "untagged.mp4")
        self.assert_same_walk("tagged.mp4")
        self.assert_same_walk("untagged.mp4", "--slow-motion", "4")

    def test_a_camera_that_follows_her_and_shakes(self):
        following = "trim=2.6:4.1,setpts=PTS-STARTPTS,crop=640:480:900-220*t:495+12*sin(9*t)"
        self.ffmpeg("-i", FOOTAGE, "-an", "-vf", following, "-crf", "12", "moving.mp4")
        self.assert_same_walk("moving.mp4")
        self.charpipe("track", "moving.mp4")
        frames = json.loads((self.folder / "moving.landmarks.json").read_text())["frames"]
        self.assertAlmostEqual(frames[-1]["camera"][0], -220 * frames[-1]["seconds"], delta=15)

    def test_the_landmarks_give_the_move_that_the_video_does_and_come_from_the_cache(self):
        kept = {file: file.stat().st_mtime_ns for file in (TRACKER / "cache").iterdir()}
        self.assertEqual(self.charpipe("track", "plain.mp4")[0], 0)
        self.assertEqual(self.walk_in("plain.landmarks.json"), self.plain)
        self.assertEqual({file: file.stat().st_mtime_ns for file in (TRACKER / "cache").iterdir()}, kept)

    def test_one_of_two_people_is_chosen(self):
        stretch = ["track", str(FOOTAGE), "--from", "2.5", "--to", "3.5"]
        status, result, codes = self.charpipe(*stretch)
        self.assertEqual((status, len(result["people"])), (0, 2))
        self.assertIn("video.several-people", codes)
        walker = 1 + max(range(2), key=lambda index: result["people"][index]["x"])
        self.assertEqual(self.charpipe(*stretch, "--person", str(walker))[::2], (0, set()))
        frames = json.loads((self.folder / "walk-and-flip.landmarks.json").read_text())["frames"]
        self.assertTrue(all(frame["points"][0][0] > 900 and 2.5 <= frame["seconds"] <= 3.5 for frame in frames))
        self.assertEqual(self.charpipe(*stretch, "--person", "3")[::2], (1, {"video.person"}))

    def test_a_video_that_is_dropped_on_the_studio_becomes_a_move(self):
        self.assertEqual(self.charpipe("import", str(MODEL), "--output", "local.ronin")[0], 0)
        studio = Studio(self.folder, "local.ronin")
        self.addCleanup(studio.stop)
        reply = studio.drop({"walk.mp4": (self.folder / "plain.mp4").read_bytes()})
        self.assertTrue(reply["ok"], reply["problems"])
        recipe = json.loads((self.folder / "local.ronin/charpipe.json").read_text())
        self.assertEqual(recipe["moves"][reply["result"]["name"]]["source"], "charpipe-sources/walk.mp4")
        self.assertIn("show", studio.ask("move", name=reply["result"]["name"], source=True)["source"])
        self.assertEqual(self.charpipe("build", "local.ronin", "--check")[0], 0)

    def test_footage_without_feet_is_refused(self):
        self.ffmpeg("-i", "plain.mp4", "-vf", "crop=800:330:0:0", "-crf", "12", "waist.mp4")
        self.assertEqual(self.charpipe("track", "waist.mp4")[::2], (1, {"video.feet-unseen"}))

    def test_a_copy_that_was_cut_short_warns(self):
        self.ffmpeg("-i", "plain.mp4", "-c", "copy", "-movflags", "faststart", "whole.mp4")
        whole = (self.folder / "whole.mp4").read_bytes()
        (self.folder / "short.mp4").write_bytes(whole[: len(whole) * 3 // 4])
        self.assertEqual(self.charpipe("track", "short.mp4")[::2], (0, {"video.damaged"}))

"""The review tools on videos that ffmpeg makes here. Each frame's brightness tells its number."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

WIDTH, HEIGHT, FRAMES = 320, 180, 50
JOINTS = {"nose": "NHeadF"} | {
    f"{side}_{joint}": f"{point}_{number}"
    for side, number in (("left", 1), ("right", 2))
    for joint, point in {
        "ear": "NHeadS",
        "shoulder": "NShoulder",
        "elbow": "NElbow",
        "wrist": "NWrist",
        "hip": "NHip",
        "knee": "NKnee",
        "ankle": "NAnkle",
        "heel": "NHeel",
        "foot_index": "NToeTip",
    }.items()
}


def grey_of(frame: int) -> int:
    return 40 + 4 * frame


def seconds_of(frame: int) -> float:
    """The rate halves part of the way through."""
    return (frame + max(0, frame - 30)) / 30


class Review(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        tracker = os.environ.get("CHARPIPE_TRACKER", "")
        search = os.pathsep.join([f"{tracker}/env/bin", f"{tracker}/env/Library/bin", os.environ["PATH"]])
        self.ffmpeg_path = shutil.which("ffmpeg", path=search) or "ffmpeg"

    def charpipe(self, *words: str, status: int = 0) -> Any:
        command = [os.path.abspath(os.environ["CHARPIPE"]), *words, "--json"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout)
        return json.loads(done.stdout)

    def ffmpeg(self, words: str, given: bytes = b"") -> bytes:
        command = [self.ffmpeg_path, "-v", "error", "-y", *words.split()]
        return subprocess.run(command, cwd=self.folder, input=given, capture_output=True, check=True).stdout

    def film(self, name: str) -> None:
        """As a phone does: lying on its side, at a varying rate, and not from time 0. A red band marks the top."""
        band = bytes([255, 0, 0]) * (HEIGHT // 6)
        frames = b"".join((band + bytes([grey_of(i)]) * (3 * HEIGHT - len(band))) * WIDTH for i in range(FRAMES))
        self.ffmpeg(
            f"-f rawvideo -pix_fmt rgb24 -s {HEIGHT}x{WIDTH} -r 30 -i - -vf setpts=N+max(0\\,N-30) "
            "-fps_mode passthrough -c:v libx264 -crf 5 -pix_fmt yuv420p stored.mp4",
            frames,
        )
        self.ffmpeg("-display_rotation -90 -i stored.mp4 -c copy -output_ts_offset 3 turned.mp4")
        (self.folder / "turned.mp4").rename(self.folder / name)

    def pixel(self, picture: str, x: str, y: str) -> list[int]:
        return list(self.ffmpeg(f"-i {picture} -vf format=rgb24,crop=1:1:{x}:{y} -frames:v 1 -f rawvideo -"))

    def write_landmarks(self, video: str, width: int = WIDTH) -> None:
        self.charpipe("retarget", "builtin:front_kick", "--output", "truth")
        truth = json.loads((self.folder / "truth/frames.json").read_text())
        frames = []
        for i in range(FRAMES):
            pose = truth["frames"][min(max(0, round(60 * seconds_of(i)) - 20), len(truth["frames"]) - 1)]
            places = [pose[truth["names"].index(point)] for point in JOINTS.values()]
            points = [[100 + 0.62 * x, 172 - 0.62 * y, -0.62 * z, 1] for x, y, z in places]
            frames.append({"seconds": round(seconds_of(i), 3), "points": points})
        head = {"format": "charpipe landmarks", "version": 1, "video": video, "width": width, "height": HEIGHT}
        content = head | {"focal_pixels": 50000, "names": list(JOINTS), "frames": frames}
        (self.folder / "kick.landmarks.json").write_text(json.dumps(content))

    def test_a_sheet_takes_frames_by_their_times_and_upright(self) -> None:
        name = "-a b%03d,'é'[x];.mp4"
        self.film(name)
        for frame in (0, 17, 41, FRAMES - 1):
            real = f"{seconds_of(frame) / 2:.2f}"
            words = ["--sheet", "one.png", "--from", real, "--frames", "1", "--slow-motion", "2"]
            (shown,) = self.charpipe("track", "./" + name, *words)["result"]["frames"]
            self.assertEqual(shown["frame"], frame)
            self.assertAlmostEqual(shown["time"], seconds_of(frame) / 2, places=3)
            self.assertAlmostEqual(self.pixel("one.png", "300", "ih-40")[1], grey_of(frame), delta=2)
            red, green, _ = self.pixel("one.png", "300", "ih-170")
            self.assertGreater(red - green, 200)
        frames = self.charpipe("track", "./" + name, "--sheet", "all.png", "--frames", "5")["result"]["frames"]
        for i, shown in enumerate(frames):
            self.assertAlmostEqual(shown["time"], seconds_of(FRAMES - 1) * i / 4, delta=0.034)
        frames = self.charpipe("track", "./" + name, "--sheet", "all.png", "--frames", "120")["result"]["frames"]
        self.assertEqual([shown["frame"] for shown in frames], list(range(FRAMES)))

    def test_a_sheet_refuses_what_is_not_there(self) -> None:
        self.film("kick.mp4")
        (self.folder / "text.mp4").write_text("not a video")
        for words, code in ((["kick.mp4", "--from", "9"], "move.cut"), (["text.mp4"], "video.unreadable")):
            refusal = self.charpipe("track", *words, "--sheet", "sheet.png", status=1)
            self.assertEqual(refusal["diagnostics"][0]["code"], code)
        self.assertFalse((self.folder / "sheet.png").exists())

    def test_the_movie_shows_the_cut_four_times_slower(self) -> None:
        self.film("kick.mp4")
        self.write_landmarks("kick.mp4")
        made = self.charpipe("retarget", "kick.landmarks.json", "--from", "0.2", "--to", "1.6", "--review", "look")
        self.assertTrue(made["result"]["review"]["has_footage"])
        self.assertEqual(len(made["result"]["review"]["files"]), 6)
        greys = self.ffmpeg("-i look/side-by-side.mp4 -vf format=rgb24,crop=1:1:iw/8:ih/2 -f rawvideo -")[1::3]
        self.assertAlmostEqual(len(greys) / 30, 4 * 1.4, delta=0.3)
        self.assertAlmostEqual(greys[0], grey_of(6), delta=3)
        self.assertAlmostEqual(greys[4 * 15 + 1], grey_of(21), delta=5)
        self.assertAlmostEqual(greys[-1], grey_of(39), delta=3)

    def test_another_video_is_not_drawn_under_the_track(self) -> None:
        self.film("kick.mp4")
        self.write_landmarks("kick.mp4", width=400)
        made = self.charpipe("track", "kick.landmarks.json", "--review", "look")
        self.assertFalse(made["result"]["review"]["has_footage"])
        self.assertIn("review.no-footage", [each["code"] for each in made["diagnostics"]])


if __name__ == "__main__":
    unittest.main()

"""Moves made from video, against the motion that was filmed.

CHARPIPE_FOOTAGE names a folder that keeps the footage and its tracks between runs; delete NAME.landmarks.json there to
track again.
"""

import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from camera import Points
from footage import FPS, TIMED_SHOT, Shot, make_footage, scored_shots
from harness import CHARPIPE, Word, combined, measure_together, report_of, succeeded, table

GAME_POINTS = {"shoulder": "NShoulder", "elbow": "NElbow", "wrist": "NWrist", "hip": "NHip", "knee": "NKnee", "ankle": "NAnkle"}
BONES = (("shoulder", "elbow"), ("elbow", "wrist"), ("hip", "knee"), ("knee", "ankle"))
LEAST_SEEN_SHARE = 1 / 3  # Of a bone's length. One that points at the viewer has no angle to speak of.
SAME_STRIKE_SECONDS = 0.25
LATE_FRAMES = 2
SOURCES = ("Video", "Exact landmarks", "True 3D motion")


@dataclass
class Score:
    degrees: Points | None = None  # The mean error of each of BONES; None if no move could be made.
    even_degrees: float = 0  # Their mean against the truth with even bones.
    late_frames: float | None = None  # None if no strike of that limb is found near the true one.
    false_strikes: int = 0
    failed_checks: list[str] | None = None  # None without that strike's move.

    def cells(self) -> list[str]:
        strike = "missed" if self.late_frames is None else f"{self.late_frames:+.1f}"
        return [
            "no move" if self.degrees is None else f"{self.degrees.mean():.1f}",
            strike + (f", {self.false_strikes} false" if self.false_strikes else ""),
            "no move" if self.failed_checks is None else ", ".join(self.failed_checks) or "pass",
        ]


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def angle_errors(move: Path, truth: Any) -> Points:
    """Each video frame that the move covers counts once, so a hit-stop weighs no more than the rest."""
    made, source_seconds = read_json(move / "frames.json"), read_json(move / "retarget.json")["source_seconds"]
    seconds = np.arange(len(truth["frames"])) / truth["fps"]
    covered = (seconds >= source_seconds[0]) & (seconds <= source_seconds[-1])
    true_joints, made_points = np.array(truth["frames"])[covered], np.array(made["frames"])

    def errors(bone: tuple[str, str], side: str, suffix: str) -> Points:
        start, end = (true_joints[:, truth["names"].index(f"{side}_{joint}")] for joint in bone)
        true = end - start
        start, end = (made_points[:, made["names"].index(GAME_POINTS[joint] + suffix)] for joint in bone)
        x, y = (np.interp(seconds[covered], source_seconds, (end - start)[:, axis]) for axis in (0, 1))
        turn = np.arctan2(true[:, 0] * y - true[:, 1] * x, true[:, 0] * x + true[:, 1] * y)
        seen = np.hypot(true[:, 0], true[:, 1]) >= LEAST_SEEN_SHARE * np.linalg.norm(true, axis=1)
        return np.asarray(np.degrees(abs(turn[seen])))

    return np.array([np.concatenate([errors(bone, "left", "_1"), errors(bone, "right", "_2")]).mean() for bone in BONES])


def with_even_bones(truth: Any) -> Any:
    """The two bones of a fighter's limb are of one length, so it cannot have both a person's reach and their angles."""
    joints = np.array(truth["frames"])
    for side in ("left", "right"):
        for limb in (("shoulder", "elbow", "wrist"), ("hip", "knee", "ankle")):
            root, middle, end = (joints[:, truth["names"].index(f"{side}_{joint}")] for joint in limb)
            upper, lower, reach = (np.linalg.norm(span, axis=1, keepdims=True) for span in (middle - root, end - middle, end - root))
            bend = np.cross(np.cross(end - root, middle - root), end - root)
            bend /= np.linalg.norm(bend, axis=1, keepdims=True).clip(1e-12)
            middle[:] = (root + end) / 2 + bend * np.sqrt(((upper + lower) ** 2 - reach**2).clip(0)) / 2
    return {**truth, "frames": joints}


def is_same_strike(found: Any, true: Any) -> bool:
    return bool(found["limb"] == true["limb"] and abs(found["time"] - true["seconds"]) <= SAME_STRIKE_SECONDS)


def score(take: list[Word], truth: Any, move: Path) -> Score:
    def retarget(*arguments: Word) -> Any:
        shutil.rmtree(move, ignore_errors=True)
        report = report_of("retarget", *take, *arguments, "--output", move)
        return report if (move / "frames.json").exists() else None

    true = truth["strike"]
    strikes = (report_of("inspect", *take) or {}).get("strikes", [])
    result = Score(false_strikes=sum(not any(is_same_strike(found, other) for other in (true, *truth["other_strikes"])) for found in strikes))
    if near := {abs(found["time"] - true["seconds"]): found for found in strikes if is_same_strike(found, true)}:
        strike = near[min(near)]
        cut = ["--strike", str(strike["number"])]
        result.late_frames = (strike["time"] - true["seconds"]) * truth["fps"]
        if report := retarget(*cut, "--damage", "0.1"):
            result.failed_checks = [name for name, check in report["checks"].items() if not check["ok"]]
    else:
        # A missed strike is named by hand, or the worst tracks would drop out of the mean.
        cut = ["--from", str(true["seconds"] - 0.45), "--to", str(true["seconds"] + 0.45), "--hit", str(true["seconds"]), "--limb", true["limb"]]
    if retarget(*cut, "--no-blend"):
        result.degrees = angle_errors(move, truth)
        result.even_degrees = float(angle_errors(move, with_even_bones(truth)).mean())
    return result


def summary(name: str, scores: list[Score]) -> list[object]:
    degrees = np.array([each.degrees for each in scores if each.degrees is not None])
    late = [abs(each.late_frames) for each in scores if each.late_frames is not None]
    angles = ["-"] * 4
    if len(degrees):
        even = sum(each.even_degrees for each in scores) / len(degrees)
        angles = [f"{degrees.mean():.1f}", f"{degrees.mean(1).max():.1f}", " / ".join(f"{bone:.1f}" for bone in degrees.mean(0)), f"{even:.1f}"]
    in_time, passed = sum(round(frames, 1) <= LATE_FRAMES for frames in late), sum(each.failed_checks == [] for each in scores)
    return [name, f"{len(degrees)} of {len(scores)}", *angles, len(late), in_time, sum(each.false_strikes for each in scores), passed]


def print_scores(shots: list[Shot], scores: dict[str, list[Score]]) -> None:
    heading = " | ".join(f"{source}: degrees | Frames late | Checks" for source in scores)
    table(f"Shot | {heading}", ([shot.name, *(cell for each in scores.values() for cell in each[i].cells())] for i, shot in enumerate(shots)))
    rows = []
    for source, each in scores.items():
        for view, is_off in (("from the side", False), ("30 degrees off", True)):
            rows.append(summary(f"{source}, {view}", [one for shot, one in zip(shots, each) if bool(shot.off_degrees) == is_off]))
        rows.append(summary(f"{source}, all", each))
    table(f"From | Moves | Mean degrees | Worst shot | Upper arm / forearm / thigh / shank | Mean with even bones | Strikes on the right limb | Within {LATE_FRAMES} frames | False strikes | Pass every check", rows)


def print_speed(video_file: Path, tracker: Path, work: Path) -> None:
    # The same tools in another folder have an empty cache, and the real one is kept.
    uncached = work / "uncached"
    uncached.mkdir()
    for entry in tracker.iterdir():
        if entry.name != "cache":
            (uncached / entry.name).symlink_to(entry)
    runs = []
    for _ in range(3):
        for folder in (uncached / "cache", work / "timed"):
            shutil.rmtree(folder, ignore_errors=True)
        runs.append(measure_together(CHARPIPE, "retarget", video_file, "--strike", "1", "--damage", "0.1", "--output", work / "timed", CHARPIPE_TRACKER=str(uncached)))
    run = succeeded(combined(runs))
    print(f"\n{TIMED_SHOT.clip.seconds:g} s of {TIMED_SHOT.height}p at {FPS} fps becomes a move in {run.seconds:.1f} s and {run.megabytes:.0f} MB.")


def video(work: Path) -> None:
    succeeded(measure_together(CHARPIPE, "track", "--setup"))
    tracker = Path(report_of("track", "--setup")["tracker"])
    folder = Path(os.environ.get("CHARPIPE_FOOTAGE", work / "footage"))
    folder.mkdir(parents=True, exist_ok=True)
    shots = scored_shots()
    for shot in (*shots, TIMED_SHOT):
        make_footage(shot, folder, tracker / "env/bin/ffmpeg", work)
    scores: dict[str, list[Score]] = {source: [] for source in SOURCES}
    for shot in shots:
        truth, tracked = read_json(folder / f"{shot.name}.truth.json"), folder / f"{shot.name}.landmarks.json"
        if not tracked.exists():
            report_of("track", folder / f"{shot.name}.mp4", "--output", tracked)
        takes: list[list[Word]] = [[tracked], [folder / f"{shot.name}.exact.landmarks.json"], [folder / truth["motion"], "--action", shot.clip.take]]
        for source, take in zip(SOURCES, takes):
            scores[source].append(score(take, truth, work / "move"))
    print_scores(shots, scores)
    print_speed(folder / f"{TIMED_SHOT.name}.mp4", tracker, work)

"""Run with a file that holds a request. Writes the landmarks, or a refusal, to the file that the request names.

A quick model follows everyone. A slow one then looks again at the person who was chosen, in crops that do not lag.
Each line of standard output says what is being done.
"""

import bisect
import json
import math
import sys
import threading
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Optional

import cv2
import numpy as np
from track_camera import Camera
from track_footage import Array, Footage, Refusal, open_footage
from track_models import BODY, NAMES, Crop, Detector, Landmarker, Sighting
from track_people import Follower, Person

LONGEST_SIDE = 1280
MOST_WORKERS = 4  # Each holds a model of its own.


def tell(footage: Footage, doing: str, seconds: float) -> None:
    share = (seconds - footage.from_seconds) / (footage.to_seconds - footage.from_seconds)
    print(f"{doing}, {share:.0%}", flush=True)


class CloseLook:
    """The slow model on several threads, which load it while the quick one is at work."""

    def __init__(self, models: str, workers: int) -> None:
        self.own, self.workers = threading.local(), workers
        self.pool = ThreadPoolExecutor(workers, initializer=self.load, initargs=(models,))
        for _ in range(workers):
            self.pool.submit(int)

    def load(self, models: str) -> None:
        self.own.model = Landmarker(models, "pose_landmark_heavy")
        self.own.model.look(np.zeros((16, 16, 3), np.uint8), Crop(np.zeros(2), 16, 0))

    def look(self, picture: Array, crop: Crop) -> Optional[Sighting]:
        model: Landmarker = self.own.model
        return model.look(picture, crop)

    def at(self, person: Person, footage: Footage) -> dict[int, Optional[Sighting]]:
        known = sorted(person.seen)
        looks: dict[int, Future[Optional[Sighting]]] = {}
        waiting: deque[Future[Optional[Sighting]]] = deque()
        for frame, (seconds, picture) in enumerate(footage.frames(LONGEST_SIDE)):
            tell(footage, "tracking", seconds)
            if known[0] <= frame <= known[-1]:
                looks[frame] = self.pool.submit(self.look, picture, crop_in(person, known, frame))
                waiting.append(looks[frame])
            if len(waiting) > 2 * self.workers:
                waiting.popleft().result()
        return {frame: look.result() for frame, look in looks.items()}


def crop_in(person: Person, known: list[int], frame: int) -> Crop:
    if frame in person.seen:
        return person.seen[frame].crop
    after = bisect.bisect(known, frame)
    start, end = person.seen[known[after - 1]].crop, person.seen[known[after]].crop
    share = (frame - known[after - 1]) / (known[after] - known[after - 1])
    turn = start.turn + math.remainder(end.turn - start.turn, math.tau) * share
    return Crop(start.centre + (end.centre - start.centre) * share, start.side + (end.side - start.side) * share, turn)


def combined(quick: Optional[Sighting], slow: Optional[Sighting]) -> Optional[Array]:
    """The slow model's answer, trusted as far as the quick one bears it out."""
    if not quick or not slow:
        alone = slow or quick
        return alone.points * (1, 1, 1, 0.5) if alone else None
    gaps = np.linalg.norm(quick.points[:, :2] - slow.points[:, :2], axis=1) / slow.crop.side
    agreement = np.exp(-np.square(gaps / 0.04))
    points = slow.points.copy()
    points[:, :3] += (quick.points[:, :3] - points[:, :3]) * (0.3 * agreement[:, None])
    points[:, 3] *= 0.5 + 0.5 * agreement
    return points


def describe(person: Person, times: list[float], size: tuple[int, int]) -> dict[str, float]:
    first = person.seen[min(person.seen)]
    tall = float(np.median([np.ptp(each.points[BODY, 1]) for each in person.seen.values()]))
    x, y = first.crop.centre / size
    facts = {"from": times[min(person.seen)], "to": times[max(person.seen)], "x": x, "y": y, "height": tall / size[1]}
    return {key: round(float(value), 2) for key, value in facts.items()}


def track(request: dict[str, Any]) -> dict[str, Any]:
    footage = open_footage(request)
    size, models = footage.size_within(LONGEST_SIDE), request["models"]
    cv2.setNumThreads(1)
    close_look = CloseLook(models, min(request["jobs"], MOST_WORKERS))
    follower = Follower(Detector(models, "pose_detection"), Landmarker(models, "pose_landmark_full"), size)
    camera, shifts = Camera(size), []
    for frame, (seconds, picture) in enumerate(footage.frames(LONGEST_SIDE)):
        tell(footage, "looking for people", seconds)
        follower.add(seconds / footage.slow_motion, picture)
        shifts.append(camera.add(picture, [each.crop for each in follower.in_frame(frame)]))
    follower.recent.clear()
    if len(shifts) < 2:
        raise Refusal("video.unreadable", "this has fewer than two pictures" + "".join(f": {each}" for each in footage.faults[:1]))
    people = follower.ranked()
    if not people:
        raise Refusal("video.nobody", "nobody was found in the video")
    if request["person"] > len(people):
        raise Refusal("video.person", f"there is no person {request['person']}: the video has {len(people)}")

    person, scale = people[request["person"] - 1], footage.width / size[0]
    frames = []
    for frame, slow in close_look.at(person, footage).items():
        points = combined(person.seen.get(frame), slow)
        x, y, degrees, zoom = shifts[frame]
        frames.append(
            {
                "seconds": round(follower.times[frame] * footage.slow_motion, 5),
                "camera": [round(x * scale, 2), round(y * scale, 2), round(degrees, 3), round(zoom, 5)],
                "points": None if points is None else np.round(points * (scale, scale, scale, 1), 2).tolist(),
            }
        )
    landmarks = {
        "format": "charpipe landmarks",
        "version": 1,
        "width": footage.width,
        "height": footage.height,
        "slow_motion": footage.slow_motion,
        "people": [describe(each, follower.times, size) for each in people],
        "person": request["person"],
        "names": NAMES,
        "frames": frames,
    }
    return {"landmarks": landmarks, "damage": footage.faults[0] if footage.faults else None}


def main(request_file: str) -> None:
    with open(request_file, encoding="utf-8") as file:
        request = json.load(file)
    try:
        answer = track(request)
    except Refusal as refusal:
        answer = {"refusal": refusal.args[0], "message": refusal.args[1]}
    with open(request["output"], "w", encoding="utf-8") as file:
        json.dump(answer, file, separators=(",", ":"))


if __name__ == "__main__":
    main(sys.argv[1])

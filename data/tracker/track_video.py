"""Run with a file that holds a request. Writes the landmarks, or a refusal, to the file that the request names.

A quick model follows everyone. A slow one then looks again at the person who was chosen, in crops that do not lag.
Each line of standard output says what is being done.
"""

import bisect
import json
import math
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Optional

import cv2
import numpy as np
from track_camera import Camera
from track_footage import Array, Footage, Refusal, open_footage
from track_models import BODY, NAMES, Crop, Detector, Landmarker, Sighting
from track_people import Follower, Person

LONGEST_SIDE = 1280


def tell(footage: Footage, doing: str, seconds: float) -> None:
    share = (seconds - footage.from_seconds) / (footage.to_seconds - footage.from_seconds)
    print(f"{doing}, {share:.0%}", flush=True)


def crop_in(person: Person, frame: int) -> Crop:
    if frame in person.seen:
        return person.seen[frame].crop
    known = sorted(person.seen)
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
    points[:, :2] += (quick.points[:, :2] - points[:, :2]) * (0.3 * agreement[:, None])
    points[:, 2] += (quick.points[:, 2] - points[:, 2]) * 0.4
    points[:, 3] *= 0.5 + 0.5 * agreement
    return points


def describe(person: Person, times: list[float], size: tuple[int, int]) -> dict[str, float]:
    first = person.seen[min(person.seen)]
    tall = float(np.median([np.ptp(each.points[BODY, 1]) for each in person.seen.values()]))
    x, y = first.crop.centre / size
    facts = {"from": times[min(person.seen)], "to": times[max(person.seen)], "x": x, "y": y, "height": tall / size[1]}
    return {key: round(float(value), 2) for key, value in facts.items()}


def look_closely(model: Landmarker, person: Person, frame: int, picture: Array) -> None:
    person.seen_closely[frame] = model.look(picture, crop_in(person, frame), in_a_mirror=frame % 2 == 1)


def chosen_from(people: list[Person], number: int) -> Person:
    if not people:
        raise Refusal("video.nobody", "nobody was found in the video")
    if number > len(people):
        raise Refusal("video.person", f"there is no person {number}: the video has {len(people)}")
    return people[number - 1]


def track(request: dict[str, Any]) -> dict[str, Any]:
    footage = open_footage(request)
    size, models = footage.size_within(LONGEST_SIDE), request["models"]
    cv2.setNumThreads(request["jobs"])
    with ThreadPoolExecutor(1) as helper:
        loading = helper.submit(Landmarker, models, "pose_landmark_heavy")
        follower = Follower(Detector(models, "pose_detection"), Landmarker(models, "pose_landmark_full"), size)
    camera, shifts, slow_model = Camera(size), [], loading.result()
    for frame, (seconds, picture) in enumerate(footage.frames(LONGEST_SIDE)):
        tell(footage, "tracking", seconds)
        follower.add(seconds / footage.slow_motion, picture)
        shifts.append(camera.add(picture, [each.crop for each in follower.in_frame(frame)]))
        # Someone who is alone will most likely be chosen, and then the video need not be decoded again.
        if len(present := [each for each in follower.people if frame in each.seen]) == 1:
            look_closely(slow_model, present[0], frame, picture)
    follower.recent.clear()
    damage = footage.faults[0] if footage.faults else None
    if len(shifts) < 2:
        raise Refusal("video.unreadable", "this has fewer than two pictures" + (f": {damage}" if damage else ""))

    people = follower.ranked()
    person, scale = chosen_from(people, request["person"]), footage.width / size[0]
    stretch = range(min(person.seen), max(person.seen) + 1)
    if missing := set(stretch) - set(person.seen_closely):
        for frame, (seconds, picture) in zip(range(max(missing) + 1), footage.frames(LONGEST_SIDE)):
            tell(footage, "looking again", seconds)
            if frame in missing:
                look_closely(slow_model, person, frame, picture)
    frames = []
    for frame in stretch:
        points = combined(person.seen.get(frame), person.seen_closely[frame])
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
    return {"landmarks": landmarks, "damage": damage}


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

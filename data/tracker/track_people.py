"""Finds everyone in a video, and follows each from frame to frame."""

import itertools
import math
from collections import deque
from dataclasses import dataclass, field
from typing import Optional

import numpy as np
from track_footage import Array
from track_models import BODY, Crop, Detector, Landmarker, Sighting

MOST_AT_ONCE = 4
LONGEST_LOSS_SECONDS = 1.5
SAME_PERSON_GAP = 0.07


@dataclass
class Person:
    seen: dict[int, Sighting] = field(default_factory=dict)  # By frame.
    seen_closely: dict[int, Optional[Sighting]] = field(default_factory=dict)  # By the slow model.

    def prominence(self) -> float:
        return float(sum(each.crop.side * each.points[BODY, 3].mean() for each in self.seen.values()))

    def is_echo_of(self, other: "Person") -> bool:
        """A second reading of one body, such as of its upper half alone."""
        pairs = [(each.crop, other.seen[frame].crop) for frame, each in self.seen.items() if frame in other.seen]
        return 2 * sum(math.dist(own.centre, theirs.centre) < 0.2 * theirs.side for own, theirs in pairs) > len(self.seen)

    def expected(self, known: int, frame: int) -> Crop:
        """The crop of a known frame, carried on as it was moving."""
        step = 1 if frame > known else -1
        crop, before = self.seen[known].crop, self.seen.get(known - 2 * step)
        if before is None:
            return crop
        share = min(abs(frame - known), 10) / 2
        spin = math.remainder(crop.turn - before.crop.turn, math.tau)
        return Crop(crop.centre + (crop.centre - before.crop.centre) * share, crop.side, crop.turn + spin * min(share, 3) / 2)


def middles(span: int, side: float) -> list[float]:
    """Of overlapping squares that cover a span."""
    if span <= side:
        return [span / 2]
    return list(np.linspace(side / 2, span - side / 2, math.ceil((span - side) / (0.7 * side)) + 1))


def tiles_of(width: int, height: int) -> list[Crop]:
    """The detector sees only people who fill much of its square, so it is shown squares of three sizes."""
    tiles = []
    for side in sorted({max(width, height), min(width, height), 0.6 * min(width, height)}, reverse=True):
        tiles += [Crop(np.array(centre), side, 0.0) for centre in itertools.product(middles(width, side), middles(height, side))]
    return tiles


class Follower:
    def __init__(self, detector: Detector, landmarker: Landmarker, size: tuple[int, int]) -> None:
        self.detector, self.landmarker = detector, landmarker
        self.tiles = itertools.cycle(tiles_of(*size))
        self.people: list[Person] = []
        self.times: list[float] = []  # Real seconds.
        self.recent: deque[Array] = deque(maxlen=56)  # So that someone who is found late can be followed back.

    def in_frame(self, frame: int) -> list[Sighting]:
        return [person.seen[frame] for person in self.people if frame in person.seen]

    def look(self, picture: Array, frame: int, crop: Crop) -> Optional[Sighting]:
        return self.landmarker.look(picture, crop, in_a_mirror=frame % 2 == 0)

    def add(self, seconds: float, picture: Array) -> None:
        frame = len(self.times)
        self.times.append(seconds)
        self.recent.append(picture)
        # Those who were just seen go first, so that nobody who was lost takes their place.
        for person in sorted(self.people, key=lambda each: -max(each.seen)):
            # What was only glimpsed is not looked for long.
            last = max(person.seen)
            if seconds - self.times[last] < LONGEST_LOSS_SECONDS and frame - last <= len(person.seen):
                self.follow(person, last, frame, picture)
        count = len(self.in_frame(frame))
        for _ in range(3 if count == 0 else 1 if count < MOST_AT_ONCE and frame % 4 == 0 else 0):
            for crop in self.detector.find(picture, next(self.tiles)):
                self.consider(crop, frame, picture)

    def follow(self, person: Person, known: int, frame: int, picture: Array) -> bool:
        crop = person.expected(known, frame)
        gap = abs(frame - known)
        # Someone who is lost may be turning over, so other turns are tried: a few in each frame.
        for turn in (0.0, 0.8, -0.8) if gap == 1 else (0.0, gap * 2.4):
            sighting = self.look(picture, frame, Crop(crop.centre, crop.side, crop.turn + turn))
            if sighting and turn != 0:
                sighting = self.look(picture, frame, sighting.crop)
            if sighting and 0.5 < sighting.crop.side / crop.side < 2 and not self.is_taken(sighting, frame):
                person.seen[frame] = sighting
                return True
        return False

    def is_taken(self, sighting: Sighting, frame: int) -> bool:
        return any(sighting.gap_to(other) < SAME_PERSON_GAP for other in self.in_frame(frame))

    def consider(self, crop: Crop, frame: int, picture: Array) -> None:
        """The detector also fires on parts of those who are known."""
        known = self.in_frame(frame)
        first = None if any(other.covers(crop.centre) for other in known) else self.look(picture, frame, crop)
        sighting = first and self.look(picture, frame, first.crop)
        if not sighting or sighting.presence < 0.9 or any(other.covers(sighting.crop.centre) for other in known):
            return
        person = Person({frame: sighting})
        for back in range(1, len(self.recent)):
            if not self.follow(person, frame - back + 1, frame - back, self.recent[-1 - back]):
                break
        if earlier := self.lost_near(person):
            earlier.seen.update(person.seen)
        else:
            self.people.append(person)

    def lost_near(self, person: Person) -> Optional[Person]:
        """Whoever was lost shortly before this person appeared, and could have got there."""
        first = min(person.seen)
        crop = person.seen[first].crop

        def distance(other: Person) -> float:
            last = max(other.seen)
            seconds, left = self.times[first] - self.times[last], other.seen[last].crop
            if not 0 < seconds < LONGEST_LOSS_SECONDS or not 0.5 < left.side / crop.side < 2:
                return math.inf
            return math.dist(left.centre, crop.centre) / crop.side / (0.3 + 2 * seconds)

        near = [other for other in self.people if distance(other) < 1]
        return min(near, key=distance) if near else None

    def ranked(self) -> list[Person]:
        """The largest and longest seen first. A glimpse is more often a bush than a person."""
        least_seconds = min(0.5, (self.times[-1] - self.times[0]) / 2) if self.times else 0
        lasting = [each for each in self.people if self.times[max(each.seen)] - self.times[min(each.seen)] >= least_seconds]
        ranked = sorted((each for each in lasting if len(each.seen) > 1), key=lambda each: -each.prominence())
        return [each for rank, each in enumerate(ranked) if not any(map(each.is_echo_of, ranked[:rank]))]

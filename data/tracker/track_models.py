"""MediaPipe's pose models, which OpenCV runs: one finds people, and the others place 33 landmarks in a crop."""

import math
import os
from dataclasses import dataclass
from typing import Optional

import cv2
import numpy as np
from track_footage import Array

SIDED = ["ear", "mouth", "shoulder", "elbow", "wrist", "pinky", "index", "thumb", "hip", "knee", "ankle", "heel", "foot_index"]
NAMES = ["nose"] + [f"{side}_eye{part}" for side in ("left", "right") for part in ("_inner", "", "_outer")]
NAMES += [f"{side}_{part}" for part in SIDED for side in ("left", "right")]
OPPOSITES = [NAMES.index(name.replace("left", "right") if "left" in name else name.replace("right", "left")) for name in NAMES]
BODY = [0, *range(11, 17), *range(23, 29)]  # The nose and the limbs' joints.


@dataclass
class Crop:
    """A square of the picture that holds a person upright, with the hips in its middle."""

    centre: Array
    side: float
    turn: float  # Radians by which the person leans clockwise.

    @staticmethod
    def around(hips: Array, top: Array) -> "Crop":
        rise = top - hips
        return Crop(hips, max(16.0, 2.5 * math.hypot(*rise)), math.atan2(rise[0], -rise[1]))

    def to_picture(self, pixels: int) -> Array:
        """The 2 by 3 map from a cut of that many pixels."""
        cos, sin = (self.side / pixels * part(self.turn) for part in (math.cos, math.sin))
        axes = np.array([[cos, -sin], [sin, cos]])
        return np.column_stack([axes, self.centre - axes @ (pixels / 2, pixels / 2)])

    def cut(self, picture: Array, pixels: int) -> Array:
        # Sampled finer and then averaged, since aliasing makes landmarks jitter.
        fine = pixels * (2 if self.side > 1.5 * pixels else 1)
        place = self.to_picture(fine)
        place[:, 2] += place[:, :2] @ (0.5, 0.5) - 0.5  # OpenCV counts from the middle of a pixel.
        cut = cv2.warpAffine(picture, place, (fine, fine), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        return np.asarray(cv2.resize(cut, (pixels, pixels), interpolation=cv2.INTER_AREA), np.float32)[None] / 255


@dataclass
class Sighting:
    points: Array  # For each landmark: x, y and depth in pixels, and a confidence.
    presence: float  # How likely it is that the crop held anyone.
    crop: Crop  # The one that suits this pose.

    def covers(self, place: Array) -> bool:
        return bool(np.linalg.norm(self.points[BODY, :2] - place, axis=1).min() < 0.15 * self.crop.side)

    def gap_to(self, other: "Sighting") -> float:
        """As a share of the body's size."""
        return float(np.linalg.norm(self.points[BODY, :2] - other.points[BODY, :2], axis=1).mean()) / self.crop.side


def chance(logits: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


class Model:
    PIXELS = 0  # Along a side of its input.

    def __init__(self, folder: str, name: str) -> None:
        # OpenCV's own importer lacks an operator of the detector, and runs the others at under half the speed.
        self.net = cv2.dnn.readNetFromModelOptimizer(os.path.join(folder, name + ".tflite"), "")
        self.run(np.zeros((1, self.PIXELS, self.PIXELS, 3), np.float32), ["Identity"])  # The first run compiles it.

    def run(self, image: Array, outputs: list[str]) -> list[Array]:
        self.net.setInput(image)
        return [output[0] for output in self.net.forward(outputs)]


class Detector(Model):
    PIXELS = 224
    ANCHORS = np.array(
        [(x + 0.5, y + 0.5, cells) for cells, each in ((28, 2), (14, 2), (7, 6)) for y, x, _ in np.ndindex(cells, cells, each)]
    )

    def find(self, picture: Array, tile: Crop) -> list[Crop]:
        boxes, logits = self.run(tile.cut(picture, self.PIXELS) * 2 - 1, ["Identity", "Identity_1"])
        place, found = tile.to_picture(self.PIXELS), list[Crop]()
        for index in np.argsort(-logits[:, 0])[:20]:
            if chance(logits[index, 0]) < 0.4:
                break
            anchor = self.ANCHORS[index, :2] / self.ANCHORS[index, 2] * self.PIXELS
            crop = Crop.around(*(place @ (*(boxes[index, at : at + 2] + anchor), 1) for at in (4, 6)))
            if all(math.dist(crop.centre, other.centre) > 0.2 * other.side for other in found):
                found.append(crop)
        return found


class Landmarker(Model):
    PIXELS = 256

    def look(self, picture: Array, crop: Crop, in_a_mirror: bool) -> Optional[Sighting]:
        """The models make other mistakes on a mirror image, so looking both ways evens them out."""
        image, place = crop.cut(picture, self.PIXELS), crop.to_picture(self.PIXELS)
        if in_a_mirror:
            image, place = image[:, :, ::-1].copy(), place @ [[-1, 0, self.PIXELS], [0, 1, 0], [0, 0, 1]]
        marks, presence, heat, metres = self.run(image, ["Identity", "Identity_1", "Identity_3", "Identity_4"])
        marks, metres = marks.reshape(39, 5).astype(float), metres.reshape(39, 3)[:33].astype(float)
        if presence[0] < 0.5 or not np.isfinite(marks).all():
            return None
        sureness = self.sharpen(marks, heat)
        flat = marks[:, :2] @ place[:, :2].T + place[:, 2]
        # The landmarks in metres have the better depth.
        pixels_per_metre = marks[BODY, :2].std(axis=0).sum() / max(metres[BODY, :2].std(axis=0).sum(), 1e-3)
        depth = metres[:, 2] * pixels_per_metre * crop.side / self.PIXELS
        # A hidden joint is guessed, but still better than not at all.
        confidence = (0.3 + 0.7 * chance(marks[:, 3])) * chance(marks[:, 4]) * np.clip(sureness + 0.3, 0, 1)
        points = np.column_stack([flat[:33], depth, confidence[:33]])
        return Sighting(points[OPPOSITES] if in_a_mirror else points, float(presence[0]), Crop.around(flat[33], flat[34]))

    def sharpen(self, marks: Array, heat: Array) -> Array:
        """Moves each landmark to the middle of the heat around it, and returns the heights of that."""
        cell, reach = self.PIXELS / len(heat), np.arange(-3, 4)
        columns, rows = (np.floor(marks[:, axis, None] / cell).astype(int) + reach for axis in (0, 1))
        rows, columns = np.broadcast_arrays(rows[:, :, None], columns[:, None, :])
        inside = (np.minimum(rows, columns) >= 0) & (np.maximum(rows, columns) < len(heat))
        near = chance(heat[rows * inside, columns * inside, np.arange(len(marks))[:, None, None]]) * inside
        heights = near.max(axis=(1, 2))
        for axis, cells in enumerate((columns, rows)):
            middles = (near * cells).sum(axis=(1, 2)) / (near.sum(axis=(1, 2)) + 1e-9) * cell
            marks[:, axis] = np.where(heights >= 0.5, middles, marks[:, axis])
        return np.asarray(heights)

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

    def gap_to(self, other: "Sighting") -> float:
        """As a share of the body's size."""
        return float(np.linalg.norm(self.points[BODY, :2] - other.points[BODY, :2], axis=1).mean()) / self.crop.side


def chance(logits: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -30, 30))))


class Model:
    """Each thread needs its own."""

    def __init__(self, folder: str, name: str) -> None:
        # OpenCV's own importer lacks an operator of the detector, and runs the others at under half the speed.
        self.net = cv2.dnn.readNetFromModelOptimizer(os.path.join(folder, name + ".tflite"), "")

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

    def look(self, picture: Array, crop: Crop) -> Optional[Sighting]:
        outputs = ["Identity", "Identity_1", "Identity_3", "Identity_4"]
        marks, presence, heat, metres = self.run(crop.cut(picture, self.PIXELS), outputs)
        marks, metres = marks.reshape(39, 5).astype(float), metres.reshape(39, 3)[:33].astype(float)
        if presence[0] < 0.5 or not np.isfinite(marks).all():
            return None
        sureness = np.array([self.sharpen(marks[index], heat[:, :, index]) for index in range(39)])
        place = crop.to_picture(self.PIXELS)
        flat = marks[:, :2] @ place[:, :2].T + place[:, 2]
        # The landmarks in metres have the better depth.
        pixels_per_metre = marks[BODY, :2].std(axis=0).sum() / max(metres[BODY, :2].std(axis=0).sum(), 1e-3)
        depth = metres[:, 2] * pixels_per_metre * crop.side / self.PIXELS
        # A hidden joint is guessed, but still better than not at all.
        confidence = (0.3 + 0.7 * chance(marks[:, 3])) * chance(marks[:, 4]) * np.clip(sureness + 0.3, 0, 1)
        return Sighting(np.column_stack([flat[:33], depth, confidence[:33]]), float(presence[0]), Crop.around(flat[33], flat[34]))

    def sharpen(self, mark: Array, heat: Array) -> float:
        """Moves a landmark to the middle of the heat around it, and returns the height of that."""
        cell = self.PIXELS / len(heat)
        column, row = (mark[:2] // cell).astype(int)
        if not (0 <= column < len(heat) and 0 <= row < len(heat)):
            return 0.0
        rows, columns = (np.arange(max(0, at - 3), min(len(heat), at + 4)) for at in (row, column))
        near = chance(heat[np.ix_(rows, columns)])
        if near.max() >= 0.5:
            mark[:2] = np.array([near.sum(axis=0) @ columns, near.sum(axis=1) @ rows]) / near.sum() * cell
        return float(near.max())

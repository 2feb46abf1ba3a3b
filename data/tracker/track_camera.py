"""How the camera moves, from corners of the background."""

import math

import cv2
import numpy as np
from track_footage import Array
from track_models import Crop

LONGEST_SIDE = 480
FEWEST_CORNERS = 15


class Camera:
    """Corners are followed from a key picture for as long as they last, so that a still camera does not drift."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.scale = min(1.0, LONGEST_SIDE / max(size))
        self.size = (round(size[0] * self.scale), round(size[1] * self.scale))
        self.grey: Array = np.zeros(0)
        self.corners: Array = np.zeros((0, 2), np.float32)
        self.in_first = self.corners  # Where the first picture would show them, from its centre.
        self.at_key = 0
        self.to_first: Array = np.eye(2, 3)

    def add(self, picture: Array, people: list[Crop]) -> list[float]:
        """Returns the shift in the picture's pixels, the turn in degrees and the zoom."""
        grey = cv2.resize(cv2.pyrDown(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)), self.size)
        background = np.full_like(grey, 255)
        for crop in people:
            cv2.circle(background, [round(at * self.scale) for at in crop.centre], round(crop.side * self.scale * 0.45), 0, -1)
        centre = np.array(self.size, np.float32) / 2
        if len(self.corners) >= FEWEST_CORNERS:
            moved, found, _ = cv2.calcOpticalFlowPyrLK(self.grey, grey, self.corners, None, winSize=(15, 15))
            x, y = np.clip(moved.astype(int), 0, np.array(self.size) - 1).T
            kept = (found[:, 0] == 1) & (background[y, x] > 0)
            self.corners, self.in_first = moved[kept], self.in_first[kept]
        if len(self.corners) >= FEWEST_CORNERS:
            fitted, agrees = cv2.estimateAffinePartial2D(self.corners - centre, self.in_first, ransacReprojThreshold=1.5)
            kept = agrees[:, 0] == 1
            self.corners, self.in_first = self.corners[kept], self.in_first[kept]
            if len(self.corners) >= FEWEST_CORNERS:
                self.to_first = fitted
        if len(self.corners) < max(2 * FEWEST_CORNERS, self.at_key / 2):
            fresh = cv2.goodFeaturesToTrack(grey, 150, 0.02, 10, mask=background)
            self.corners = np.zeros((0, 2), np.float32) if fresh is None else fresh[:, 0]
            self.in_first = ((self.corners - centre) @ self.to_first[:, :2].T + self.to_first[:, 2]).astype(np.float32)
            self.at_key = len(self.corners)
        self.grey = grey
        (cos, _, x), (sin, _, y) = self.to_first
        return [float(x / self.scale), float(y / self.scale), math.degrees(math.atan2(sin, cos)), math.hypot(cos, sin)]

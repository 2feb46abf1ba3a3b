"""A phone's camera in an empty room. Lengths are metres, Y is up and the floor is Y = 0."""

from dataclasses import dataclass
from math import cos, radians, sin, tan

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]
UP = np.array([0.0, 1.0, 0.0])
FIELD_DEGREES = 68  # Across the picture: a 26 mm lens.
PITCH_DEGREES = 3  # Down.
FILLED_SHARE = 0.8  # Of the picture's width and height that the joints may span, which leaves room for hair and fists.


@dataclass
class Camera:
    width: int
    height: int
    position: Points
    axes: Points  # Its rows are right, up and back.

    @property
    def focal_pixels(self) -> float:
        return self.width / 2 / tan(radians(FIELD_DEGREES / 2))

    def project(self, points: Points) -> Points:
        """Pixels from the top left, and the distance ahead."""
        seen = (points - self.position) @ self.axes.T
        ahead = -seen[..., 2]
        return np.stack([self.width / 2 + self.focal_pixels * seen[..., 0] / ahead, self.height / 2 - self.focal_pixels * seen[..., 1] / ahead, ahead], -1)


def camera_for(points: Points, toward_camera: Points, eye_height: float, width: int, height: int) -> Camera:
    """The nearest one, in a level direction from the points' middle, that has them all in view."""
    back = toward_camera * cos(radians(PITCH_DEGREES)) + UP * sin(radians(PITCH_DEGREES))
    right = np.cross(UP, toward_camera)
    middle = (points.min(0) + points.max(0)) / 2 * (1 - UP) + UP * eye_height
    half = np.array([width, height]) / 2
    for distance in np.arange(2, 20, 0.1):
        camera = Camera(width, height, middle + toward_camera * distance, np.array([right, np.cross(back, right), back]))
        if (abs(camera.project(points)[:, :2] - half) < half * FILLED_SHARE).all():
            return camera
    raise ValueError("no camera has the whole motion in view")


def backdrop(camera: Camera, seed: int) -> bytes:
    """A floor of boards and a mottled wall 7 m ahead, as raw RGB."""
    random = np.random.default_rng(seed)
    shades = random.uniform(-1, 1, (64, 64))

    def shade(u: Points, v: Points) -> Points:
        return np.asarray(shades[np.floor(u).astype(int) % 64, np.floor(v).astype(int) % 64])

    x, y = np.meshgrid(np.arange(camera.width) + 0.5 - camera.width / 2, camera.height / 2 - 0.5 - np.arange(camera.height))
    rays = np.stack([x, y, np.full_like(x, -camera.focal_pixels)], -1) @ camera.axes
    right, ahead = camera.axes[0], np.cross(UP, camera.axes[0])
    to_wall, to_floor = 7 / (rays @ ahead), camera.position[1] / np.maximum(-rays[..., 1], 1e-9)
    hit = camera.position + rays * np.minimum(to_wall, to_floor)[..., None]
    along, away, up = hit @ right, hit @ ahead, hit[..., 1]
    boards = 1 + 0.1 * shade(along * 7, away * 0.7) + 0.04 * shade(along * 50, away * 5)
    bricks = 1 + 0.04 * shade(along * 2.5 + np.floor(up * 5) / 2, up * 5) + 0.025 * shade(along * 25, up * 25) - 0.03 * up
    colors = np.where((to_floor < to_wall)[..., None], boards[..., None] * [150, 120, 88], bricks[..., None] * random.uniform(175, 205, 3))
    return bytes(colors.clip(0, 255).astype(np.uint8).tobytes())

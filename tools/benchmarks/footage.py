"""Videos with known answers: corpus characters that do corpus kicks and punches before a camera."""

import json
import struct
import subprocess
from dataclasses import dataclass
from math import cos, radians, sin
from pathlib import Path
from typing import Any

import numpy as np

from camera import UP, Camera, Points, backdrop, camera_for
from harness import PROBE, SHARED, Word, report_of

FPS = 30
CHARACTERS = ("valid_meshopt.glb", "m2m_sintel.glb")  # Those that have both their textures and a real build.
BLOWS = {"cmu_135_04": (1, 2, 3), "cmu_135_07": (2, 3, 4), "cmu_135_09": (1, 2), "boxing_toes": (1, 6, 8, 11)}


@dataclass(frozen=True)
class Clip:
    model: str
    take: str
    strike: int
    seconds: float = 2.4  # The strike is in the middle.

    @property
    def name(self) -> str:
        return f"{self.take}-{self.strike}-{Path(self.model).stem}" + (f"-{self.seconds:g}s" if self.seconds != Clip.seconds else "")


@dataclass(frozen=True)
class Shot:
    clip: Clip
    side: str  # Of the blow's line, as the performer has it: left or right.
    off_degrees: int  # From square to that line, toward the target.
    height: int = 720

    @property
    def name(self) -> str:
        return f"{self.clip.name}-{self.side}" + (f"-{'front' if self.off_degrees > 0 else 'back'}{abs(self.off_degrees)}" if self.off_degrees else "")


def scored_shots() -> list[Shot]:
    """Characters, sides and directions take turns at different rates, so that none goes with one kind of blow."""
    blows = [(take, strike) for take, strikes in BLOWS.items() for strike in strikes]
    clips = [Clip(CHARACTERS[(i + i // 4) % len(CHARACTERS)], *blow) for i, blow in enumerate(blows)]
    return [Shot(clip, ("right", "left")[i // 2 % 2], off) for i, clip in enumerate(clips) for off in (0, -30 if i % 3 == 0 else 30)]


TIMED_SHOT = Shot(Clip(CHARACTERS[0], "cmu_135_07", 3, seconds=5), "right", 0, height=1080)


def probe(*arguments: Word, keep_open: tuple[int, ...] = ()) -> Any:
    return json.loads(subprocess.run([PROBE, *arguments], stdout=subprocess.PIPE, check=True, pass_fds=keep_open).stdout)


def perform(clip: Clip, glb: Path) -> list[dict[str, Any]]:
    """Puts the capture on the character, uncleaned and at its own speed. Returns its strikes, the chosen one first."""
    take = SHARED / f"corpus/motion/{clip.take}.bvh"
    strikes = report_of("inspect", take)["strikes"]
    start = round(strikes[clip.strike - 1]["time"] - clip.seconds / 2, 2)
    cut = ("--raw", "--from", str(start), "--to", str(start + clip.seconds))
    report_of("export", SHARED / "corpus/models" / clip.model, "--clip", take, *cut, "--no-own-animations", "--force", "--output", glb)
    strikes.sort(key=lambda strike: strike["number"] != clip.strike)
    return [{"seconds": round(s["time"] - start, 4), "limb": s["limb"], "kind": s["kind"]} for s in strikes if 0 <= s["time"] - start <= clip.seconds]


def materials_of(glb: Path, ffmpeg: Path, work: Path) -> list[dict[str, Any]]:
    """Their pictures become PNG files, since the library does not decode WebP."""
    data = glb.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    gltf, buffer = json.loads(data[20 : 20 + length]), data[28 + length :]
    materials: list[dict[str, Any]] = []
    for index, material in enumerate(gltf["materials"]):
        looks = material.get("pbrMetallicRoughness", {})
        materials.append({"color": [share ** (1 / 2.2) for share in looks.get("baseColorFactor", [1, 1, 1])[:3]], "picture": None})
        if "baseColorTexture" in looks:
            texture = gltf["textures"][looks["baseColorTexture"]["index"]]
            view = gltf["bufferViews"][gltf["images"][texture.get("extensions", {}).get("EXT_texture_webp", texture)["source"]]["bufferView"]]
            picture = work / f"material{index}.png"
            pixels = "rgb24" if material.get("alphaMode", "OPAQUE") == "OPAQUE" else "rgba"
            # The painter takes the nearest texel, so a large picture would sparkle.
            convert: list[Word] = [ffmpeg, "-v", "error", "-y", "-i", "-", "-vf", "scale=512:512:flags=area", "-pix_fmt", pixels, picture]
            subprocess.run(convert, input=buffer[view.get("byteOffset", 0) :][: view["byteLength"]], check=True)
            materials[-1]["picture"] = str(picture)
    return materials


def film(glb: Path, camera: Camera, frames: int, video: Path, ffmpeg: Path, work: Path) -> None:
    (work / "backdrop.rgb").write_bytes(backdrop(camera, sum(glb.name.encode())))
    view = {"width": camera.width, "height": camera.height, "focal_pixels": camera.focal_pixels, "position": list(camera.position), "right": list(camera.axes[0]), "up": list(camera.axes[1])}
    write_json(work / "shot.json", {**view, "frames": frames, "fps": FPS, "backdrop": str(work / "backdrop.rgb"), "materials": materials_of(glb, ffmpeg, work)})
    raw = ("-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{camera.width}x{camera.height}", "-r", str(FPS), "-i", "-")
    h264 = ("-c:v", "libx264", "-preset", "veryfast", "-crf", "20", "-threads", "1", "-pix_fmt", "yuv420p")
    with subprocess.Popen([ffmpeg, "-v", "error", "-y", *raw, *h264, video], stdin=subprocess.PIPE) as encoder:
        assert encoder.stdin
        probe("film", glb, work / "shot.json", f"/dev/fd/{encoder.stdin.fileno()}", keep_open=(encoder.stdin.fileno(),))
    if encoder.returncode != 0:
        raise subprocess.CalledProcessError(encoder.returncode, ffmpeg)


def exact_landmarks(names: list[str], joints: Points, camera: Camera, video: Path) -> dict[str, Any]:
    points = camera.project(joints)
    hips_ahead = points[:, [names.index("left_hip"), names.index("right_hip")], 2].mean(1, keepdims=True)
    points[..., 2] = (points[..., 2] - hips_ahead) * camera.focal_pixels / hips_ahead
    frames = [{"seconds": round(i / FPS, 6), "points": [[*point, 1] for point in frame]} for i, frame in enumerate(points.round(3).tolist())]
    size = {"width": camera.width, "height": camera.height, "focal_pixels": round(camera.focal_pixels, 3)}
    return {"format": "charpipe landmarks", "version": 1, "video": video.name, **size, "names": names, "frames": frames}


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value), encoding="utf-8")


def make_footage(shot: Shot, folder: Path, ffmpeg: Path, work: Path) -> None:
    """Writes the clip's GLB, and the shot's .mp4, .exact.landmarks.json and .truth.json, unless the last is there."""
    glb, video, truth = folder / f"{shot.clip.name}.glb", folder / f"{shot.name}.mp4", folder / f"{shot.name}.truth.json"
    if truth.exists():
        return
    strike, *others = perform(shot.clip, glb)
    count = round(shot.clip.seconds * FPS)
    paths = probe("landmarks", glb, str(count), str(FPS))
    names, joints = list(paths), np.array(list(paths.values())).swapaxes(0, 1)

    at_strike = dict(zip(names, joints[round(strike["seconds"] * FPS)]))
    tip = at_strike[strike["limb"].replace("foot", "ankle").replace("hand", "wrist")]
    blow = (tip - (at_strike["left_hip"] + at_strike["right_hip"]) / 2) * (1 - UP)
    blow /= np.linalg.norm(blow)
    axes = np.array([blow, UP, np.cross(blow, UP)])
    toward_camera = axes[2] * cos(radians(shot.off_degrees)) * (1 if shot.side == "right" else -1) + blow * sin(radians(shot.off_degrees))
    chest_height = 0.9 * joints[:, names.index("left_shoulder"), 1].max()
    camera = camera_for(joints.reshape(-1, 3), toward_camera, chest_height, shot.height * 16 // 9, shot.height)

    film(glb, camera, count, video, ffmpeg, work)
    write_json(folder / f"{shot.name}.exact.landmarks.json", exact_landmarks(names, joints, camera, video))
    seen_from = {"position": list(axes @ camera.position), "axes": (camera.axes @ axes.T).tolist(), "focal_pixels": camera.focal_pixels}
    write_json(truth, {"fps": FPS, "motion": glb.name, "strike": strike, "other_strikes": others, "camera": seen_from, "names": names, "frames": (joints @ axes.T).round(5).tolist()})

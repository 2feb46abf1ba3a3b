"""A video's frames, upright and with their times, as ffmpeg decodes them."""

import json
import queue
import re
import subprocess
import threading
from dataclasses import dataclass
from fractions import Fraction
from typing import IO, Any, Iterator, Optional

import numpy as np

Array = np.ndarray[Any, Any]


class Refusal(Exception):
    """A diagnostic's code, and its message."""


def ratio(text: str) -> float:
    """0 for what ffprobe does not know."""
    try:
        return float(Fraction(text.replace(":", "/")))
    except (ValueError, ZeroDivisionError):
        return 0.0


@dataclass
class Footage:
    ffmpeg: str
    source: list[str]  # The arguments that name the file.
    width: int  # As a player shows it.
    height: int
    slow_motion: float
    from_seconds: float  # Of the video, not real ones.
    to_seconds: float

    def size_within(self, longest_side: int) -> tuple[int, int]:
        scale = min(1.0, longest_side / max(self.width, self.height))
        return max(2, 2 * round(self.width * scale / 2)), max(2, 2 * round(self.height * scale / 2))

    def frames(self, longest_side: int) -> Iterator[tuple[float, Array]]:
        """Seconds from the first frame, and RGB pictures. A rate far over 60 a real second is thinned."""
        width, height = self.size_within(longest_side)
        filters = [
            "setpts=PTS-STARTPTS",
            f"trim=start={self.from_seconds:.6f}:end={self.to_seconds + 0.001:.6f}",
            f"select='isnan(prev_selected_t)+gte(t-prev_selected_t,{self.slow_motion / 75:.6f})'",
            f"scale={width}:{height}:flags=bilinear",
            "format=yuv420p",  # Scaling and converting in two steps takes half the time.
            "showinfo=checksum=0",
        ]
        command = [self.ffmpeg, "-nostdin", "-nostats", "-hide_banner", "-loglevel", "level+info"]
        command += ["-filter_threads", "1", *self.source]
        command += ["-map", "0:V:0", "-vf", ",".join(filters), "-fps_mode", "passthrough"]
        command += ["-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
        times: "queue.Queue[Optional[float]]" = queue.Queue()
        self.faults.clear()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as decoder:
            assert decoder.stdout and decoder.stderr
            listener = threading.Thread(target=self.listen, args=(decoder.stderr, times), daemon=True)
            listener.start()
            while len(pixels := decoder.stdout.read(width * height * 3)) == width * height * 3:
                if (seconds := times.get()) is not None:
                    yield seconds, np.frombuffer(pixels, np.uint8).reshape(height, width, 3)
            listener.join()

    def listen(self, log: IO[bytes], times: "queue.Queue[Optional[float]]") -> None:
        for line in log:
            if shown := re.match(rb"\[Parsed_showinfo.* pts_time:(\S+)", line):
                times.put(float(shown[1]))
            elif fault := re.search(rb"\[(?:error|fatal)\] (.*)", line):
                self.faults.append(fault[1].decode(errors="replace").strip())
        times.put(None)

    def __post_init__(self) -> None:
        self.faults: list[str] = []  # What the last decoding met.


def open_footage(request: dict[str, Any]) -> Footage:
    # A playlist that is named like a video must not lead to other files or to the network.
    containers = "mov,matroska,avi,asf,mpeg,mpegts,flv,ogg,gif"
    source = ["-protocol_whitelist", "file", "-format_whitelist", containers, "-i", "file:" + request["video"]]
    command = [request["ffprobe"], "-v", "error", "-select_streams", "V:0", "-show_streams", "-show_format", "-of", "json"]
    probe = subprocess.run(command + source, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    if probe.returncode != 0:
        reason = probe.stderr.decode(errors="replace").strip().rpartition(": ")[2]
        raise Refusal("video.unreadable", f"ffmpeg cannot read this as a video: {reason}")
    facts = json.loads(probe.stdout.decode(errors="replace"))
    if not facts["streams"] or not facts["streams"][0].get("width"):
        raise Refusal("video.unreadable", "the file has no pictures")
    stream = facts["streams"][0]
    width, height = round(stream["width"] * (ratio(stream.get("sample_aspect_ratio", "")) or 1)), stream["height"]
    if any(round(side.get("rotation", 0)) % 180 == 90 for side in stream.get("side_data_list", [])):
        width, height = height, width

    # Android stores slow motion at the rate for playing, and tags it with the rate at which it was filmed.
    filmed = ratio(facts["format"].get("tags", {}).get("com.android.capture.fps", ""))
    tagged = filmed / (ratio(stream.get("avg_frame_rate", "")) or 30)
    slow_motion = request["slow_motion"] or (round(tagged, 2) if tagged > 1.5 else 1.0)
    real_seconds = ratio(facts["format"].get("duration", "")) / slow_motion
    first, last = request["from"], min(request["to"] or np.inf, real_seconds or latest_seconds(request))
    if first >= last:
        raise Refusal("move.cut", f"there is nothing to track from {first:.2f} s: the video ends at {last:.2f} s")
    if last - first > request["most_seconds"]:
        raise Refusal("video.too-long", f"at {last - first:.0f} s, this is over the limit of {request['most_seconds']} s")
    return Footage(request["ffmpeg"], source, width, height, slow_motion, first * slow_motion, last * slow_motion)


def latest_seconds(request: dict[str, Any]) -> float:
    """Where to stop in a file that does not say how long it is, as a browser's recording does not."""
    return float(request["from"] + request["most_seconds"])

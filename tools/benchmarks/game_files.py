"""Validating, baking and previewing files in the game's own formats."""

import json
import struct
import subprocess
import sys
from pathlib import Path
from statistics import median

from harness import CHARPIPE, PROBE, RIG, SHARED, Word, measure, seconds_of, succeeded, table


def workload(work: Path) -> None:
    if not (work / "skin.xml").exists():
        subprocess.run([sys.executable, "-B", SHARED / "benchmarks/workload.py", RIG, work], check=True, capture_output=True)


def formats(work: Path) -> None:
    workload(work)

    def row(name: str, python: str, rounds: int, *arguments: Word) -> list[object]:
        # In turn, so that a busy spell of the machine slows both alike.
        pairs = [(seconds_of(CHARPIPE, *arguments), seconds_of(sys.executable, "-c", python)) for _ in range(rounds)]
        ours, theirs = median(pair[0] for pair in pairs), median(pair[1] for pair in pairs)
        return [name, f"{ours:.3f}", f"{measure(CHARPIPE, *arguments, repeats=1).megabytes:.0f}", f"{theirs:.3f}", f"{theirs / ours:.1f}"]

    skin, frames = work / "skin.xml", work / "frames.json"
    table(
        "Work | charpipe, s | MB | Python's bare parse, s | Times faster",
        [
            row("Validate a 3,000-node skin and a 600-sample clip", f"import xml.etree.ElementTree as E; E.parse({str(skin)!r})", 51,
                "validate", "--rig", RIG, "--skin", skin, "--animation", work / "clip.bytes"),
            row("Bake 25,000 frames", f"import json; json.load(open({str(frames)!r}))", 7, "bake", frames, "--rig", RIG, "--output", work / "baked.bytes"),
        ],
    )


def preview(work: Path) -> None:
    workload(work)
    samples, sample_bytes = 120, 809
    short = work / "short.bytes"
    short.write_bytes(struct.pack("<i", samples) + (work / "clip.bytes").read_bytes()[4 : 4 + samples * sample_bytes])

    def row(extension: str) -> list[object]:
        output = work / f"preview.{extension}"
        run = succeeded(measure(CHARPIPE, "preview", "--rig", RIG, "--skin", work / "skin.xml", "--animation", short, "--output", output))
        return [f".{extension}", f"{run.seconds:.2f}", f"{run.megabytes:.0f}", f"{output.stat().st_size / 1e6:.2f}"]

    table("A 2-second clip on a 3,000-node skin | Seconds | MB of memory | MB of output", map(row, ("html", "png", "gif")))
    posing = json.loads(subprocess.check_output([PROBE, "pose", RIG, work / "skin.xml", work / "clip.bytes"]))
    print(f"\nPosing that skin once takes {posing['microseconds']:.0f} microseconds on one core.")

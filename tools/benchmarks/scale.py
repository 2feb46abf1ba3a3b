"""How time and memory grow when the input is ten times its usual size."""

import subprocess
from pathlib import Path
from typing import Callable

from harness import CHARPIPE, PROBE, SHARED, Run, measure, succeeded, table


def long_take(path: Path, minutes: int) -> Path:
    """A karate take played forwards, then backwards, and so on, so that it never jumps."""
    head, motion = (SHARED / "corpus/motion/cmu_135_07.bvh").read_text(encoding="utf-8").split("MOTION")
    _, frame_time, _calibration, *frames = motion.strip().splitlines()
    count, cycle = round(minutes * 60 / float(frame_time.split()[-1])), frames + frames[::-1]
    path.write_text(f"{head}MOTION\nFrames: {count}\n{frame_time}\n" + "".join(cycle[i % len(cycle)] + "\n" for i in range(count)), encoding="utf-8")
    return path


def scale(work: Path) -> None:
    model, output = SHARED / "corpus/models/m2m_sintel.glb", work / "local.out"

    def importing(triangles: int) -> Run:
        subprocess.run([PROBE, "densify", CHARPIPE, model, work / "dense.glb", str(triangles)], check=True, capture_output=True)
        return measure(CHARPIPE, "import", work / "dense.glb", "--output", output, clear=output)

    def inspecting(minutes: int) -> Run:
        return measure(CHARPIPE, "inspect", long_take(work / "long.bvh", minutes), repeats=3)

    def retargeting(minutes: int) -> Run:
        return measure(CHARPIPE, "retarget", long_take(work / "long.bvh", minutes), "--strike", "20", "--output", output, repeats=3, clear=output)

    def row(name: str, usual: int, run: Callable[[int], Run]) -> list[object]:
        small, large = succeeded(run(usual)), succeeded(run(10 * usual))
        return [name.format(f"{usual:,}"), *(f"{each.seconds:.2f} s, {each.megabytes:.0f} MB" for each in (small, large)),
                f"{large.seconds / small.seconds:.1f}", f"{large.megabytes / small.megabytes:.1f}"]

    table(
        "Work | As stated | At ten times the size | Growth of time | Of memory",
        (row(*case) for case in (("Import {} triangles", 50_000, importing), ("Inspect a take of {} minutes", 3, inspecting),
                                 ("Retarget a strike from {} minutes", 3, retargeting))),
    )

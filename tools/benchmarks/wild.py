"""Files that charpipe was not written around."""

import json
import subprocess
from pathlib import Path

from harness import BLENDER, CHARPIPE, PROBE, SHARED, table


def fbx(work: Path) -> None:
    files = sorted(path for path in SHARED.rglob("*.fbx") if path.stat().st_size > 0)
    listings = [work / f"{index}.json" for index in range(len(files))]
    for file, listing in zip(files, listings):
        listing.write_bytes(subprocess.check_output([PROBE, "positions", CHARPIPE, file]))
    script = Path(__file__).with_name("blender_positions.py")
    printed = subprocess.check_output([*BLENDER[:-2], script, "--", *listings], text=True, stderr=subprocess.DEVNULL)
    results = [json.loads(line.partition(" ")[2]) for line in printed.splitlines() if line.startswith("RESULT ")]

    def share(error: float | None, size: float) -> str:
        return "" if error is None else f"{100 * error / size:.3f}"

    table("File | Vertices, % of its size off | Joints in motion", ([Path(each["file"]).name, share(each["vertices"], each["size"]), share(each["joints"], each["size"])] for each in results))
    print(f"\ncharpipe reads all {len(files)} files, and Blender {len(results)}.")

"""Files that charpipe was not written around."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from typing import Any

from harness import BLENDER, CHARPIPE, PROBE, SHARED, table

MODEL_EXTENSIONS = (".fbx", ".glb", ".gltf", ".obj", ".pmd", ".pmx", ".smd")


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


def wild(work: Path) -> None:
    clips, bare, mod = sorted((SHARED / "game/clips").glob("*.bytes")), work / "bare.glb", work / "local.wild"
    overlaps: list[float] = []

    def imported(model: Path) -> Any:
        shutil.rmtree(mod, ignore_errors=True)
        return json.loads(subprocess.run([CHARPIPE, "import", model, "--output", mod, "--json"], capture_output=True).stdout)

    def row(model: Path) -> list[object]:
        report = imported(model)
        codes = sorted({f"`{each['code']}`" for each in report["diagnostics"] if each["severity"] != "note"})
        cells: list[object] = [model.relative_to(SHARED / "wild"), report["result"]["verdict"], ", ".join(codes)]
        if not report["ok"] or any(each["code"].startswith("rigging.") for each in report["diagnostics"]):
            return [*cells, "", ""]
        subprocess.run([PROBE, "strip", CHARPIPE, model, bare], check=True, capture_output=True)
        verdict = imported(bare)["result"]["verdict"]
        if verdict == "refused":
            return [*cells, verdict, ""]
        overlaps.append(json.loads(subprocess.check_output([PROBE, "rigging", CHARPIPE, model, *clips]))["overlap"])
        return [*cells, verdict, f"{overlaps[-1]:.3f}"]

    table("Model | Verdict | Warnings or errors | Stripped of its rig | Overlap", map(row, sorted(path for path in (SHARED / "wild").rglob("*") if path.suffix in MODEL_EXTENSIONS)))
    print(f"\nThe median overlap of the stripped models is {median(overlaps):.3f}.")


def strikes(_work: Path) -> None:
    print()
    sys.stdout.flush()
    subprocess.run([sys.executable, SHARED / "strikes/score.py", CHARPIPE], check=True)

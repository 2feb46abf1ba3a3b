"""Files that are over a limit or damaged, given to a process that may use 1 GiB."""

import json
import os
import random
import shutil
import struct
import subprocess
import sys
import time
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import CHARPIPE, ROOT, SHARED, Word, manifest, report_of, table

GIBIBYTE = 1 << 30
BVH_JOINT = "{\nOFFSET 0 1 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"


@dataclass
class Outcome:
    status: int
    seconds: float
    errors: list[dict[str, Any]]


def run_capped(*arguments: Word) -> Outcome:
    start = time.perf_counter()
    done = subprocess.run(["prlimit", f"--as={GIBIBYTE}", CHARPIPE, *arguments, "--json"], capture_output=True, timeout=150)
    found = json.loads(done.stdout)["diagnostics"] if done.returncode in (0, 1, 2) else []
    return Outcome(done.returncode, time.perf_counter() - start, [entry for entry in found if entry["severity"] == "error"])


def limits(work: Path) -> None:
    def file(name: str, content: str | bytes, size: int = 0) -> Path:
        (work / name).write_bytes(content.encode() if isinstance(content, str) else content)
        if size:
            os.truncate(work / name, size)
        return work / name

    def gltf(name: str, **tables: object) -> Path:
        return file(name, json.dumps({"asset": {"version": "2.0"}, **tables}))

    def mod(name: str) -> Path:
        report_of("import", ROOT / "data/sample/ronin.glb", "--output", work / name, "--modelz")
        return work / name

    corners = 3 * 5_000_001
    file("many.bin", b"", 36 + corners)
    triangles = gltf(
        "triangles.gltf", nodes=[{"mesh": 0}], meshes=[{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        buffers=[{"uri": "many.bin", "byteLength": 36 + corners}], bufferViews=[{"buffer": 0, "byteLength": 36 + corners}],
        accessors=[{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}, {"bufferView": 0, "byteOffset": 36, "componentType": 5121, "count": corners, "type": "SCALAR"}],
    )
    with zipfile.ZipFile(work / "bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("local.bomb/mod.toml", "")
        with archive.open("local.bomb/assets/a.bytes", "w") as member:
            for _ in range(1025):
                member.write(bytes(1 << 20))
    crowded = mod("local.crowded")
    recipe = json.loads((crowded / "charpipe.json").read_text(encoding="utf-8"))
    file("local.crowded/charpipe.json", json.dumps(recipe | {"moves": {f"m{i}": {"source": "builtin:jab"} for i in range(121)}}))
    heavy = mod("local.heavy")
    (heavy / "assets/animations").mkdir(exist_ok=True)
    for number in range(4):
        file(f"local.heavy/assets/animations/c{number}.bytes", b"", 25 << 20)

    cases: dict[str, list[Word]] = {
        "A source file over 1 GiB": ["import", file("huge.glb", b"glTF", GIBIBYTE + 1)],
        "Over 5 million triangles, glTF": ["import", triangles],
        "Over 5 million triangles, STL": ["import", file("many.stl", bytes(80) + struct.pack("<I", 5_000_001), 84 + 50 * 5_000_001)],
        "Over 5 million triangles, PLY": ["import", file("many.ply", "ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
                                                         "element face 5000001\nproperty list uchar uchar vertex_indices\nend_header\n".encode() + bytes(36) + b"\3\0\1\2" * 5_000_001)],
        "Over 5 million triangles, OBJ": ["import", file("many.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + "f 1 2 3\n" * 5_000_001)],
        "Over 20,000 nodes, glTF": ["import", gltf("nodes.gltf", nodes=[{}] * 20_001)],
        "Over 20,000 nodes, BVH": ["inspect", file("nodes.bvh", "HIERARCHY\nROOT r\n" + BVH_JOINT + f"JOINT j\n{BVH_JOINT}}}\n" * 20_001)],
        "Nodes nested over 1,000 deep, glTF": ["import", gltf("deep.gltf", nodes=[{"children": [i + 1]} for i in range(1001)] + [{}])],
        "Nodes nested over 1,000 deep, BVH": ["inspect", file("deep.bvh", "HIERARCHY\nROOT r\n" + BVH_JOINT + f"JOINT j\n{BVH_JOINT}" * 1000 + "}\n" * 1001 + "MOTION\nFrames: 1\nFrame Time: 0.01\n" + "0 " * 3003)],
        "JSON nested over 1,000 deep": ["import", file("nested.gltf", '{"asset": ' + "[" * 1_000_000)],
        "Over 1 million frames": ["inspect", file("long.bvh", f"HIERARCHY\nROOT r\n{BVH_JOINT}}}\nMOTION\nFrames: 1000001\nFrame Time: 0.01\n" + "0 0 0\n" * 1_000_001)],
        "A ZIP that unpacks to over 1 GiB": ["validate", work / "bomb.zip"],
        "A keyed move over 120 seconds": ["bake", file("slow.json", '{"version": 1, "end": 121, "keys": [{"time": 1}]}')],
        "A recipe of over 120 moves": ["build", crowded],
        "A model XML over 16 MiB": ["validate", "--skin", file("large.xml", "<Scene>" + " " * (16 << 20) + "</Scene>")],
        "Over 1.5 million tags": ["validate", "--skin", file("tags.xml", "<Scene>" + "<a/>" * 1_500_001 + "</Scene>")],
        "Over 96 MiB of clips in a mod": ["validate", heavy],
    }

    def row(name: str) -> list[object]:
        command = cases[name]
        outcome = run_capped(*command, "--output", work / "out.bytes") if command[0] in ("import", "bake") else run_capped(*command)
        return [name, outcome.status, f"{outcome.seconds:.2f}", outcome.errors[0]["message"] if outcome.errors else "NOT REFUSED"]

    table("Input | Status | Seconds | Message", map(row, cases))


def damage(work: Path) -> None:
    shutil.copy(next((SHARED / "corpus/models").glob("*.bin")), work)

    def try_file(entry: dict[str, str]) -> list[tuple[str, float]]:
        source = SHARED / "corpus" / entry["file"]
        whole, dice, results = source.read_bytes(), random.Random(source.name), []
        for attempt in range(16):
            data = bytearray(whole[: dice.randrange(len(whole))] if attempt < 4 else whole)
            for _ in range(0 if attempt < 4 else 4 ** (attempt % 4)):
                data[dice.randrange(len(data))] ^= 1 << dice.randrange(8)
            path, folder = work / source.name, work / f"out-{source.name}"
            path.write_bytes(data)
            folder.mkdir()
            outcome = run_capped("retarget" if entry["kind"] == "motion" else "import", path, "--output", folder / "local.out")
            if outcome.status not in (0, 1) or os.listdir(folder) != ([] if outcome.status else ["local.out"]):
                print(f"{source.name}, attempt {attempt}: {outcome}", file=sys.stderr)
                results.append(("Crashed or left a part", outcome.seconds))
            else:
                results.append(("Refused" if outcome.status else "Accepted", outcome.seconds))
            shutil.rmtree(folder)
        return results

    with ThreadPoolExecutor(2) as pool:
        results = [result for each in pool.map(try_file, manifest()) for result in each]
    counts, names = Counter(name for name, _ in results), ("Accepted", "Refused", "Crashed or left a part")
    table("Damaged files | " + " | ".join(names) + " | Slowest, s", [[len(results), *(counts[name] for name in names), f"{max(seconds for _, seconds in results):.1f}"]])

"""The measurements behind docs/figures.md. Run through tools/bench."""

import csv
import json
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from typing import Any, Callable, Iterable

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
CHARPIPE = ROOT / "build/charpipe"
PROBE = ROOT / "build/charpipe_probe"
RIG = SHARED / "conformance/rig.xml"
BLENDER = ("blender", "-b", "--factory-startup", "--disable-autoexec", "--python-exit-code", "1", "--python")
CHECKS = ("ends", "drift", "skate", "flip", "fold", "floor", "arms", "stretch")
Word = str | Path


@dataclass
class Run:
    seconds: float
    megabytes: float
    status: int


def combined(runs: list[Run]) -> Run:
    return Run(median(run.seconds for run in runs), max(run.megabytes for run in runs), max(run.status for run in runs))


def measure(*command: Word, repeats: int = 5, clear: Path | None = None) -> Run:
    """The median wall time and the peak memory of a whole process, its children included."""
    runs = []
    for _ in range(repeats):
        if clear:
            shutil.rmtree(clear, ignore_errors=True)
        start = time.perf_counter()
        done = subprocess.run(["/usr/bin/time", "-f", "\n%M", *command], capture_output=True, env={**os.environ, "PATH": "/usr/bin:/bin"})
        runs.append(Run(time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024, done.returncode))
    return combined(runs)


def succeeded(run: Run) -> Run:
    if run.status != 0:
        sys.exit("a measured command failed, so its time would mean nothing")
    return run


def table(heading: str, rows: Iterable[Iterable[object]]) -> None:
    print(f"\n| {heading} |\n|" + "---|" * (heading.count("|") + 1))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def manifest() -> list[dict[str, str]]:
    with open(SHARED / "corpus/manifest.tsv", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def models(*kinds: str) -> list[Path]:
    return sorted(SHARED / "corpus" / row["file"] for row in manifest() if row["kind"] in kinds)


def corpus(work: Path) -> None:
    mod, ratios = work / "local.bench", []

    def row(model: Path) -> list[object]:
        ours = measure(CHARPIPE, "import", model, "--output", mod, clear=mod)
        if ours.status != 0:
            return [model.name, "refused", "", f"{ours.seconds:.2f}", f"{ours.megabytes:.0f}", "", ""]
        report = json.loads((mod / "import.json").read_text(encoding="utf-8"))
        expected = json.loads((SHARED / "corpus/roles" / f"{model.stem}.json").read_text(encoding="utf-8"))
        right = sum(report["mapping"].get(role) == bone for role, bone in expected.items())
        cells: list[object] = [model.name, f"{right} of {len(expected)}", f"{report['vertices']} of {report['full_vertices']}", f"{ours.seconds:.2f}", f"{ours.megabytes:.0f}"]
        if model.suffix == ".blend":
            return cells + ["", ""]
        script = ROOT / "tools/blender_baseline.py"
        theirs = measure(*BLENDER, script, "--", model, repeats=3)
        if theirs.status != 0:
            return cells + ["cannot load it", ""]
        ratios.append(theirs.seconds / ours.seconds)
        return cells + [f"{theirs.seconds:.2f}", f"{ratios[-1]:.1f}"]

    table("Model | Right bones | Vertices | Import, s | MB | Blender, s | Times faster", map(row, models("humanoid", "non-humanoid")))
    print(f"\nTimes faster than Blender: median {median(ratios):.1f}, least {min(ratios):.1f}.")


def fidelity(_work: Path) -> None:
    clips = sorted((SHARED / "game/clips").glob("*.bytes"))
    results = {model.name: json.loads(subprocess.check_output([PROBE, "fidelity", CHARPIPE, model, *clips])) for model in models("humanoid")}
    for budget in ("2350", "1000"):
        reduced = {name: result[budget] for name, result in results.items() if budget in result}
        shares = {name: both["ours"]["mismatch"] / both["meshoptimizer"]["mismatch"] for name, both in reduced.items()}
        table(
            f"Model, at {budget} vertices | Overlap | Worst distance | meshoptimizer | Its worst distance | Share of its mismatch",
            ([name, *(f"{side['overlap']:.4f} | {side['distance']:.1f}" for side in both.values()), f"{shares[name]:.2f}"] for name, both in reduced.items()),
        )
        ours = [both["ours"] for both in reduced.values()]
        print(
            f"\nAt {budget}: mean overlap {mean(o['overlap'] for o in ours):.4f}, least {min(o['overlap'] for o in ours):.4f}; "
            f"median worst distance {median(o['distance'] for o in ours):.2f}; median share of the mismatch {median(shares.values()):.2f}."
        )


def workload(work: Path) -> None:
    if not (work / "skin.xml").exists():
        subprocess.run([sys.executable, "-B", SHARED / "benchmarks/workload.py", RIG, work], check=True, capture_output=True)


def formats(work: Path) -> None:
    workload(work)

    def row(name: str, python: str, rounds: int, *arguments: Word) -> list[object]:
        # In turn, so that a busy spell of the machine slows both alike.
        pairs = [(succeeded(measure(CHARPIPE, *arguments, repeats=1)), succeeded(measure(sys.executable, "-c", python, repeats=1))) for _ in range(rounds)]
        ours, theirs = combined([pair[0] for pair in pairs]), combined([pair[1] for pair in pairs])
        return [name, f"{ours.seconds:.3f}", f"{ours.megabytes:.0f}", f"{theirs.seconds:.3f}", f"{theirs.seconds / ours.seconds:.1f}"]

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


def report_of(*arguments: Word) -> Any:
    return json.loads(subprocess.run([CHARPIPE, *arguments, "--json"], capture_output=True).stdout)["result"]


def worst_checks(reports: list[Any]) -> list[str]:
    pick = {"fold": min, "floor": min}
    return [f"{pick.get(name, max)(report['checks'][name]['value'] for report in reports if name in report['checks']):.1f}" for name in CHECKS]


def moves(work: Path) -> None:
    def retarget(*arguments: Word) -> Any:
        shutil.rmtree(work / "move", ignore_errors=True)
        return report_of("retarget", *arguments, "--output", work / "move")

    def row(name: str, listed: str, cuts: list[list[Word]]) -> list[object]:
        clean, raw = worst_checks([retarget(*cut) for cut in cuts]), worst_checks([retarget(*cut, "--raw") for cut in cuts])
        return [name, listed, *(f"{a} / {b}" for a, b in zip(clean, raw))]

    def take_row(take: Path, notes: str) -> list[object]:
        strikes = report_of("inspect", take)["strikes"]
        listed = re.findall(r"(left|right) (ankle|wrist) peak .*? extended ([\d.]+) s", notes)
        misses = [
            min((abs(s["time"] - float(time)) for s in strikes if s["limb"] == f"{side}_{'foot' if joint == 'ankle' else 'hand'}"), default=99)
            for side, joint, time in listed
        ]
        found = f"{len(strikes)}, {sum(s['limb'].endswith('foot') for s in strikes)} kicks"
        if listed:
            found += f"; {sum(miss <= 0.1 for miss in misses)} of {len(listed)} listed, within {max(misses):.2f} s"
        cuts: list[list[Word]] = [[take, "--strike", str(s["number"])] for s in strikes]
        return row(take.name, found, cuts + [[take]])

    def model_row(model: Path, actions: list[str]) -> list[object]:
        struck = sum(bool(report_of("inspect", model, "--action", action)["strikes"]) for action in actions)
        return row(model.name, f"in {struck} of {len(actions)} clips", [[model, "--action", action] for action in actions])

    rows = [take_row(SHARED / "corpus" / entry["file"], entry["notes"]) for entry in manifest() if entry["kind"] == "motion"]
    for model in models("humanoid"):
        actions = [name for name in report_of("import", model, "--list-actions")["actions"] if re.search("punch|kick|attack|slash", name, re.I)]
        rows += [model_row(model, actions)] if actions else []
    table("Take | Strikes found | " + " | ".join(CHECKS), rows)

    take, script = SHARED / "corpus/motion/cmu_135_04.bvh", ROOT / "tools/blender_baseline.py"
    ours = succeeded(measure(CHARPIPE, "retarget", take, "--output", work / "whole", repeats=11, clear=work / "whole"))
    theirs = succeeded(measure(*BLENDER, script, "--", take, repeats=3))
    print(f"\nAll of {take.name} retargets in {ours.seconds:.3f} s and {ours.megabytes:.0f} MB.")
    print(f"Blender reads and samples it in {theirs.seconds:.2f} s: {theirs.seconds / ours.seconds:.0f} times as long.")


def library(work: Path) -> None:
    def row(model: Path) -> list[object]:
        mod = work / f"local.{model.stem}"
        report_of("import", model, "--output", mod)
        made = [report_of("bake", move["source"], "--skin", mod / "assets/models/skin1.xml", "--output", work / "move.bytes") for move in report_of("moves")["moves"]]
        late = max(abs(hit["frame"] - 60 * move["contract"]["windup"]) for move in made for hit in move["hits"])
        report_of("preview", mod, "--animation", "builtin:knockdown", "--stills", "--output", work / "lying.json")
        posed = json.loads((work / "lying.json").read_text(encoding="utf-8"))
        loose = set(re.findall(r'<(\w+) Type="SkinnedNode"[^>]* Dynamic\d', (mod / "assets/models/skin1.xml").read_text(encoding="utf-8")))
        body = [i for i, name in enumerate(posed["names"]) if name.startswith(("CpBody", "CpCloth")) and name not in loose]
        gap = max((min(frame[i][1] for i in body) for frame in posed["frames"][56:81]), key=abs)
        return [model.name, *worst_checks(made), f"{late:.1f}", f"{abs(gap):.1f}"]

    bodies = [ROOT / "data/sample/ronin.glb", *(SHARED / "corpus/models" / name for name in ("godette.vrm", "kaykit_knight.glb", "ozz_arnaud.fbx"))]
    table("Fighter | " + " | ".join(CHECKS) + " | Contact, frames off | Lying, units off", map(row, bodies))
    mod = work / "local.ronin"
    for name, key in (("uppercut", "Up+Punch"), ("sweep", "Down+Kick")):
        report_of("bake", f"builtin:{name}", "--into", mod, "--key", key, "--damage", "0.1", "--hit-move", "knockdown")
    report_of("retarget", SHARED / "corpus/motion/cmu_135_07.bvh", "--strike", "2", "--into", mod, "--damage", "0.12")
    print(f"\nWith four moves and nothing changed, a build takes {1000 * succeeded(measure(CHARPIPE, 'build', mod, repeats=21)).seconds:.0f} ms.")


def export(work: Path) -> None:
    report_of("retarget", SHARED / "corpus/motion/cmu_135_07.bvh", "--strike", "2", "--output", work / "kick")
    clip, output = work / "kick/retargeted.bytes", work / "fighter.glb"

    def row(model: Path) -> list[object]:
        run = succeeded(measure(CHARPIPE, "export", model, "--clip", clip, "--output", output, repeats=3))
        errors = json.loads(subprocess.check_output([PROBE, "export", output, clip]))
        return [model.name, *(f"{errors[key]:.1f}" for key in ("free_degrees", "standing_degrees", "drift_cm")), f"{run.seconds:.2f}"]

    table("Model | Free limbs, degrees off | Standing legs | Foot drift, cm | Export, s", map(row, models("humanoid")))


def rigging(work: Path) -> None:
    clips, bare, mod = sorted((SHARED / "game/clips").glob("*.bytes")), work / "bare.glb", work / "local.bare"
    results: list[Any] = []

    def row(model: Path) -> list[object]:
        subprocess.run([PROBE, "strip", CHARPIPE, model, bare], check=True, capture_output=True)
        run = measure(CHARPIPE, "import", bare, "--output", mod, repeats=3, clear=mod)
        if run.status != 0:
            return [model.name, "refused", "", "", "", "", f"{run.seconds:.2f}", f"{run.megabytes:.0f}"]
        fitted = json.loads((mod / "import.json").read_text(encoding="utf-8"))["auto_rig"]
        results.append(errors := json.loads(subprocess.check_output([PROBE, "rigging", CHARPIPE, model, *clips])))
        return [model.name, f"{fitted['confidence']:.2f}" + (", low" if fitted["low_confidence"] else ""), "right" if errors["facing_degrees"] < 10 else "wrong",
                f"{100 * errors['joint_share']:.1f}", f"{errors['overlap']:.3f}", f"{errors['hinted_overlap']:.3f}", f"{run.seconds:.2f}", f"{run.megabytes:.0f}"]

    table("Model, stripped | Confidence | Facing | Joint error, % | Overlap | With the artist's joints | Import, s | MB", map(row, models("humanoid", "non-humanoid")))
    placed = [each for each in results if each["facing_degrees"] < 10 and each["joint_share"] < 0.03]
    print(f"\nOf {len(models('humanoid'))} humanoids, {len(placed)} face the right way with joints within 3%, and {sum(each['overlap'] >= 0.9 for each in placed)} of those overlap by 0.90.")
    print(f"The median overlap is {median(each['overlap'] for each in results):.3f}, and {median(each['hinted_overlap'] for each in results):.3f} with the artist's joints as hints.")

    report_of("import", SHARED / "corpus/models/quat_dress.fbx", "--grow-cloth", "--output", work / "local.dress")

    def swing(move: str) -> Any:
        report_of("bake", f"builtin:{move}", "--in-place", "--output", work / "move.bytes")
        return json.loads(subprocess.check_output([PROBE, "cloth", work / "local.dress", work / "move.bytes"]))

    print(f"Cloth grown on quat_dress.fbx turns at most {swing('idle')['degrees_a_frame']:.3f} degrees a frame in the idle, and strays {swing('front_kick')['farthest_degrees']:.0f} degrees in the front kick.")


def main() -> None:
    parts: dict[str, Callable[[Path], None]] = {"corpus": corpus, "fidelity": fidelity, "formats": formats, "preview": preview, "moves": moves, "library": library, "export": export, "rigging": rigging}
    if not SHARED.is_dir():
        sys.exit(f"the benchmarks need the reference material in {SHARED}")
    if unknown := set(sys.argv[1:]) - set(parts):
        sys.exit(f"unknown part {min(unknown)}; the parts are {', '.join(parts)}")
    with tempfile.TemporaryDirectory() as work:
        for name in sys.argv[1:] or parts:
            parts[name](Path(work))


if __name__ == "__main__":
    main()

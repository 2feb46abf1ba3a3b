"""Importing, reducing, rigging and exporting the models of the corpus."""

import json
import subprocess
from pathlib import Path
from statistics import mean, median
from typing import Any

from harness import BLENDER, CHARPIPE, PROBE, ROOT, SHARED, measure, models, report_of, succeeded, table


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
        theirs = measure(*BLENDER, model, repeats=3)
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


def export(work: Path) -> None:
    report_of("retarget", SHARED / "corpus/motion/cmu_135_07.bvh", "--strike", "2", "--output", work / "kick")
    clip, output = work / "kick/retargeted.bytes", work / "fighter.glb"

    def row(model: Path) -> list[object]:
        run = succeeded(measure(CHARPIPE, "export", model, "--clip", clip, "--output", output, repeats=3))
        errors = json.loads(subprocess.check_output([PROBE, "export", output, clip]))
        return [model.name, *(f"{errors[key]:.1f}" for key in ("free_degrees", "standing_degrees", "drift_cm")), f"{run.seconds:.2f}"]

    table("Model | Free limbs, degrees off | Standing legs | Foot drift, cm | Export, s", map(row, models("humanoid")))
    export_levels(clip, output)


def export_levels(clip: Path, output: Path) -> None:
    levels: list[Any] = []
    degrees: list[float] = []
    validator = ("node", ROOT / "tests/support/validate_gltf.js", ROOT / "build/node_modules/gltf-validator")

    def row(model: Path) -> list[object]:
        options = ("--lods", "3", "--clip", clip, "builtin:head_hit", "--additive-layer", "*", "--upper-layer", "head_hit")
        run = succeeded(measure(CHARPIPE, "export", model, *options, "--output", output, repeats=1))
        sidecar = json.loads(output.with_suffix(".rig.json").read_text(encoding="utf-8"))
        full, *coarser = sidecar["levels"]
        for level in coarser:
            level["kept"] = 100 * level["triangles"] / full["triangles"]
            level["mean"], level["worst"] = (1800 * level[f"{key}_error_metres"] / sidecar["height_metres"] for key in ("mean", "worst"))
        levels.extend(coarser)
        degrees.append(json.loads(subprocess.check_output([PROBE, "additive", output]))["degrees"])
        cells = [f"{level['kept']:.0f}%, {level['mean']:.2f}, {level['worst']:.0f}" for level in coarser] + ["none"] * (3 - len(coarser))
        errors = subprocess.check_output([*validator, output]).splitlines()
        return [model.name, full["triangles"], *cells, f"{degrees[-1]:.5f}", len(errors), f"{run.seconds:.2f}"]

    table("Model | Triangles | Level 1: kept, mean and worst mm on a 1.8 m figure | Level 2 | Level 3 | Additive, degrees off | Validator's errors | Export, s", map(row, models("humanoid")))
    print()
    for number in (1, 2, 3):
        made = [level for level in levels if level["level"] == number]
        kept, mean, worst = (median(level[key] for level in made) for key in ("kept", "mean", "worst"))
        print(f"Level {number}, in the median of {len(made)} models, keeps {kept:.0f}% and is off by {mean:.2f} mm on average and {worst:.0f} mm at worst.")
    print(f"An additive layer over its reference is at most {max(degrees):.5f} degrees from its source.")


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
        return [model.name, f"{fitted['confidence']:.2f}" + (", low" if fitted["low_confidence"] else "") if fitted else "by its parts", "right" if errors["facing_degrees"] < 10 else "wrong",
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

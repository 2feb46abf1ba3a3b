"""Captured and keyed moves against the motion checks."""

import json
import re
import shutil
from pathlib import Path
from typing import Any

from harness import BLENDER, CHARPIPE, ROOT, SHARED, Word, manifest, measure, models, report_of, succeeded, table

CHECKS = ("ends", "drift", "skate", "flip", "fold", "floor", "arms", "stretch")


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

    take = SHARED / "corpus/motion/cmu_135_04.bvh"
    ours = succeeded(measure(CHARPIPE, "retarget", take, "--output", work / "whole", repeats=11, clear=work / "whole"))
    theirs = succeeded(measure(*BLENDER, take, repeats=3))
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

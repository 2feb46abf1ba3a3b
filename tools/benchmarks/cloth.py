"""The cloth checks on the models that have hair, skirts and capes, with our springs and with two others."""

import re
from pathlib import Path
from statistics import median
from typing import Any

from harness import ROOT, SHARED, report_of, table

MODELS = (ROOT / "data/sample/ronin.glb", *(SHARED / "corpus/models" / name for name in ("godette.vrm", "kaykit_knight.glb", "quat_dress.fbx")))
# The game's are what a spring gets if it states nothing. Rigid ones show what no tuning removes.
TUNINGS = {"ours": None, "the game's": 'Stiffness="0.15" Damping="0.9"', "rigid": 'Stiffness="1" Damping="0"'}


def figures_of(clips: list[Any]) -> list[str]:
    def depth(check: str) -> str:
        measures = [clip["checks"][check] for clip in clips]
        return f"{sum(each['ok'] for each in measures)}, {max(each['value'] for each in measures):.1f}"

    mistuned = sum(any(each["verdict"] == "mistuned" for each in clip["checks"].values()) for clip in clips)
    shake = max(clip["checks"]["shake"]["value"] for clip in clips)
    swing = median(clip["swing_degrees"] for clip in clips)
    return [str(len(clips)), f"{shake:.3f}", str(max(clip["settling_ticks"] for clip in clips)), depth("leg"), depth("floor"), str(mistuned), f"{swing:.0f}"]


def cloth(work: Path) -> None:
    rows = []
    for model in MODELS:
        mod = work / f"local.{model.stem}"
        report_of("import", model, "--grow-cloth", "--style", "karate", "--output", mod)
        skin = mod / "assets/models/skin1.xml"
        for name, constants in TUNINGS.items():
            if constants:
                skin.write_text(re.sub(r'Stiffness="[^"]*" Damping="[^"]*"', constants, skin.read_text(encoding="utf-8")), encoding="utf-8")
            rows.append([model.name, name, *figures_of(report_of("validate", mod, "--motion")["mods"][0]["cloth"][0]["clips"])])
    table("Model | Springs | Clips | Shake, degrees a tick | Settling, ticks | Leg: clips ok, worst units | Floor: clips ok, worst units | Clips mistuned | Swing, degrees", rows)

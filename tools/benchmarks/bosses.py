"""Whole fighters: how long a boss takes, how its styles fare against each other, and what becomes of the props."""

import json
from itertools import combinations
from pathlib import Path

from harness import CHARPIPE, ROOT, SHARED, measure, models, report_of, succeeded, table

CLASSES = (("karate", "boxer", "brawler"), ("sword", "staff"))
STYLES = [style for styles in CLASSES for style in styles]
SAMPLE = ROOT / "data/sample/ronin.glb"


def measure_corpus(work: Path) -> None:
    rows = []
    for style in STYLES:
        seconds, clean, whole = [], 0, 0
        for model in models("humanoid"):
            mod = work / "local.boss"
            seconds.append(succeeded(measure(CHARPIPE, "import", model, "--style", style, "--output", mod, repeats=1, clear=mod)).seconds)
            clean += measure(CHARPIPE, "validate", "--strict", mod, repeats=1).status == 0
            whole += all(card["starts"] and (card["role"] != "attack" or card["far"]) for card in report_of("spar", mod)["cards"])
        rows.append([style, len(seconds), f"{sorted(seconds)[len(seconds) // 2]:.2f}", f"{max(seconds):.2f}", clean, whole])
    table("Style | Models | Median seconds | Slowest | Pass --strict | Every move starts and connects", rows)


def measure_balance(work: Path) -> None:
    for style in STYLES:
        report_of("import", SAMPLE, "--style", style, "--output", work / f"local.{style}")
    rows = []
    for one, other in (pair for styles in CLASSES for pair in combinations(styles, 2)):
        results = [report_of("spar", work / f"local.{one}", "--opponent", work / f"local.{other}", "--bouts", "1000", *only) for only in ((), ("--mod-only",))]
        loops = sum(len(found) for result in results for found in result["loops"].values())
        rows.append([f"{one} against {other}", *(f"{result['wins']['player'] / 10:.0f}%" for result in results), loops])
    table("1,000 bouts | Won, with the game's moves too | With its own alone | Loops", rows)


def measure_props(work: Path) -> None:
    rows = []
    for prop in sorted(file for file in (SHARED / "props").glob("*.fbx") if file.stat().st_size and "helm" not in file.name):
        mod = work / f"local.with-{prop.stem}"
        gear = report_of("import", SAMPLE, "--style", "sword", "--wield", prop, "--output", mod)["import"]["gear"][0]
        grip = max(json.loads(file.read_text(encoding="utf-8"))["grip_error_cm"] for file in mod.glob("assets/animations/*.retarget.json"))
        rows.append([prop.stem, gear["weapon"]["family"], gear["weapon"]["hold"], f"{100 * gear['overlap']:.1f}%", grip])
    table("Prop | Family | Hold | Outline kept | Worst hand to grip, cm", rows)


def bosses(work: Path) -> None:
    measure_corpus(work)
    measure_balance(work)
    measure_props(work)

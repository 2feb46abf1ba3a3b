"""The fight simulator against the recorded fights, and our attacks as it plays them."""

import json
import subprocess
from pathlib import Path
from statistics import median
from typing import Any

from harness import CHARPIPE, PROBE, ROOT, SHARED, Word, manifest, measure, report_of, succeeded, table

ATTACKS = ("jab", "cross", "hook", "uppercut", "front_kick", "axe_kick", "sweep")
WAYS = ("", "Up+", "Up-Forward+", "Forward+", "Down-Forward+", "Down+", "Down-Back+", "Back+", "Up-Back+")


def compare_recordings() -> None:
    exact, worst, files = 0, 0.0, sorted((SHARED / "fights").glob("*.json"))
    for file in files:
        scenario = json.loads(file.read_text(encoding="utf-8"))
        options = [f"--{key}={scenario[key]}" for key in ("distance", "facing", "ticks")]
        options += [f"--keys={key}" for key in scenario["keys"]] + [f"--opponent-keys={key}" for key in scenario["opponent_keys"]]
        played, expected = report_of("spar", file.parent / scenario["mod"], "--mod-only", *options), scenario["expected"]
        exact += all(played[key] == expected[key] for key in ("moves", "hits"))
        for side, recorded in expected["pelvis_x"].items():
            worst = max(worst, *(abs(a - b) for a, b in zip(played["pelvis_x"][side], recorded[: scenario["pelvis_until"] + 1])))
    print(f"\n{exact} of {len(files)} recorded fights have every move and hit on the same tick. The pelvis is at most {worst:.2f} units off.")


def measure_attacks(mod: Path) -> None:
    def card(*source: Word) -> Any:
        report_of(*source, "--into", mod, "--name", "tried", "--damage", "0.1")
        return report_of("spar", mod, "--move", "tried")["cards"][0]

    def row(name: str) -> list[object]:
        own = card("bake", f"builtin:{name}")
        like = own["nearest"]
        return [name, own["startup"], f"{own['near']} to {own['far']}", own["entry_step"], like["move"], like["startup"], f"{like['near']} to {like['far']}"]

    table("Built-in | Startup | Connects at | Entry step | The game's | Its startup | It connects at", map(row, ATTACKS))
    takes = [SHARED / "corpus" / entry["file"] for entry in manifest() if entry["kind"] == "motion"]
    cuts: list[list[Word]] = [["retarget", take, "--strike", str(strike["number"])] for take in takes for strike in report_of("inspect", take)["strikes"]]
    rows = []
    for pace in ("game", "natural"):
        cards = [card(*cut, "--pace", pace) for cut in cuts]
        ratios = [each["startup"] / each["nearest"]["startup"] for each in cards]
        sure = sum(bool(each["connects"]) and each["connects"][-1][0] <= each["chosen_at"][0][0] < each["far"] for each in cards)
        rows.append([pace, median(each["startup"] for each in cards), f"{max(ratios):.2f}", max(each["entry_step"] for each in cards), sure])
    table(f"Pace, over {len(cuts)} captured strikes | Median startup | Most times the game's | Longest entry step | Connect wherever chosen", rows)


def measure_speed(work: Path) -> None:
    keys = [way + button for button in ("Punch", "Kick", "Magic", "Ranged") for way in WAYS][:30]
    moves = {f"move{i}": {"source": f"builtin:{ATTACKS[i % len(ATTACKS)]}", "key": key, "damage": 0.1} for i, key in enumerate(keys)}
    (work / "moves.json").write_text(json.dumps({"version": 1, "moves": moves}), encoding="utf-8")
    mod = work / "local.thirty"
    report_of("import", ROOT / "data/sample/ronin.glb", "--moves", work / "moves.json", "--output", mod)
    bouts: list[Word] = ["spar", mod, "--bouts", "200", "--jobs", "1"]
    ticks, seconds = report_of(*bouts)["ticks"], succeeded(measure(CHARPIPE, *bouts)).seconds
    print(f"\nBouts between two fighters of 30 moves run {ticks / 60 / seconds:.0f} times faster than real time, on one core.")
    added = median(json.loads(subprocess.check_output([PROBE, "play", mod]))["milliseconds"] for _ in range(11))
    whole = succeeded(measure(CHARPIPE, "validate", mod, repeats=11)).seconds
    print(f"Validating that mod takes {1000 * whole:.0f} ms, of which playing its moves is {added:.0f}.")


def fights(work: Path) -> None:
    compare_recordings()
    report_of("import", ROOT / "data/sample/ronin.glb", "--output", work / "local.ronin")
    measure_attacks(work / "local.ronin")
    measure_speed(work)

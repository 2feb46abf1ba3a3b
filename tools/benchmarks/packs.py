"""Many mods in one run of validate, with their moves played and their sources at hand."""

import os
import shutil
from pathlib import Path

from harness import CHARPIPE, SHARED, measure, report_of, succeeded, table

MODEL = SHARED / "corpus/models/m2m_sintel.glb"
MOVES = (("jab", "Punch"), ("front_kick", "Kick"), ("uppercut", "Up+Punch"))


def copy_as(original: Path, folder: Path, count: int) -> None:
    """Each copy has an id of its own, and shares the large files."""
    for number in range(count):
        copy = Path(shutil.copytree(original, folder / f"local.m{number}", copy_function=os.link))
        manifest = (copy / "mod.toml").read_text(encoding="utf-8")
        (copy / "mod.toml").unlink()
        (copy / "mod.toml").write_text(manifest.replace(original.name, copy.name), encoding="utf-8")
    os.sync()  # Writing these out later would slow the run that is measured.


def packs(work: Path) -> None:
    plain, boss = work / "Made/local.plain", work / "Made/local.boss"
    report_of("import", MODEL, "--output", plain)
    for name, key in MOVES:
        report_of("bake", f"builtin:{name}", "--into", plain, "--key", key, "--damage", "0.1")
    report_of("import", MODEL, "--output", boss, "--style", "karate")
    rows = []
    for label, mod, count in (("A fighter with 3 attacks", plain, 200), ("The same", plain, 2000), ("A boss with a whole style", boss, 200)):
        copy_as(mod, work / "Mods", count)
        run = succeeded(measure(CHARPIPE, "validate", "--strict", work / "Mods", repeats=3 if count == 200 else 1))
        rows.append([label, count, f"{run.seconds:.2f}", f"{run.megabytes:.0f}"])
        shutil.rmtree(work / "Mods")
    table("Each mod | Mods | Seconds | Peak MB", rows)

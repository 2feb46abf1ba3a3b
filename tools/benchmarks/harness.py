"""Running, timing and tabulating, for every part of the benchmarks."""

import csv
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from typing import Any, Iterable

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
CHARPIPE = ROOT / "build/charpipe"
PROBE = ROOT / "build/charpipe_probe"
RIG = SHARED / "conformance/rig.xml"
BLENDER = ("blender", "-b", "--factory-startup", "--disable-autoexec", "--python-exit-code", "1", "--python", Path(__file__).with_name("blender_baseline.py"), "--")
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


def resident_megabytes(root: int) -> float:
    """Of a process and all its descendants, now."""
    parents, pages = {}, {}
    for process in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError):
            fields = Path("/proc", process, "stat").read_bytes().rpartition(b")")[2].split()
            parents[int(process)], pages[int(process)] = int(fields[1]), int(fields[21])
    family = [root]
    for member in family:
        family += [child for child, parent in parents.items() if parent == member]
    return sum(pages.get(member, 0) for member in family) * os.sysconf("SC_PAGE_SIZE") / 2**20


def measure_together(*command: Word, **environment: str) -> Run:
    """For a command whose children run side by side: their memory is summed, ten times a second."""
    start, megabytes = time.perf_counter(), 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env={**os.environ, **environment}) as process:
        while process.returncode is None:
            megabytes = max(megabytes, resident_megabytes(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
    return Run(time.perf_counter() - start, megabytes, process.returncode)


def seconds_of(*command: Word) -> float:
    """For a run so short that the process which measures its memory would be a part of the time."""
    start = time.perf_counter()
    subprocess.run(command, capture_output=True, check=True)
    return time.perf_counter() - start


def succeeded(run: Run) -> Run:
    if run.status != 0:
        sys.exit("a measured command failed, so its time would mean nothing")
    return run


def report_of(*arguments: Word) -> Any:
    return json.loads(subprocess.run([CHARPIPE, *arguments, "--json"], capture_output=True).stdout)["result"]


def table(heading: str, rows: Iterable[Iterable[object]]) -> None:
    print(f"\n| {heading} |\n|" + "---|" * (heading.count("|") + 1))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def manifest() -> list[dict[str, str]]:
    with open(SHARED / "corpus/manifest.tsv", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def models(*kinds: str) -> list[Path]:
    return sorted(SHARED / "corpus" / row["file"] for row in manifest() if row["kind"] in kinds)

"""Runs clang-tidy on every source file of build/, skipping those that passed before with the same content.

Nearly all of a run goes on the standard headers, so the files of a folder are checked together as one unit, as
cmake/Unity.cmake compiles them.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "charpipe-tidy"
TIDY = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]


def own_includes(source: Path, found: set[Path]) -> set[Path]:
    """The file and every header of this project that it reaches."""
    found.add(source)
    for name in re.findall(r'#include "([^"]+)"', source.read_text(encoding="utf-8")):
        for folder in (source.parent, ROOT / "include", ROOT / "tests", ROOT / "tools"):
            header = (folder / name).resolve()
            if header.is_file() and header not in found:
                own_includes(header, found)
    return found


def flags_of(command: str) -> list[str]:
    """The definitions and include folders, each as one word."""
    return [word for word in shlex.split(command.replace("-isystem ", "-isystem")) if word.startswith(("-D", "-I", "-isystem"))]


def sources_of(compiled: Path) -> list[Path]:
    """A unity build compiles files that only include ours."""
    if compiled.parent.name != "Unity":
        return [compiled]
    return [Path(name).resolve() for name in re.findall(r'#include "([^"]+)"', compiled.read_text(encoding="utf-8"))]


def stamp_of(source: Path, flags: list[str], settings: bytes) -> Path:
    digest = hashlib.sha256(settings + " ".join(flags).replace(str(ROOT), "").encode())
    for path in sorted(own_includes(source, set())):
        digest.update(path.read_bytes())
    return CACHE / digest.hexdigest()


def group_of(source: Path) -> Path:
    """A macro that configures a header must come before any other file includes it, and a unit has only one main()."""
    text = source.read_text(encoding="utf-8")
    return source if "\n#define " in text or "\nint main(" in text or "namespace charpipe" not in text else source.parent


def check(unit: Path, sources: list[Path], flags: list[str]) -> bool:
    unit.write_text("".join(f'#include "{source}" // NOLINT(bugprone-suspicious-include)\n' for source in sources), encoding="utf-8")
    run = subprocess.run([*TIDY, unit, "--", "-std=c++20", *dict.fromkeys(flags)], capture_output=True, text=True)
    if run.returncode != 0:
        print(run.stdout or run.stderr, flush=True)
    return run.returncode == 0


def main() -> int:
    units = ROOT / "build/tidy"
    for folder in (CACHE, units):
        folder.mkdir(parents=True, exist_ok=True)
    settings = subprocess.check_output(["clang-tidy", "--version"]) + (ROOT / ".clang-tidy").read_bytes()
    entries = json.loads((ROOT / "build/compile_commands.json").read_text(encoding="utf-8"))
    flags = {source: flags_of(entry["command"]) for entry in entries for source in sources_of(Path(entry["file"]).resolve())}
    for outside_the_build in ("tests/fuzzer.cpp", "tests/released/api_0_1.cpp"):
        flags[ROOT / outside_the_build] = flags[ROOT / "tests/support/parsers.cpp"]
    stamps = {source: stamp_of(source, flags[source], settings) for source in flags if ROOT / "build" not in source.parents}
    by_group: dict[Path, list[Path]] = {}
    for source in sorted(source for source in stamps if not stamps[source].exists()):
        by_group.setdefault(group_of(source), []).append(source)
    groups = sorted(by_group.values(), key=len, reverse=True)

    def check_group(index: int) -> int:
        group = groups[index]
        if not check(units / f"{index}.cpp", group, [flag for source in group for flag in flags[source]]):
            return 1
        for source in group:
            stamps[source].touch()
        return 0

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failed = sum(pool.map(check_group, range(len(groups))))
    print(f"clang-tidy: {sum(stamp.exists() for stamp in stamps.values())} of {len(stamps)} files are known to be clean")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())

"""Runs clang-tidy on every source file of build/, skipping those that passed before with the same content."""

import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "charpipe-tidy"
TIDY = ["clang-tidy", "--quiet", "--extra-arg=-Wno-unknown-warning-option", "-p", str(ROOT / "build")]


def own_includes(source: Path, found: set[Path]) -> set[Path]:
    """The file and every header of this project that it reaches."""
    found.add(source)
    for name in re.findall(r'#include "([^"]+)"', source.read_text(encoding="utf-8")):
        for folder in (source.parent, ROOT / "include", ROOT / "tests", ROOT / "tools"):
            header = (folder / name).resolve()
            if header.is_file() and header not in found:
                own_includes(header, found)
    return found


def check(source: Path, command: str, settings: bytes) -> bool:
    flags = command.replace(str(ROOT), "").replace(" -Werror", "")
    digest = hashlib.sha256(settings + flags.encode())
    for path in sorted(own_includes(source, set())):
        digest.update(path.read_bytes())
    stamp = CACHE / digest.hexdigest()
    if stamp.exists():
        return True
    run = subprocess.run([*TIDY, source], capture_output=True, text=True)
    if run.returncode != 0:
        print(run.stdout or run.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    CACHE.mkdir(parents=True, exist_ok=True)
    settings = subprocess.check_output(["clang-tidy", "--version"]) + (ROOT / ".clang-tidy").read_bytes()
    entries = json.loads((ROOT / "build/compile_commands.json").read_text(encoding="utf-8"))
    commands = {Path(entry["file"]).resolve(): entry["command"] for entry in entries}
    sources = [source for source in commands if ROOT / "build" not in source.parents]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        clean = list(pool.map(lambda source: check(source, commands[source], settings), sources))
    print(f"clang-tidy: {sum(clean)} of {len(clean)} files are clean")
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Builds the programs, and packs them with their manual and licences. tools/release is the way to run it."""

import hashlib
import os
import re
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

from libraries import install_libraries, licences
from targets import JOBS, LINUX, ROOT, WINDOWS, Target, run

OUTPUT = ROOT / "build/release"
VERSION = re.findall(r"project\(charpipe VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text(encoding="utf-8"))[0]
LARGEST_DOWNLOAD_BYTES = 20_000_000
WINDOWS_OWN_DLLS = {"advapi32.dll", "kernel32.dll", "msvcrt.dll", "ole32.dll", "shell32.dll", "ws2_32.dll"}
QUICK_BUILD = ("-DCHARPIPE_UNITY=ON", "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache")


def build(target: Target, with_tests: bool = False) -> Path:
    install_libraries(target)
    print(f"Building charpipe for {target.name}", flush=True)
    tests = ["-DCHARPIPE_TESTS=ON", "-DCMAKE_CROSSCOMPILING_EMULATOR=wine"] if with_tests else ["-DCHARPIPE_TESTS=OFF"]
    target.configure(ROOT, target.build, "-DCHARPIPE_STATIC=ON", *QUICK_BUILD, *tests)
    run("cmake", "--build", target.build, "--parallel", JOBS, "--target", "charpipe_tests" if with_tests else "charpipe")
    program = target.build / target.program
    headers = run(f"{target.triplet}-objdump", "--private-headers", program)
    if strangers := set(re.findall(r"(?:dll name:|needed)\s+(\S+)", headers.lower())) - WINDOWS_OWN_DLLS:
        raise SystemExit(f"{program} needs {', '.join(sorted(strangers))}, which a user may not have")
    return program


def pack(target: Target) -> None:
    program = build(target)
    name = f"charpipe-{VERSION}-{target.name}"
    with tempfile.TemporaryDirectory() as stage:
        folder = Path(stage, name)
        for path in ("docs", "data/sample", "data/schemas"):
            shutil.copytree(ROOT / path, folder / path)
        for file in (program, ROOT / "README.md", ROOT / "LICENSE"):
            shutil.copy(file, folder)
        (folder / "licences").mkdir()
        for library, file in licences(target).items():
            shutil.copyfile(file, folder / "licences" / f"{library}.txt")
        if target is LINUX:
            owners = ["--owner=0", "--group=0", "--numeric-owner"]
            run("tar", "--create", "--gzip", "--sort=name", *owners, "--file", OUTPUT / f"{name}.tar.gz", name, folder=Path(stage))
            return
        # Explorer unpacks a ZIP into a folder of its name, so the ZIP has none inside.
        with zipfile.ZipFile(OUTPUT / f"{name}.zip", "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for file in sorted(folder.rglob("*")):
                archive.write(file, file.relative_to(folder))


def pack_deb() -> None:
    print("Building charpipe for Debian", flush=True)
    folder = ROOT / "build/debian"
    run("cmake", "-S", ROOT, "-B", folder, "-G", "Ninja", "-DCHARPIPE_TESTS=OFF", *QUICK_BUILD)
    run("cmake", "--build", folder, "--parallel", JOBS)
    run("cpack", "-G", "DEB", folder=folder)
    for package in folder.glob(f"*charpipe*_{VERSION}_*.deb"):
        shutil.copy(package, OUTPUT)


def write_checksums() -> None:
    lines = []
    for file in sorted(OUTPUT.glob(f"*charpipe*{VERSION}*")):
        content = file.read_bytes()
        print(f"{file.relative_to(ROOT)}: {len(content) / 1e6:.1f} MB")
        if len(content) >= LARGEST_DOWNLOAD_BYTES:
            raise SystemExit(f"{file.name} is over the limit of {LARGEST_DOWNLOAD_BYTES / 1e6:.0f} MB")
        lines.append(f"{hashlib.sha256(content).hexdigest()}  {file.name}\n")
    (OUTPUT / "SHA256SUMS").write_text("".join(lines))


def main(wanted: list[str]) -> None:
    os.environ |= {"CCACHE_BASEDIR": str(ROOT), "CCACHE_NOHASHDIR": "1"}
    if wanted == ["windows-tests"]:
        build(WINDOWS, with_tests=True)
        return
    makers = {WINDOWS.name: lambda: pack(WINDOWS), LINUX.name: lambda: pack(LINUX), "deb": pack_deb}
    if unknown := set(wanted) - set(makers):
        raise SystemExit(f"there is no download '{unknown.pop()}'; they are {', '.join(makers)}")
    OUTPUT.mkdir(parents=True, exist_ok=True)
    for name in wanted or makers:
        makers[name]()
    write_checksums()


if __name__ == "__main__":
    main(sys.argv[1:])

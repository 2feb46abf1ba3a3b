"""The systems that a release is built for, and running the tools that build for them."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "charpipe-release"
JOBS = str(os.cpu_count())


@dataclass(frozen=True)
class Target:
    name: str
    system: str
    triplet: str
    compiler_suffix: str
    program: str
    runtime_packages: tuple[str, ...]  # Debian's packages of the C and C++ runtimes, which are linked in too.

    @property
    def prefix(self) -> Path:
        """Where its static libraries are installed."""
        return CACHE / self.name

    @property
    def build(self) -> Path:
        return ROOT / "build" / self.name

    def compiler(self, name: str) -> str:
        return f"{self.triplet}-{name}{self.compiler_suffix}"

    def configure(self, source: Path, build: Path, *options: str) -> None:
        """Nothing is found outside the prefix, so no shared library of this machine's can slip in."""
        settings = {
            "SYSTEM_NAME": self.system,
            "SYSTEM_PROCESSOR": "x86_64",
            "C_COMPILER": self.compiler("gcc"),
            "CXX_COMPILER": self.compiler("g++"),
            "BUILD_TYPE": "Release",
            "INSTALL_PREFIX": self.prefix,
            "INSTALL_LIBDIR": "lib",
            "PREFIX_PATH": self.prefix,
            "FIND_ROOT_PATH": self.prefix,
            **{f"FIND_ROOT_PATH_MODE_{kind}": "ONLY" for kind in ("LIBRARY", "INCLUDE", "PACKAGE")},
        }
        words = [f"-DCMAKE_{key}={value}" for key, value in settings.items()]
        environment = {"PKG_CONFIG_LIBDIR": f"{self.prefix}/lib/pkgconfig:{self.prefix}/share/pkgconfig"}
        run("cmake", "-S", source, "-B", build, "-G", "Ninja", "-DBUILD_SHARED_LIBS=OFF", *words, *options, environment=environment)


WINDOWS = Target("windows-x64", "Windows", "x86_64-w64-mingw32", "-posix", "charpipe.exe", ("mingw-w64-common", "gcc-mingw-w64-base"))
LINUX = Target("linux-x64", "Linux", "x86_64-linux-gnu", "", "charpipe", ("libc6", "libstdc++6"))


def run(*words: str | Path, folder: Path | None = None, environment: dict[str, str] | None = None) -> str:
    """Returns what the command printed, which is shown only if it fails."""
    done = subprocess.run(words, cwd=folder, env=os.environ | (environment or {}), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    if done.returncode != 0:
        raise SystemExit(f"{done.stdout[-6000:]}\n{words[0]} failed")
    return done.stdout

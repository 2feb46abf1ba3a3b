"""Builds Debian's source packages of our libraries as static ones, once for each target."""

import hashlib
import platform
import shutil
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from targets import CACHE, JOBS, Target, run

# Debian's packages of libraries that are only headers, with what each has under /usr.
HEADERS = {
    "libcli11-dev": ("include/CLI", "share/cmake/CLI11"),
    "libeigen3-dev": ("include/eigen3", "share/eigen3"),
    "nlohmann-json3-dev": ("include/nlohmann", "share/cmake/nlohmann_json"),
    "libstb-dev": ("include/stb",),
    "libutfcpp-dev": ("include/utf8cpp", "include/utf8", "include/utf8.h"),
}
TEST_HEADERS = ("include/catch2", "lib/cmake/Catch2", "lib/libCatch2WithMain.a")  # Its CMake package looks for the last.
# Unused functions are then left out of the program.
FLAGS = "-O2 -DNDEBUG -ffunction-sections -fdata-sections"


@dataclass(frozen=True)
class Library:
    package: str

    def install(self, target: Target, source: Path, build: Path) -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class ByCMake(Library):
    options: str
    flags: str = ""

    def install(self, target: Target, source: Path, build: Path) -> None:
        flags = [f"-DCMAKE_{language}_FLAGS_RELEASE={FLAGS} {self.flags} -I{target.prefix}/include" for language in ("C", "CXX")]
        target.configure(source, build, *flags, *(f"-D{option}" for option in self.options.split()))
        run("cmake", "--build", build, "--parallel", JOBS, "--target", "install")


@dataclass(frozen=True)
class ByAutoconf(Library):
    options: str
    goals: str

    def install(self, target: Target, source: Path, build: Path) -> None:
        places = [f"--host={target.triplet}", f"--prefix={target.prefix}", f"--libdir={target.prefix}/lib"]
        run(source / "configure", *places, f"CC={target.compiler('gcc')}", f"CFLAGS={FLAGS}", *self.options.split(), folder=build)
        run("make", "-j", JOBS, *self.goals.split(), folder=build)


@dataclass(frozen=True)
class ByCompiler(Library):
    """For the small ones whose own makefiles cannot build for another system."""

    name: str
    folder: str
    sources: str
    headers: str
    compiler: str = "gcc"
    options: str = ""

    def install(self, target: Target, source: Path, build: Path) -> None:
        sources = [source / self.folder / f"{stem}.c" for stem in self.sources.split()]
        run(target.compiler(self.compiler), "-c", *FLAGS.split(), *self.options.split(), f"-I{target.prefix}/include", *sources, folder=build)
        run(f"{target.triplet}-ar", "rcs", target.prefix / f"lib/lib{self.name}.a", *sorted(build.glob("*.o")))
        for header in self.headers.split():
            shutil.copy(source / self.folder / header, target.prefix / "include")
        description = f"Name: {self.name}\nDescription:\nVersion: 1\nLibs: -L{target.prefix}/lib -l{self.name}\nCflags: -I{target.prefix}/include\n"
        for name in (self.name, f"lib{self.name}"):
            (target.prefix / f"lib/pkgconfig/{name}.pc").write_text(description)


@dataclass(frozen=True)
class ByCopying(Library):
    """For one whose source is a single header, which Debian's binary package has split up."""

    header: str

    def install(self, target: Target, source: Path, build: Path) -> None:
        shutil.copy(source / self.header, target.prefix / "include")


@dataclass(frozen=True)
class MuslIconv(Library):
    """An iconv that a static Linux program can carry with it. Windows has its own."""

    def install(self, target: Target, source: Path, build: Path) -> None:
        if target.system != "Linux":
            return
        # It switches musl's locale for UTF-8, which we never ask it for.
        (build / "locale_impl.h").write_text("#include <locale.h>\n#define CURRENT_LOCALE ((locale_t){0})\n#define UTF8_LOCALE 0\n")
        run(target.compiler("gcc"), "-c", *FLAGS.split(), "-I.", source / "src/locale/iconv.c", source / "src/locale/iconv_close.c", folder=build)
        run(f"{target.triplet}-ar", "rcs", target.prefix / "lib/libmusl-iconv.a", *sorted(build.glob("*.o")))


# Only the tests read glTF with Assimp, or export with it; the program gets just the code that it calls.
ASSIMP_FORMATS = " ".join(
    [f"ASSIMP_BUILD_{name}_IMPORTER=ON" for name in ("COLLADA", "OBJ", "PLY", "STL", "GLTF")]
    + [f"ASSIMP_BUILD_{name}_EXPORTER=ON" for name in ("COLLADA",)]
)
LIBRARIES = [
    ByCompiler("zlib", "z", ".", "adler32 compress crc32 deflate infback inffast inflate inftrees trees uncompr zutil", "zlib.h zconf.h"),
    ByCompiler("zlib", "minizip", "contrib/minizip", "ioapi unzip", "ioapi.h unzip.h"),
    ByCompiler("giflib", "gif", ".", "dgif_lib egif_lib gif_err gif_hash gifalloc openbsd-reallocarray", "gif_lib.h"),
    ByCompiler("lz4", "lz4", "lib", "lz4 lz4frame lz4hc xxhash", "lz4.h lz4frame.h"),
    ByCompiler(
        "lua5.2",
        "lua5.2-c++",
        "src",
        "lapi lauxlib lbaselib lbitlib lcode lctype ldebug ldo ldump lfunc lgc llex lmathlib lmem lobject lopcodes lparser "
        "lstate lstring lstrlib ltable ltablib ltm lundump lvm lzio",
        "lua.h lua.hpp luaconf.h lualib.h lauxlib.h",
        "g++",
        "-DLUA_COMPAT_ALL",
    ),
    ByAutoconf("nettle", "--disable-shared --disable-public-key --disable-documentation --disable-openssl", "install-here"),
    ByAutoconf("fribidi", "--disable-shared --enable-static --disable-debug", "install SUBDIRS=lib"),
    MuslIconv("musl"),
    ByCopying("cpp-httplib", "httplib.h"),
    ByCMake("libpng1.6", "PNG_SHARED=OFF PNG_TESTS=OFF PNG_EXECUTABLES=OFF"),
    ByCMake("fmtlib", "FMT_TEST=OFF FMT_DOC=OFF"),
    ByCMake("pugixml", ""),
    ByCMake("meshoptimizer", ""),
    ByCMake("simdjson", "SIMDJSON_DEVELOPER_MODE=OFF"),
    ByCMake(
        "libzip",
        " ".join(f"ENABLE_{part}=OFF" for part in ("COMMONCRYPTO", "GNUTLS", "MBEDTLS", "OPENSSL", "WINDOWS_CRYPTO", "BZIP2", "LZMA", "ZSTD"))
        + " BUILD_TOOLS=OFF BUILD_REGRESS=OFF BUILD_EXAMPLES=OFF BUILD_DOC=OFF",
    ),
    ByCMake("draco", "DRACO_JS_GLUE=OFF"),
    ByCMake(
        "assimp",
        f"ASSIMP_BUILD_ALL_IMPORTERS_BY_DEFAULT=OFF ASSIMP_BUILD_ALL_EXPORTERS_BY_DEFAULT=OFF {ASSIMP_FORMATS} "
        "ASSIMP_BUILD_TESTS=OFF ASSIMP_BUILD_ASSIMP_TOOLS=OFF ASSIMP_BUILD_ZLIB=OFF ASSIMP_WARNINGS_AS_ERRORS=OFF",
        "-Dpugi=assimp_pugi",  # It has another version of pugixml inside.
    ),
]


@cache
def apt_options() -> list[str]:
    """Lets apt fetch sources from wherever this machine gets Debian's packages, without changing its settings."""
    state = CACHE / "apt"
    (state / "lists/partial").mkdir(parents=True, exist_ok=True)
    lines = run("apt-get", "indextargets", "--format", "deb-src $(REPO_URI) $(RELEASE) main", "Origin: Debian", "Created-By: Packages")
    (state / "sources.list").write_text("\n".join(sorted(set(lines.splitlines()))))
    settings = {"Etc::SourceList": state / "sources.list", "Etc::SourceParts": "-", "State::Lists": state / "lists", "Cache": state}
    options = [f"-oDir::{key}={value}" for key, value in settings.items()]
    run("apt-get", *options, "update")
    return options


def source_of(package: str) -> Path:
    """Unpacked, with Debian's patches."""
    folder = CACHE / "sources" / package
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as download:
            fetch = ["apt-get", *apt_options(), "source", "--only-source"]
            try:
                run(*fetch, package, folder=Path(download))
            except SystemExit:
                print(f"warning: the newest source of {package} could not be fetched, so that of the last point release is used", flush=True)
                run(*fetch, f"{package}/{platform.freedesktop_os_release()['VERSION_CODENAME']}", folder=Path(download))
            next(path for path in Path(download).iterdir() if path.is_dir()).rename(folder)
    return folder


def copy_from_system(paths: tuple[str, ...], target: Target) -> None:
    for path in paths:
        (target.prefix / path).parent.mkdir(parents=True, exist_ok=True)
        run("cp", "--recursive", "--update", "--dereference", Path("/usr", path), (target.prefix / path).parent)


def install_libraries(target: Target) -> None:
    (target.prefix / "lib/pkgconfig").mkdir(parents=True, exist_ok=True)
    for paths in (*HEADERS.values(), TEST_HEADERS):
        copy_from_system(paths, target)
    # Debian's Lua includes this for the paths of modules, which our sandbox never loads.
    (target.prefix / "include/lua5.2-deb-multiarch.h").write_text('#define DEB_HOST_MULTIARCH ""\n')
    for library in LIBRARIES:
        source = source_of(library.package)
        version = (source / "debian/changelog").read_text(encoding="utf-8").partition("\n")[0]
        stamp = target.prefix / f"{library.package}-{hashlib.sha256(f'{version} {library} {FLAGS}'.encode()).hexdigest()[:16]}.built"
        if not stamp.exists():
            print(f"Building {library.package} for {target.name}", flush=True)
            with tempfile.TemporaryDirectory(dir=CACHE) as build:
                library.install(target, source, Path(build))
            stamp.touch()


def licences(target: Target) -> dict[str, Path]:
    """The copyright file of everything that is linked in, by its name."""
    installed = [*HEADERS, *target.runtime_packages, "fonts-dejavu-core", "fonts-unifont"]
    files = {package: Path("/usr/share/doc", package, "copyright") for package in installed}
    files |= {library.package: source_of(library.package) / "debian/copyright" for library in LIBRARIES}
    # Debian's copyright files refer to these for the full texts.
    return files | {name: Path("/usr/share/common-licenses", name) for name in ("Apache-2.0", "GPL-2", "GPL-3", "LGPL-2.1", "LGPL-3", "MPL-2.0")}

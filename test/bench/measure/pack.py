"""An archive that measures on a machine with no Clang."""

import re
import subprocess
import tarfile
from pathlib import Path
from typing import Mapping, Sequence

from .errors import Failure
from .programs import DECKS, PACKED_LIBRARIES, ROOT, Programs, folder_of
from .progress import track

TOP = "apollo-bench"
CUDA_SHIM = "apollo-cuda-shim.so"
PROGRAMS = ("apollo-suite", "apollo-amr", "apollo-bench", "patches", "apollo-tune")

# glibc must match the node's loader, and the driver its kernel.
NODES_OWN = re.compile(
    r"(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|util|resolv|cuda|nvidia-.*))\.so(\.\d+)*")


def libraries_in(listing: str) -> dict[str, Path]:
    """Those to pack, from the output of ldd, by the name that the loader asks for."""
    libraries = {}
    for name, place in re.findall(r"^\s*(\S+) => (.*?)(?: \(0x\w+\))?$", listing, re.MULTILINE):
        if NODES_OWN.fullmatch(Path(name).name):
            continue
        if place == "not found":
            raise Failure(f"the library {name} was not found")
        libraries[name] = Path(place)
    return libraries


def contents(build: Path, targets: Sequence[str]) -> dict[str, Path]:
    """By their names in the archive."""
    sources = [ROOT / "utils/bench", ROOT / "docs/internals/benchmarks.md", ROOT / "LICENSE",
               *Path(__file__).resolve().parent.glob("*.py"), *(ROOT / DECKS).iterdir()]
    files = {str(source.relative_to(ROOT)): source for source in sources}
    programs = {Programs(build, target, None).path(name) for target in targets for name in PROGRAMS}
    for built in [*programs, *(folder_of(build, target) / "flags" for target in targets)]:
        files[f"build/{built.relative_to(build)}"] = built
    listing = subprocess.run(["ldd", *programs], capture_output=True, text=True, check=False)
    if listing.returncode != 0:
        raise Failure(f"ldd failed: {listing.stderr}")
    for name, library in libraries_in(listing.stdout).items():
        files[f"{PACKED_LIBRARIES}/{name}"] = library
    # The runtime opens it from its own folder.
    files[f"{PACKED_LIBRARIES}/{CUDA_SHIM}"] = build / "lib" / CUDA_SHIM
    return files


def write_archive(archive: Path, top: str, files: Mapping[str, Path]) -> None:
    archive.parent.mkdir(parents=True, exist_ok=True)
    partial = archive.with_suffix(".partial")
    try:
        with (tarfile.open(partial, "w") if archive.suffix == ".tar"
              else tarfile.open(partial, "w:xz", preset=3)) as tar:  # type: ignore[call-arg]
            for name in track("packing, files", sorted(files)):
                tar.add(files[name].resolve(), f"{top}/{name}")
            # libomptarget looks for this name too, and must not find another copy.
            link = tarfile.TarInfo(f"{top}/{PACKED_LIBRARIES}/libomp.so")
            link.type, link.linkname = tarfile.SYMTYPE, "libomp.so.5"
            tar.addfile(link)
        partial.replace(archive)
    finally:
        partial.unlink(missing_ok=True)


def pack(build: Path, targets: Sequence[str], archive: Path) -> None:
    if not archive.name.endswith((".tar", ".tar.xz")):
        raise Failure(f"{archive} ends in neither .tar.xz nor .tar")
    write_archive(archive, TOP, contents(build, targets))

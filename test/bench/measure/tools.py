"""What CMake found or built for the commands that count."""

from pathlib import Path

from .errors import Failure
from .output import read_json


def tool(build: Path, name: str) -> Path:
    listing = build / "test/bench/suite/tools.json"
    if not listing.is_file():
        raise Failure(f"{listing} is missing; `utils/check` writes it")
    return Path(read_json(listing)[name])

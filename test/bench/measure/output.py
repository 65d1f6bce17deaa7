"""The output folder: results as JSON, and a cache of what is slow to prepare."""

import hashlib
import json
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any, Callable, Iterator, Sequence

from .errors import Failure
from .programs import parse_json

FORMAT = "apollo-bench-1"

# Holds raw times, so that tables and plots can be made again.
# docs/internals/benchmarks.md has the keys.
Result = dict[str, Any]


def write_json(path: Path, value: object) -> None:
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps(value) + "\n")
    partial.replace(path)


def read_json(path: Path) -> Any:
    return parse_json(path.read_text(errors="replace"), path)


def new_result_path(folder: Path, name: str) -> Path:
    """Never that of an earlier result. Names sort by age."""
    folder.mkdir(parents=True, exist_ok=True)
    stamp = time.strftime("%Y%m%d-%H%M%S", time.gmtime())
    path, copy = folder / f"{stamp}-{name}.json", 1
    while path.exists():
        copy += 1
        path = folder / f"{stamp}-{name}_{copy}.json"
    return path


def load_results(paths: Sequence[Path]) -> Iterator[Result]:
    for path in paths:
        files = sorted(path.glob("*.json")) if path.is_dir() else [path]
        if not files:
            raise Failure(f"{path} holds no results")
        for file in files:
            result = read_json(file)
            if not isinstance(result, dict) or result.get("format") != FORMAT:
                raise Failure(f"{file} is not in the format {FORMAT}")
            yield result


class Cache:
    """Folders that hold for one program on one machine, which `scope` describes."""

    def __init__(self, folder: Path, scope: object) -> None:
        self.root = folder / "cache"
        self.scope = scope

    def folder(self, name: str, key: object, fill: Callable[[Path], None]) -> Path:
        """An entry appears only once it is whole."""
        digest = hashlib.sha256(repr((self.scope, key)).encode()).hexdigest()
        entry = self.root / f"{name}-{digest[:12]}"
        if not entry.is_dir():
            self.root.mkdir(parents=True, exist_ok=True)
            partial = Path(tempfile.mkdtemp(prefix="partial-", dir=self.root))
            try:
                fill(partial)
                partial.rename(entry)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
        return entry

    def value(self, name: str, key: object, compute: Callable[[], object]) -> Any:
        entry = self.folder(name, key, lambda new: write_json(new / "value.json", compute()))
        return read_json(entry / "value.json")

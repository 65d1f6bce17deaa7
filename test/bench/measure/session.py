"""What all measurements of one command share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from .output import FORMAT, Result, new_result_path, write_json
from .programs import Programs


@dataclass(frozen=True)
class Session:
    programs: Programs
    folder: Path
    rounds: int
    # Whether a missed claim is measured once more.
    repeats_misses: bool
    # Only shows that everything runs and gives right results.
    quick: bool

    @property
    def uses_device(self) -> bool:
        """The x86-64 device is there to check results, so it is never a timed arm."""
        return self.programs.gpu is not None or (self.quick and self.programs.target == "host")

    def start_result(self, kind: str, name: str,
                     **fields: object) -> tuple[Result, Callable[[], None]]:
        """Also returns the function that saves the result as it then stands."""
        result = {"format": FORMAT, "kind": kind, "name": name, "programs": self.programs.target,
                  "setup": self.programs.describe(), "quick": self.quick, **fields}
        path = new_result_path(self.folder, name)
        return result, lambda: write_json(path, result)

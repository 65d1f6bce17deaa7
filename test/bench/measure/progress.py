"""Progress with a time estimate, on standard error."""

import sys
import time
from typing import Iterator, Sequence, TypeVar

Step = TypeVar("Step")

SECONDS_BETWEEN_LOG_LINES = 15


def duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 100 else f"{seconds / 60:.0f} min"


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def track(label: str, steps: Sequence[Step]) -> Iterator[Step]:
    """Yields the steps. A terminal gets one changing line, a log a line now and then."""
    start = last_line = time.monotonic()
    for done, step in enumerate(steps):
        now = time.monotonic()
        text = f"{label}: {done}/{len(steps)}"
        if done:
            text += f", about {duration((now - start) / done * (len(steps) - done))} left"
        if sys.stderr.isatty():
            print(f"\r\033[K{text}", end="", file=sys.stderr, flush=True)
        elif now - last_line > SECONDS_BETWEEN_LOG_LINES:
            note(text)
            last_line = now
        yield step
    clear = "\r\033[K" if sys.stderr.isatty() else ""
    note(f"{clear}{label}: {len(steps)} in {duration(time.monotonic() - start)}")

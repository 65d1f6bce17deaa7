"""The samples that a recorded run leaves, by kernel and size class."""

import csv
from collections import defaultdict
from pathlib import Path
from typing import Iterable, Iterator, Mapping, NamedTuple

from .errors import Failure

FORMAT = "apollo-samples-1"
SIZE_CLASSES = 64

# By column. A missing feature is empty.
Sample = Mapping[str, str]


def size_class(trips: int) -> int:
    """As apollo::detail::size_class: two to each power of two."""
    octave = trips.bit_length() - 1
    return min(2 * octave + ((trips << 1) >> octave & 1), SIZE_CLASSES - 1)


def smallest_of_class(index: int) -> int:
    return ((2 + index % 2) << (index // 2)) // 2


class Bucket(NamedTuple):
    kernel: str
    body_hash: str
    size_class: int


def bucket_of(sample: Sample) -> Bucket:
    return Bucket(sample["kernel"], sample["body_hash"], size_class(int(sample["num_indices"])))


def launches_of(sample: Sample) -> float:
    return float(sample["launches"])


class Row(Sample):
    """Far cheaper to make than a dict, and a survey reads millions."""

    __slots__ = ("columns", "cells")

    def __init__(self, columns: Mapping[str, int], cells: list[str]) -> None:
        self.columns = columns
        self.cells = cells

    def __getitem__(self, name: str) -> str:
        return self.cells[self.columns[name]]

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __len__(self) -> int:
        return len(self.columns)


def read_samples(folder: Path) -> list[Sample]:
    samples: list[Sample] = []
    for path in sorted(folder.glob("samples-*.csv")):
        with path.open(newline="", encoding="utf-8") as file:
            rows = csv.reader(file)
            columns = {name: place for place, name in enumerate(next(rows))}
            samples += (Row(columns, cells) for cells in rows)
    if not samples or any(sample.get("format") != FORMAT for sample in samples):
        raise Failure(f"a recorded run left no samples in the format {FORMAT}")
    return samples


def nanoseconds_per_item(samples: Iterable[Sample]) -> dict[Bucket, float]:
    """Per item, since two runs may have sampled different sizes within a class."""
    nanoseconds: dict[Bucket, float] = defaultdict(float)
    items: dict[Bucket, float] = defaultdict(float)
    for sample in samples:
        bucket, launches = bucket_of(sample), launches_of(sample)
        nanoseconds[bucket] += launches * int(sample["nanoseconds"])
        items[bucket] += launches * int(sample["num_indices"])
    return {bucket: nanoseconds[bucket] / items[bucket] for bucket in items}

"""What each variant costs in each bucket, from runs with that variant forced."""

import statistics
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterable, Mapping, Sequence

from .errors import Failure
from .programs import Settings
from .samples import Bucket, Sample, bucket_of, nanoseconds_per_item, read_samples


# The median over some rounds, in nanoseconds an item, of each variant that is legal.
Costs = Mapping[Bucket, Mapping[str, float]]


@dataclass(frozen=True)
class Survey:
    costs: Costs
    # The launches of one run, with their features.
    launches: Sequence[Sample]
    # From the odd and from the even rounds alone.
    halves: Sequence[Costs] = ()

    @property
    def variants(self) -> list[str]:
        return sorted({variant for costs in self.costs.values() for variant in costs})

    def ranking(self, bucket: Bucket) -> list[str]:
        return sorted(self.costs[bucket], key=self.costs[bucket].__getitem__)

    def to_json(self) -> Any:
        return {"costs": [list(costs.items()) for costs in (self.costs, *self.halves)],
                "launches": [dict(launch) for launch in self.launches]}

    @staticmethod
    def from_json(saved: Any) -> "Survey":
        costs, *halves = [{Bucket(*bucket): row for bucket, row in table}
                          for table in saved["costs"]]
        return Survey(costs, saved["launches"], halves)


def summarise(rounds: Iterable[Mapping[str, Sequence[Sample]]]) -> Survey:
    """Each round has the samples of a run for each forced variant."""
    times: dict[Bucket, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    launches: Sequence[Sample] = []
    for runs in rounds:
        for variant, samples in runs.items():
            # A kernel that lacks the variant ran as another, which has a run of its own.
            forced = [sample for sample in samples if sample["variant"] == variant]
            if not forced:
                raise Failure(f"no launch of the survey took the forced variant {variant}")
            for bucket, time in nanoseconds_per_item(forced).items():
                times[bucket][variant].append(time)
            launches = samples

    def medians(chosen: slice) -> Costs:
        return {bucket: {variant: statistics.median(series[chosen] or series)
                         for variant, series in row.items()} for bucket, row in times.items()}

    return Survey(medians(slice(None)),
                  [launch for launch in launches if bucket_of(launch) in times],
                  [medians(slice(first, None, 2)) for first in (0, 1)])


def record(run: Callable[[Settings], object], settings: Settings) -> list[Sample]:
    with tempfile.TemporaryDirectory() as folder:
        run({"APOLLO_MODE": "record", "APOLLO_DIR": folder, **settings})
        return read_samples(Path(folder))

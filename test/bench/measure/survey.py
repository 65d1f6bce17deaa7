"""What each variant costs in each bucket, from runs with that variant forced."""

import statistics
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterable, Mapping, Sequence

from .errors import Failure
from .programs import Settings
from .samples import Bucket, Sample, bucket_of, launches_of, nanoseconds_per_item, read_samples


# The median over some rounds, in nanoseconds an item, of each variant that is legal.
Costs = Mapping[Bucket, Mapping[str, float]]


@dataclass(frozen=True)
class Survey:
    costs: Costs
    # The launches of one run, with their features.
    launches: Sequence[Sample]

    @property
    def variants(self) -> list[str]:
        return sorted({variant for costs in self.costs.values() for variant in costs})

    def ranking(self, bucket: Bucket) -> list[str]:
        return sorted(self.costs[bucket], key=self.costs[bucket].__getitem__)

    def fastest_constant(self) -> str:
        """A kernel that lacks a variant is charged for its default one, or else its slowest."""
        def time_of(variant: str) -> float:
            total = 0.0
            for launch in self.launches:
                costs = self.costs[bucket_of(launch)]
                cost = costs.get(variant, costs.get(launch["default_variant"], max(costs.values())))
                total += launches_of(launch) * int(launch["num_indices"]) * cost
            return total

        return min(self.variants, key=time_of)

    def to_json(self) -> Any:
        return {"medians": list(self.costs.items()),
                "launches": [dict(launch) for launch in self.launches]}

    @staticmethod
    def from_json(saved: Any) -> "Survey":
        return Survey({Bucket(*bucket): row for bucket, row in saved["medians"]}, saved["launches"])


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
    return Survey({bucket: {variant: statistics.median(series) for variant, series in row.items()}
                   for bucket, row in times.items()},
                  [launch for launch in launches if bucket_of(launch) in times])


def record(run: Callable[[Settings], object], settings: Settings) -> list[Sample]:
    with tempfile.TemporaryDirectory() as folder:
        run({"APOLLO_MODE": "record", "APOLLO_DIR": folder, **settings})
        return read_samples(Path(folder))

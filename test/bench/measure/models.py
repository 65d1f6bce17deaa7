"""Model files, as docs/reference/formats.md has them: the oracle's, and those of apollo-tune."""

from collections import defaultdict
from pathlib import Path
from typing import Any, Sequence

from .programs import Programs, Settings
from .samples import Bucket, smallest_of_class
from .survey import Survey

FORMAT = "apollo-model-1"


def following(model: Path) -> Settings:
    return {"APOLLO_MODE": "model", "APOLLO_MODEL": model}


def oracle_tree(survey: Survey, buckets: Sequence[Bucket]) -> Any:
    """Of one kernel's buckets, in order. A size that the survey lacks joins the nearest."""
    if len(buckets) == 1:
        costs, ranking = survey.costs[buckets[0]], survey.ranking(buckets[0])
        return {"ranking": [[variant, costs[variant] / costs[ranking[0]]] for variant in ranking]}
    half = len(buckets) // 2
    boundary = (buckets[half - 1].size_class + buckets[half].size_class + 1) // 2
    return {"feature": "num_indices", "at_most": smallest_of_class(boundary) - 1, "missing": "no",
            "yes": oracle_tree(survey, buckets[:half]), "no": oracle_tree(survey, buckets[half:])}


def oracle_model(survey: Survey) -> Any:
    kernels: dict[tuple[str, str], list[Bucket]] = defaultdict(list)
    for bucket in sorted(survey.costs):
        kernels[bucket.kernel, bucket.body_hash].append(bucket)
    launches = {launch["kernel"]: launch for launch in survey.launches}
    return {"format": FORMAT, "machine": survey.launches[0]["machine"],
            "kernels": [{"kernel": kernel, "body_hash": body_hash,
                         "location": launches[kernel]["location"], "func": launches[kernel]["func"],
                         "tree": oracle_tree(survey, buckets)}
                        for (kernel, body_hash), buckets in kernels.items()]}


def train(programs: Programs, samples: Path, model: Path, leave_kernels_out: bool) -> None:
    programs.run(["apollo-tune", "train", samples, "-o", model.with_suffix(""), "--no-compile",
                  *(["--leave-one-out"] if leave_kernels_out else [])])

"""Model files, as docs/reference/formats.md has them: the oracle's, and those of apollo-tune."""

from collections import defaultdict
from pathlib import Path
from typing import Any, Optional, Sequence

from .accuracy import Chooser
from .errors import Failure
from .output import read_json
from .programs import Programs, Settings
from .samples import Bucket, Sample, bucket_of, smallest_of_class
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


def feature_of(launch: Sample, name: str) -> Optional[str]:
    size = smallest_of_class(bucket_of(launch).size_class)
    if name == "num_indices":
        return str(size)
    if name == "work":
        instructions = launch.get("op.func_size")
        return str(size * float(instructions)) if instructions else None
    return launch.get(name) or ("0" if name.startswith("op.") else None)


def ranking_for(node: Any, launch: Sample) -> list[str]:
    while "ranking" not in node:
        value = feature_of(launch, node["feature"])
        if value is None:
            node = node[node["missing"]]
        elif "equals" in node:
            node = node["yes" if value == node["equals"] else "no"]
        else:
            node = node["yes" if float(value) <= node["at_most"] else "no"]
    return [variant for variant, _ in node["ranking"]]


def chooser(path: Path) -> Chooser:
    """Chooses as the runtime does when it follows the model."""
    model = read_json(path)
    if model["format"] != FORMAT:
        raise Failure(f"{path} is not in the format {FORMAT}")
    trees = {(entry["kernel"], entry["body_hash"]): entry["tree"] for entry in model["kernels"]}

    def choose(launch: Sample) -> list[str]:
        tree = trees.get((launch["kernel"], launch["body_hash"]), model.get("general"))
        return ranking_for(tree, launch) if tree else []

    return choose

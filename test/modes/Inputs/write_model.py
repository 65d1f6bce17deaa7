"""Print a model for the kernel in a folder's samples: TREE, and GENERAL if given."""

import csv
import json
import sys
from pathlib import Path

folder, *trees = sys.argv[1:]
with next(Path(folder).glob("samples-*.csv")).open() as file:
    row = next(csv.DictReader(file))


def tree_of(text):
    """`simd`, or `FEATURE,AT_MOST,YES,NO`. A leaf ranks variants joined by +."""
    if "," not in text:
        return {"ranking": [[name, 1 + 9 * place] for place, name in enumerate(text.split("+"))]}
    feature, at_most, yes, no = text.split(",")
    return {"feature": feature, "at_most": float(at_most), "missing": "no",
            "yes": tree_of(yes), "no": tree_of(no)}


kernel = {name: row[name] for name in ("kernel", "body_hash", "location", "func")}
model = {"format": "apollo-model-1", "machine": row["machine"],
         "kernels": [kernel | {"tree": tree_of(trees[0])}]}
if trees[1:]:
    model["general"] = tree_of(trees[1])
print(json.dumps(model, indent=1))

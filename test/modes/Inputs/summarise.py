"""Print what the samples in a folder hold, as pandas reads them."""

import sys
from pathlib import Path

import pandas

tables = [pandas.read_csv(path) for path in Path(sys.argv[1]).glob("samples-*.csv")]
print("sizes by file", sorted(sorted(set(table.num_indices)) for table in tables))
rows = max(tables, key=len)
print("mode", *set(rows["mode"]), "func", *set(rows.func))
print("kinds", *sorted({name.split("-")[0] for name in rows.variant}))
large = rows[rows.num_indices == 5000]
turns = large.groupby("variant").size()
print("even", turns.max() - turns.min() <= 1, "launches", 200 < large.launches.sum() <= 300)
print("timed", (rows.nanoseconds > 0).all(), "instructions", (rows["op.func_size"] > 0).all())
print("name", *set(rows["text.problem_name"]))
has_material = rows["app.timestep"].between(100, 199)
print("material", set(rows["app.material"][has_material]),
      "else missing", rows["app.material"][~has_material].isna().all())

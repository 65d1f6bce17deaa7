"""Copies a folder of samples as a spreadsheet might: rearrange.py FROM TO"""

import csv
import pathlib
import random
import sys

source, target = map(pathlib.Path, sys.argv[1:])
target.mkdir()
draw = random.Random(1)
for number, path in enumerate(sorted(source.iterdir(), reverse=True)):
    with open(path, newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    columns = list(rows[0])
    draw.shuffle(columns)
    draw.shuffle(rows)
    rows.insert(5, {})
    with open(target / f"sheet-{number}.csv", "w", newline="", encoding="utf-8-sig") as file:
        writer = csv.DictWriter(file, columns, delimiter=";")
        writer.writeheader()
        for row in rows:
            if row:
                row["app.timestep"] += ",0"
            writer.writerow(row)

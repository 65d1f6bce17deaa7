"""Rewrite the history in a folder so that one variant has won everywhere."""

import json
import sys
from pathlib import Path

folder, winner = sys.argv[1:]
(path,) = Path(folder).glob("history-*.json")
history = json.loads(path.read_text())
(subject,) = history["subjects"]
assert len(subject["records"]) == 2, subject
for record in subject["records"]:
    record.update(winner=winner, timings={winner: [1e-9, 9]})
path.write_text(json.dumps(history, indent=1))

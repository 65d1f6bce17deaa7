"""The cost of a settled launch, which apollo-bench times and judges in one process."""

from typing import Any

from .output import Result
from .programs import parse_json
from .progress import note
from .session import Session


def time_rows(session: Session, pattern: str) -> Any:
    output = session.programs.run([
        "apollo-bench", "--benchmark_format=json", f"--benchmark_filter={pattern}",
        "--quick" if session.quick else f"--rounds={session.rounds}"])
    return parse_json(output, "apollo-bench")["benchmarks"]


def measure_launch(session: Session) -> Result:
    note("launch: a few seconds")
    result, save = session.start_result("launch", "launch", rows=time_rows(session, "."))
    save()
    for row in result["rows"]:
        if row["label"].endswith("missed") and session.repeats_misses:
            row["again"] = time_rows(session, f"^{row['name']}$")[0]
            save()
    return result

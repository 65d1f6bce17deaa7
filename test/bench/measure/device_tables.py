"""The counts of `ptx` and `bytes` as Markdown."""

from typing import Any

from .device_code import MARGIN, POLICIES, excesses
from .markdown import table
from .output import Result
from .ptx import Cost

FORMS = ["target", *POLICIES.values()]
PLACES = {"host": "Arrays on the host", "resident": "`Resident` arrays, against mapped ones",
          "mapped": "Arrays that the application mapped"}
BYTES = {"to": "Bytes to the device", "from": "Bytes from it"}
CALLS = {"copies": "Copies", "allocations": "Allocations", "waits": "Waits"}


def claim(claimed: str, cases: int, misses: list[str]) -> str:
    return "\n".join([f"{claimed}: {cases - len(misses)} met, {len(misses)} missed.", *misses])


def show_device_code(result: Result) -> list[str]:
    rows, misses = [], []
    for kernel, forms in sorted(result["kernels"].items()):
        rows.append([kernel, *(" / ".join(str(forms[form][field]) for form in FORMS)
                               for field in Cost._fields)])
        misses += [f"- {kernel} as {form}: {', '.join(over)}" for form in FORMS[1:]
                   if (over := excesses(Cost(**forms[form]), Cost(**forms["target"])))]
    header = ["Kernel", "Registers", "PTX instructions", "Stack", "Spills", "Mode"]
    return [f"Each cell is {' / '.join(FORMS)}. Stack and spills are bytes a thread.",
            table(header, rows),
            claim(f"Registers and instructions within {MARGIN:.0%} of target, no more stack or "
                  "spills, and SPMD", len(rows) * len(POLICIES), misses),
            "### The adaptive mesh application",
            table(header, [[kernel, *(str(cost[field]) for field in Cost._fields)]
                           for kernel, cost in result["mesh"].items()])]


def show_place(cells: dict[tuple[str, str, str], Any], data: str, counts_calls: bool) -> list[str]:
    claims = {"No more bytes than target, either way": BYTES}
    if counts_calls:
        claims["No more copies, allocations or waits than target"] = CALLS
    columns = {**BYTES, "launches": "Target regions", **(CALLS if counts_calls else {})}
    rows: list[list[str]] = []
    misses: dict[str, list[str]] = {claimed: [] for claimed in claims}
    for kernel in dict.fromkeys(kernel for kernel, _, _ in cells):
        by_hand = cells[kernel, "target", "host" if data == "host" else "mapped"]
        emitted = [cells[kernel, form, data] for form in FORMS[1:]]
        rows.append([kernel, *(" / ".join(str(cell[key]) for cell in [by_hand, *emitted])
                               for key in columns)])
        for claimed, keys in claims.items():
            misses[claimed] += [f"- {kernel} as {cell['form']}" for cell in emitted
                                if any(cell[key] > by_hand[key] for key in keys)]
    return [f"### {PLACES[data]}", table(["Kernel", *columns.values()], rows),
            *(claim(claimed, len(rows) * len(POLICIES), misses[claimed]) for claimed in claims)]


def show_traffic(result: Result) -> list[str]:
    cells = {(cell["kernel"], cell["form"], cell["data"]): cell for cell in result["cells"]}
    counts_calls = result.get("counts_calls", False)
    return [f"What the second launch of size {result['size']} moves, on the "
            f"{'emulated GPU' if counts_calls else 'strict device'}. Each cell is "
            f"{' / '.join(FORMS)}, and apollo is made to offload.",
            *(part for data in PLACES for part in show_place(cells, data, counts_calls))]

"""The counts of `ptx` and `bytes` as Markdown."""

from typing import Any

from .device_code import MARGIN, POLICIES, excesses
from .markdown import table
from .output import Result
from .ptx import Cost

FORMS = ["target", *POLICIES.values()]
PLACES = {"host": "Arrays on the host", "resident": "`Resident` arrays, against mapped ones",
          "mapped": "Arrays that the application mapped"}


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


def show_place(cells: dict[tuple[str, str, str], Any], data: str) -> list[str]:
    rows, misses = [], []
    for kernel in dict.fromkeys(kernel for kernel, _, _ in cells):
        by_hand = cells[kernel, "target", "host" if data == "host" else "mapped"]
        emitted = [cells[kernel, form, data] for form in FORMS[1:]]
        rows.append([kernel, *(" / ".join(str(cell[key]) for cell in [by_hand, *emitted])
                               for key in ("to", "from", "launches"))])
        misses += [f"- {kernel} as {cell['form']}" for cell in emitted
                   if cell["to"] > by_hand["to"] or cell["from"] > by_hand["from"]]
    return [f"### {PLACES[data]}",
            table(["Kernel", "To the device", "From the device", "Target regions"], rows),
            claim("No more than target, either way", len(rows) * len(POLICIES), misses)]


def show_traffic(result: Result) -> list[str]:
    cells = {(cell["kernel"], cell["form"], cell["data"]): cell for cell in result["cells"]}
    return [f"Bytes that the second launch of size {result['size']} moves. Each cell is "
            f"{' / '.join(FORMS)}, and apollo is made to offload.",
            *(part for data in PLACES for part in show_place(cells, data))]

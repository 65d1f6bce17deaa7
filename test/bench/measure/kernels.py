"""The loop suite's table: each kernel at each size, in each form."""

import math
from typing import Any, Mapping, NamedTuple, Optional, Sequence

from .errors import Failure
from .output import Result
from .programs import parse_json
from .progress import note, track
from .session import Session
from .stats import Comparison, Series, compare, control_of, fastest

SIZES = [10**power for power in range(2, 8)]
QUICK_SIZES = [100, 1000]


class Pairing(NamedTuple):
    form: str
    # Each cell takes the fastest of these.
    baselines: tuple[str, ...]
    margin: float = 0
    # Smaller sizes are shown, but claim nothing.
    claimed_from: float = math.inf
    # In the geometric mean, by the programs' folder.
    least_gains: Mapping[str, float] = {}

    @property
    def forms(self) -> set[str]:
        return {self.form, *self.baselines}

    def compare(self, times: dict[str, Series]) -> Optional[tuple[str, Comparison]]:
        """With the baseline's name. Nothing if the kernel lacks one of the forms."""
        if not self.forms <= times.keys():
            return None
        baseline = fastest({form: times[form] for form in self.baselines})
        return baseline, compare(times, self.form, baseline)

    def is_missed(self, cell: Any) -> bool:
        compared = self.compare(cell["rounds"])
        return (compared is not None and cell["size"] >= self.claimed_from
                and compared[1].verdict(self.margin) == "missed")


HOST_PAIRINGS = [Pairing("apollo", ("serial", "openmp"), 0.05, 10**3,
                         {"none": 1.15, "none-native": 1}),
                 Pairing("apollo-serial", ("serial",), 0.02, 0),
                 Pairing("apollo-threads", ("openmp",), 0.02, 0)]
DEVICE_PAIRINGS = [Pairing("apollo-gpu", ("target",), 0.03, 10**7),
                   Pairing("apollo-gpu", ("cuda",), 0.15, 10**7),
                   Pairing("apollo-gpu", ("target-one-team",))]
PAIRINGS = HOST_PAIRINGS + DEVICE_PAIRINGS


def list_kernels(session: Session) -> dict[str, list[str]]:
    """With the forms that each has."""
    listed = parse_json(session.programs.run(["apollo-suite", "list"]), "apollo-suite list")
    for form, reason in listed["unavailable"].items() if session.programs.gpu else []:
        note(f"The form {form} is left out: {reason}")
    return {kernel["name"]: kernel["forms"] for kernel in listed["kernels"]}


def time_cells(session: Session, kernel: str, sizes: Sequence[int],
               pairings: Sequence[Pairing]) -> Any:
    baselines = sorted({form for pairing in pairings for form in pairing.baselines})
    forms = [*sorted({pairing.form for pairing in pairings}), *baselines, *baselines]
    output = session.programs.run([
        "apollo-suite", "table", f"--kernels={kernel}", f"--sizes={','.join(map(str, sizes))}",
        f"--forms={','.join(forms)}", f"--rounds={session.rounds}"])
    cells = parse_json(output, "apollo-suite table")["cells"]
    if any(control_of(form) not in cell["rounds"] for cell in cells for form in baselines):
        raise Failure(f"apollo-suite table timed no control for {kernel}")
    return cells


def measure_kernels(session: Session, names: Optional[Sequence[str]], sizes: Sequence[int],
                    forms: Optional[Sequence[str]]) -> Result:
    kernels = list_kernels(session)
    if unknown := set(names or []) - kernels.keys():
        raise Failure(f"the suite has no kernel {min(unknown)}; it has {', '.join(kernels)}")
    wanted = [pairing for pairing in (PAIRINGS if session.uses_device else HOST_PAIRINGS)
              if forms is None or pairing.form in forms]
    if not wanted:
        raise Failure("apollo-gpu is timed only on a GPU")

    result, save = session.start_result("kernels", "kernels", cells=[])
    for kernel in track("kernels", names or list(kernels)):
        pairings = [pairing for pairing in wanted if pairing.forms <= set(kernels[kernel])]
        for cell in time_cells(session, kernel, sizes, pairings) if pairings else []:
            missed = [pairing for pairing in pairings if pairing.is_missed(cell)]
            if missed and session.repeats_misses:
                cell["again"] = time_cells(session, kernel, [cell["size"]], missed)[0]["rounds"]
            result["cells"].append(cell)
            save()
    return result

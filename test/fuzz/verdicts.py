"""What became of each kernel: its faults, whether it ran on the device, and why not."""

from dataclasses import dataclass, field

import diagnostics


@dataclass
class Verdict:
    number: int
    constructs: frozenset
    is_offloaded: bool = False
    refusals: set = field(default_factory=set)
    faults: list = field(default_factory=list)

    @property
    def is_faulty(self):
        return bool(self.faults)


def note_refusals(compiler_output, kernel_at, verdicts):
    for number, reasons in diagnostics.compile_time_refusals(compiler_output, kernel_at).items():
        verdicts[number].refusals |= reasons


def count_offloads(result, kernel_at, verdicts):
    """Believes the runtime's report only if the device agrees. Returns the fault if it does not."""
    launches = diagnostics.launches_by_variant(result.loops, kernel_at)
    claimed = sum(counts["offload"] for counts in launches.values())
    # No variant counts the launches that only check extents.
    claimed += sum(loop["extent_checks"] for loop in result.loops)
    seen = diagnostics.device_launches(result.stderr)
    if claimed != seen:
        return f"{claimed} launches reported, {seen} on the device"
    for number, counts in launches.items():
        verdicts[number].is_offloaded = 0 < counts["offload"] == sum(counts.values())
    for number, reason in diagnostics.run_time_refusals(result.stderr, kernel_at).items():
        verdicts[number].refusals.add(reason)
    return None

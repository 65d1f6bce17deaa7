"""The settings under which each program runs."""

from dataclasses import dataclass

# A program's data repeats after this many rounds. See Inputs/program_harness.hpp.
PHASES = 3


@dataclass
class Run:
    name: str
    variables: dict
    threads: int
    rounds: int = PHASES
    is_on_host: bool = True

    @property
    def settings(self):
        """A run on the host has no device at all, so that a device's rounding is no excuse."""
        return self.variables | ({"OMP_TARGET_OFFLOAD": "disabled"} if self.is_on_host else {})


def forced(variant, threads, **more):
    return Run(variant, {"APOLLO_VARIANT": variant} | more, threads,
               is_on_host=variant != "offload")


def runs_for(layout):
    """Layouts take turns with the thread counts."""
    one, other = [(2, 3), (3, 1), (4, 2), (1, 5), (5, 4)][layout.number % 5]
    return [
        # A report takes launches off the inline path, so only the two runs that count have one.
        forced("seq", one, APOLLO_REPORT="1"),
        forced("offload", max(one, other), APOLLO_REPORT="1"),
        forced("simd", other),
        forced("simd-avx2", one),
        forced("simd-avx512", other),
        forced("omp", one),
        forced("omp-avx2-dynamic", other),
        forced("omp-avx512-guided-chunk7", one),
        Run("tuned on the host", {}, other, rounds=45),
        Run("tuned", {}, one, rounds=90, is_on_host=False),
        # All variants take turns within one process.
        Run("recording", {"APOLLO_MODE": "record"}, other, rounds=24, is_on_host=False),
    ]

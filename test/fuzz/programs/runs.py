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
    is_counted: bool = False

    @property
    def settings(self):
        """A run on the host has no device at all, so that a device's rounding is no excuse."""
        return self.variables | ({"OMP_TARGET_OFFLOAD": "disabled"} if self.is_on_host else {})


def forced(variant, threads, is_counted=False):
    return Run(variant, {"APOLLO_VARIANT": variant}, threads, is_on_host=variant != "offload",
               is_counted=is_counted)


def runs_for(layout):
    """Layouts take turns with the thread counts."""
    one, other = [(2, 3), (3, 1), (4, 2), (1, 5), (5, 4)][layout.number % 5]
    return [
        forced("seq", one, is_counted=True),
        forced("offload", max(one, other), is_counted=True),
        forced("simd", other),
        forced("simd-avx2", one),
        forced("simd-avx512", other),
        forced("omp", one),
        forced("omp-avx2-dynamic", other),
        forced("omp-avx512-guided-chunk7", one),
        forced("omp-seq", one),
        forced("omp-private", other),
        Run("tuned on the host", {}, other, rounds=45),
        Run("tuned", {}, one, rounds=90, is_on_host=False),
        # All variants take turns within one process.
        Run("recording", {"APOLLO_MODE": "record"}, other, rounds=24, is_on_host=False),
    ]

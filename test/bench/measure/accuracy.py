"""How often a way of choosing picks the variant that the survey found fastest."""

from typing import Callable, NamedTuple, Sequence

from .samples import Sample, bucket_of, launches_of
from .survey import Survey

TIE = 1.05

# The variants that it would like for a launch, best first.
Chooser = Callable[[Sample], Sequence[str]]


class Score(NamedTuple):
    # Shares of all launches.
    within_tie: float
    strict: float
    # The survey's time for these choices over that for the best. Not a real run.
    predicted_time: float


def score(survey: Survey, chooser: Chooser) -> Score:
    launches = within_tie = strict = time = best_time = 0.0
    for launch in survey.launches:
        costs = survey.costs[bucket_of(launch)]
        best = min(costs.values())
        wishes = [*chooser(launch), launch["default_variant"]]
        # A choice that the survey never timed gets no credit.
        cost = next((costs[wish] for wish in wishes if wish in costs), max(costs.values()))
        count = launches_of(launch)
        launches += count
        within_tie += count * (cost <= TIE * best)
        strict += count * (cost == best)
        time += count * int(launch["num_indices"]) * cost
        best_time += count * int(launch["num_indices"]) * best
    return Score(within_tie / launches, strict / launches, time / best_time)


def control_score(survey: Survey) -> Score:
    """Half of the survey chooses and the other half judges, which shows its own noise."""
    chooser, judge = (Survey(costs, survey.launches) for costs in survey.halves)
    return score(judge, lambda launch: chooser.ranking(bucket_of(launch)))


def constant_scores(survey: Survey) -> dict[str, Score]:
    def always(variant: str) -> Chooser:
        return lambda _: [variant]

    return {variant: score(survey, always(variant)) for variant in survey.variants}


def most_accurate_constant(survey: Survey) -> tuple[str, Score]:
    return max(constant_scores(survey).items(), key=lambda entry: entry[1][:2])


def fastest_constant(survey: Survey) -> str:
    return min(constant_scores(survey).items(), key=lambda entry: entry[1].predicted_time)[0]

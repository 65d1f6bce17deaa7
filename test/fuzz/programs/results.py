"""Reads what programs record, and holds it against plain Clang's."""

import math
import re
from collections import defaultdict, namedtuple
from enum import IntEnum


class Match(IntEnum):
    """How a result must agree with plain Clang's, strictest first."""

    EXACT = 0  # Nothing is rounded: the same bits everywhere.
    ROUNDED = 1  # The same bits on the host, and close on a device
    REPEATABLE = 2  # Close, and the same bits in all runs on the host
    CLOSE = 3


Expectation = namedtuple("Expectation", "match tolerance", defaults=[1e-11])
# `occasion` tells apart the times that a program records `name` with different data.
Key = namedtuple("Key", "step name occasion")


def finished(result):
    return len(re.findall(r"^program \d+ done$", result.stdout, re.M))


def read(result):
    """For each Key, the different hashes that it had, each with a weighted sum of the values."""
    values = defaultdict(dict)
    for step, name, occasion, bits, total in re.findall(
            r"^(\d+\.\d+) (\w+) (\d+/\d+): (\w+) (\S+)$", result.stdout, re.M):
        values[Key(step, name, occasion)][bits] = float.fromhex(total)
    return dict(values)


def difference(got, plain, expectation, is_on_host):
    """Why one Key's values are wrong, or None."""
    if not got:
        return "is missing"
    (plain_bits, plain_total), *_ = plain.items()
    loosest_by_bits = Match.ROUNDED if is_on_host else Match.EXACT
    for bits, total in got.items():
        if not math.isclose(total, plain_total, rel_tol=expectation.tolerance):
            return f"is wrong: its weighted sum is {total:.15g}, not {plain_total:.15g}"
        if expectation.match <= loosest_by_bits and bits != plain_bits:
            return "has other bits than plain Clang's"
    return None

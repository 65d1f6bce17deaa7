"""Conditions that narrow an index, and the statements that test them."""

from collections import namedtuple

from arrays import Array, index_array
from draft import Index
from elements import NUMBERS, pick_element
from subscripts import table_size

# `holds` is the condition, `fails` its negation, and `index` what remains where it holds.
Guard = namedtuple("Guard", "holds fails index")


def comparison(draft, e):
    if draft.chance(0.4):
        low = draft.number(e.low)
        return Guard(f"{e} > {low}", f"{e} == {low}", e.where(lambda v: v > e.low))
    n = draft.number(e.high + 1)
    holds, fails = draft.choice((f"{e} + 1 < {n}", f"{e} + 1 >= {n}"),
                                (f"{e} != {n} - 1", f"{e} == {n} - 1"))
    return Guard(holds, fails, e.where(lambda v: v < e.high))


def both(draft, e):
    margin = min(draft.choice(1, 2, 40), e.high)
    low, high = e.low + margin, e.high - margin
    first, last = draft.number(low), draft.number(high)
    return Guard(f"{e} >= {first} && {e} <= {last}", f"{e} < {first} || {e} > {last}",
                 e.where(lambda v: low <= v <= high))


def either(draft, e):
    low, high = (3 * e.low + e.high) // 4, (e.low + 7 * e.high) // 8
    first, last = draft.number(low), draft.number(high)
    return Guard(f"{e} < {first} || {e} == {last}", f"{e} >= {first} && {e} != {last}",
                 e.where(lambda v: v < low or v == high))


def parity(draft, e):
    modulus = draft.choice(2, 3, 8)
    wanted = draft.choice(e.low, e.high, e.low + 1) % modulus
    colour = f"{e} % {draft.number(modulus)}"
    return Guard(f"{colour} == {wanted}", f"{colour} != {wanted}",
                 e.where(lambda v: v % modulus == wanted))


def grid_interior(draft, e):
    width = draft.choice(16, 45)
    height = e.high // width + 1
    nx, ny = draft.number(width), draft.number(height)
    holds = f"{e} % {nx} > 0 && {e} % {nx} < {nx} - 1 && {e} / {nx} > 0 && {e} / {nx} < {ny} - 1"
    return Guard(holds, f"!({holds})",
                 e.where(lambda v: 0 < v % width < width - 1 and 0 < v // width < height - 1))


def data_guard(draft, e):
    value = Array(draft, "level", pick_element(draft, NUMBERS)).at(e)
    return Guard(f"{value} > 2", f"{value} <= 2", e)


def boundary_flags(draft, e):
    """Only the data keeps the accesses under this guard in bounds."""
    flag = index_array(draft, "flags", 2).at(e)
    return Guard(flag, f"!{flag}", e.where(lambda v: 0 < v < e.high))


CONDITIONS = {"comparison": comparison, "and": both, "or": either, "parity": parity,
              "grid-interior": grid_interior, "data-guard": data_guard,
              "boundary-flags": boundary_flags}


def condition(draft, e):
    return CONDITIONS[draft.pick("conditions")](draft, e)


def guarded(draft, e, inside):
    """Write `inside(index)` under a guard."""
    e = draft.named(e)
    form = draft.pick("guards", {"if", "if-else", "switch"})
    if form == "switch":
        with draft.block(f"switch ({e} % 3)"):
            for label, remainder in (("case 0:", 0), ("case 2:", 2)):
                with draft.block(label):
                    inside(e.where(lambda v: v % 3 == remainder))
                    draft.line("break;")
        return
    guard = condition(draft, e)
    with draft.block(f"if ({guard.holds})"):
        inside(guard.index)
    if form == "if-else":
        with draft.block("else"):
            inside(e)


def unless_sentinel(draft, e, inside):
    size, name = table_size(draft), draft.name("neighbour")
    draft.line(f"const auto {name} = {index_array(draft, 'sentinels', size).at(e)};")
    with draft.block(f"if ({name} {draft.choice('>= 0', '!= -1')})"):
        inside(Index(name, range(size), owned=False))

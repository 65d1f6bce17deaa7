"""Subscripts: each function turns one index expression into another."""

from arrays import Array, index_array
from draft import Index

# Beyond this an index is not multiplied further, which keeps arrays small.
LARGE = 10000
ONE_TO_ONE = {"affine", "strided", "reversed", "2d", "3d", "periodic"}
GROWING = {"strided", "2d", "3d"}


def affine(draft, e):
    if e.low > 0 and draft.chance(0.7):
        return e.mapped(f"{e} - {draft.number(e.low)}", lambda v: v - e.low)
    offset = draft.choice(1, 2, 7, 64)
    return e.mapped(f"{e} + {draft.number(offset)}", lambda v: v + offset)


def strided(draft, e):
    stride = draft.choice(2, 3, 4)
    return e.mapped(f"{draft.number(stride)} * {e}", lambda v: stride * v).plus(
        draft.random.randrange(stride))


def reverse(draft, e):
    return e.mapped(f"{draft.number(e.high + 1)} - 1 - {e}", lambda v: e.high - v)


def two_dimensions(draft, e):
    width = draft.choice(7, 16, 45)
    nx = draft.number(width)
    if draft.chance(0.5):
        pitch = e.high // width + 1
        row, column = f"{e} % {nx}", f"{e} / {nx}"
        values = [v % width * pitch + v // width for v in e.values]
    else:
        pitch = width + 2
        row, column = f"{e} / {nx}", f"{e} % {nx}"
        values = [v // width * pitch + v % width for v in e.values]
    if draft.uses("helper-function", 0.3):
        return Index(f"flatten<I>({row}, {column}, {draft.number(pitch)})", values, e.owned)
    return Index(f"{row} * {draft.number(pitch)} + {column}", values, e.owned)


def three_dimensions(draft, e):
    width, height = draft.choice(8, 11), draft.choice(5, 16)
    nx, ny = draft.number(width), draft.number(height)
    return e.mapped(
        f"({e} / ({nx} * {ny}) * ({ny} + 1) + {e} / {nx} % {ny}) * ({nx} + 1) + {e} % {nx}",
        lambda v: ((v // (width * height) * (height + 1) + v // width % height) * (width + 1)
                   + v % width))


def division(draft, e):
    divisor = draft.choice(2, 3, 5)
    return e.mapped(f"{e} / {draft.number(divisor)}", lambda v: v // divisor)


def remainder(draft, e):
    modulus = draft.choice(7, 1031, 2053, e.high + 50)
    return e.mapped(f"{e} % {draft.number(modulus)}", lambda v: v % modulus)


def shift(draft, e):
    bits = draft.choice(1, 2)
    form = draft.choice("right", "mask", "partner", "left" if e.high < LARGE else "right")
    if form == "mask":
        return e.mapped(f"{e} & {draft.number(2047)}", lambda v: v & 2047)
    if form == "partner":
        return e.mapped(f"{e} ^ (1 << {draft.number(bits)})", lambda v: v ^ (1 << bits))
    if form == "left":
        return e.mapped(f"{e} << {draft.number(bits)}", lambda v: v << bits)
    return e.mapped(f"{e} >> {draft.number(bits)}", lambda v: v >> bits)


def periodic(draft, e):
    period = e.high + 1
    n = draft.number(period)
    step, text = draft.choice(
        (1, f"({e} + 1) % {n}"), (-1, f"({e} + {n} - 1) % {n}"),
        (1, f"{e} + 1 == {n} ? 0 : {e} + 1"), (-1, f"{e} == 0 ? {n} - 1 : {e} - 1"))
    return e.mapped(text, lambda v: (v + step) % period)


def min_max(draft, e):
    draft.headers.add("algorithm")
    if draft.chance(0.5):
        return e.mapped(f"std::min<I>({e} + 2, {draft.number(e.high)})",
                        lambda v: min(v + 2, e.high))
    text = f"std::max<I>({e} - 2, 0)" if draft.is_signed else f"std::max<I>({e}, 2) - 2"
    return e.mapped(text, lambda v: max(v - 2, 0))


def clamp(draft, e):
    draft.headers.add("algorithm")
    step, last = -3 if draft.is_signed else 3, max(e.high - 9, 0)
    return e.mapped(f"std::clamp<I>({e} + {step}, 0, {draft.number(last)})",
                    lambda v: min(max(v + step, 0), last))


def mirror(draft, e):
    wall = e.high * 7 // 8 + 1
    n = draft.number(wall)
    return e.mapped(f"{e} < {n} ? {e} : 2 * {n} - 1 - {e}",
                    lambda v: v if v < wall else 2 * wall - 1 - v)


def load(array, e):
    """An element as an index. An unsigned one would change the arithmetic around it."""
    return f"I({array.at(e)})" if array.element in ("unsigned", "size_t") else array.at(e)


def table_size(draft):
    return draft.choice(200, 2100, 3000) + draft.random.randrange(50)


def gather(draft, e):
    size = table_size(draft)
    return Index(load(index_array(draft, "indices", size), e), range(size), owned=False)


def permutation(draft, e):
    array = index_array(draft, "permutation", 0, limit=e.high + 1)
    return Index(load(array, e), range(e.high + 1), e.owned)


def two_levels(draft, e):
    step = permutation if e.owned and draft.chance(0.3) else gather
    return step(draft, step(draft, e))


def float_subscript(draft, e):
    size = table_size(draft)
    position = Array(draft, "position", draft.choice("float", "double"), "indices", 4 * size)
    scaled = f"{position.at(e)} * {draft.variable('double', 'scale', 0.25)}"
    if draft.chance(0.3):
        draft.headers.add("cmath")
        scaled = f"std::floor({scaled})"
    return Index(f"I({scaled})", range(size), owned=False)


SUBSCRIPTS = {
    "affine": affine, "strided": strided, "reversed": reverse, "2d": two_dimensions,
    "3d": three_dimensions, "division": division, "remainder": remainder, "shift": shift,
    "periodic": periodic, "min-max": min_max, "clamp": clamp, "mirror": mirror,
    "gather": gather, "permutation": permutation, "two-levels": two_levels,
    "float-subscript": float_subscript,
}


def subscript(draft, e, owned=False):
    """Up to two steps from `e`, as one expression, so it can stand under `?:`."""
    for _ in range(draft.choice(0, 0, 1, 1, 1, 2)):
        construct = (
            draft.maybe(0.15, "indirection", {"permutation"} if owned else SUBSCRIPTS)
            or draft.pick("subscripts", ONE_TO_ONE if owned else None,
                          but=GROWING if e.high > LARGE else ()))
        e = SUBSCRIPTS[construct](draft, e)
    return e

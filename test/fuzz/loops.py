"""Inner loops. Each writes `inside(index)` with an index that the loop produces."""

from arrays import Array, index_array
from draft import Index
from guards import condition
from subscripts import LARGE, load, table_size


def combine(draft, e, j, trips, counters, owned):
    """An index from `e` and the counter `j`, which takes the values `counters(e)`."""
    layout = draft.choice("row", "row", "column", *(() if owned else ("window", "window")))
    if layout == "window":
        return e.expanded(f"{e} + {j}", lambda v: [v + c for c in counters(v)])
    if layout == "row":
        return e.expanded(f"{e} * {draft.number(trips)} + {j}",
                          lambda v: [v * trips + c for c in counters(v)])
    pitch = e.high + 1
    return e.expanded(f"{j} * {draft.number(pitch)} + {e}",
                      lambda v: [c * pitch + v for c in counters(v)])


def counted(draft, construct, e, inside, owned):
    j, trips = draft.name("j"), draft.choice(2, 3, 4)
    spell = {"constant-loop": str, "captured-loop": draft.captured}.get(construct, draft.number)
    m = spell(trips)
    opening = f"for (I {j} = 0; {j} < {m}; ++{j})"
    step = 1
    if construct == "triangular-loop":
        opening = f"for (I {j} = 0; {j} <= {e} % {m}; ++{j})"
    elif construct == "downward-loop" and draft.is_signed:
        opening = f"for (I {j} = {m} - 1; {j} >= 0; --{j})"
    elif construct == "downward-loop":
        opening = f"for (I {j} = {m}; {j}-- > 0;)"
    elif construct == "strided-loop":
        step = 2
        opening = f"for (I {j} = 0; {j} < {m}; {j} += {draft.number(step)})"
    elif construct == "while":
        draft.line(f"I {j} = 0;")
        opening = f"while ({j} {draft.choice('<', '!=')} {m})"

    def counters(v):
        return range(0, v % trips + 1 if construct == "triangular-loop" else trips, step)

    with draft.block(opening):
        index = combine(draft, e, j, trips, counters, owned)
        if construct in ("break", "continue"):
            guard = condition(draft, draft.named(index))
            draft.line(f"if ({guard.fails}) {construct};")
            index = guard.index
        inside(index)
        if construct == "while":
            draft.line(f"++{j};")


def csr_rows(draft, e, inside):
    k, width = draft.name("k"), draft.choice(1, 2, 3)
    total = (e.high + 1) * width
    starts = index_array(draft, "ascending", width, limit=total + 1)
    with draft.block(f"for (I {k} = {starts.at(e)}; {k} < {load(starts, e.plus(1))}; ++{k})"):
        inside(Index(k, range(e.low * width, total), e.owned))


def search(draft, construct, e, inside):
    """Find a key in an ascending table, whose last entry is at least as large."""
    size = draft.choice(6, 12) if construct == "linear-search" else table_size(draft)
    element = draft.choice("double", "float", "int")
    table = Array(draft, "table", element, "ascending", 4)
    keys = Array(draft, "keys", element, "indices", 4 * (size - 1) + 1)
    key, found = draft.name("key"), Index(draft.name("found"), range(size), owned=False)
    draft.line(f"const auto {key} = {keys.at(e)};")
    draft.line(f"I {found} = 0;")
    if construct == "linear-search":
        bound = f"{found} < {draft.number(size - 1)} && " if draft.chance(0.6) else ""
        draft.line(f"while ({bound}{table.at(found)} < {key}) ++{found};")
    elif draft.chance(0.3):
        draft.headers.add("algorithm")
        table.cover(found)
        begin = table.address(0)
        draft.line(f"{found} = std::lower_bound({begin}, {begin} + {draft.number(size)}, {key})"
                   f" - {begin};")
    else:
        last, middle = draft.name("last"), Index(draft.name("middle"), range(size), owned=False)
        with draft.block(f"for (I {last} = {draft.number(size - 1)}; {found} < {last};)"):
            draft.line(f"const I {middle} = ({found} + {last}) / 2;")
            draft.line(f"if ({table.at(middle)} < {key}) {found} = {middle} + 1;")
            draft.line(f"else {last} = {middle};")
    inside(found)


def looped(draft, e, inside, owned):
    unfit = {"pointer-walk"} | ({"linear-search", "binary-search"} if owned else set())
    construct = draft.pick("loops", but=unfit) if e.high <= LARGE else None
    if construct is None:
        inside(e)
    elif construct == "csr-rows":
        csr_rows(draft, draft.named(e), inside)
    elif construct.endswith("search"):
        search(draft, construct, e, inside)
    else:
        counted(draft, construct, draft.named(e), inside, owned)

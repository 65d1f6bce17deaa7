"""A kernel's body: terms added to a local `sum`, then effects that publish it.

Iterations are independent because no array is both an input and an output, except at the
elements that one iteration owns, or at elements that none stores to.
"""

from arrays import TABLES, Alias, Array
from elements import NUMBERS, WIDE, pick_element, read, store, sum_as
from guards import condition, guarded, unless_sentinel
from loops import looped
from subscripts import LARGE, subscript


def nested(draft, e, leaf, owned, depth=0):
    """Write `leaf(draft, index)` under up to two guards or loops."""
    def inside(index):
        nested(draft, index, leaf, owned, depth + 1)

    if depth == 2 or draft.chance(0.5 + 0.2 * depth):
        leaf(draft, e)
        return
    if draft.chance(0.25):
        e = subscript(draft, e, owned)
    if not owned and draft.uses("sentinel", 0.08):
        unless_sentinel(draft, e, inside)
    elif draft.chance(0.45):
        guarded(draft, e, inside)
    else:
        looped(draft, e, inside, owned)


def input_array(draft):
    earlier = [array for array in draft.arrays if array.is_input]
    if not earlier or draft.chance(0.6):
        return Array(draft, "in", contiguous=False)
    array = draft.choice(*earlier)
    if array.storage not in TABLES and draft.uses("overlapping-views", 0.5):
        return Alias(array, draft.choice(1, 3, 500))
    return array


def value(draft, e):
    array = input_array(draft)
    return read(draft, array.element, array.at(subscript(draft, e)))


def coefficient(draft, e):
    """A factor, and the `*` after it. Scalars change between launches."""
    construct = draft.maybe(0.3, "coefficients")
    if construct is None:
        return ""
    if construct == "std-array":
        draft.headers.add("array")
        return f"{draft.variable('std::array<int, 4>', 'weights', '1, 3, 2, 5')}[{e} % 4] * "
    if construct == "global-table":
        name = draft.name("weights")
        qualifier = draft.choice("", "static ", "constexpr ")
        draft.globals.append(f"{qualifier}int {name}[] = {{2, 1, 4}};")
        return f"{name}[{e} % 3] * "
    if construct == "scalar":
        name = draft.variable(draft.choice("int", "double", "float", "short"), "factor", 0)
    else:
        name = draft.name("factor")
        draft.globals.append(f"{draft.choice('', 'static ')}double {name};")
    draft.before_launch.append(f"{name} = round.number + 1;")
    return f"{name} * "


def optional(draft, array):
    """A pointer to `array` that is null in one round."""
    alias = Alias(array, 0)
    draft.before_launch.append(f"{alias.name} = round.number == {draft.choice(0, 1, 2)}"
                               f" ? nullptr : {array.address(0)};")
    return alias


def pointer_walk(draft, e, array, statement):
    length = draft.choice(2, 3, 4)
    m = draft.number(length)
    row = e.mapped(f"{e} * {m}", lambda v: v * length)
    array.cover(row, length - 1)
    draft.line(f"for (auto *p = &{array.at(row)}, *end = p + {m}; p {draft.choice('!=', '<')} end;"
               f" ++p) {statement}")


def add_term(draft, e):
    if draft.uses("ternary", 0.1):
        guard = condition(draft, draft.named(e))
        draft.line(f"sum += {guard.holds} ? {value(draft, guard.index)} : 1;")
    elif draft.uses("optional-array", 0.06):
        array = optional(draft, Array(draft, "extra"))
        term = read(draft, array.element, array.at(subscript(draft, e)))
        draft.line(f"if ({array.name}) sum += {term};")
    elif e.high <= LARGE and draft.uses("pointer-walk", 0.05):
        array = Array(draft, "in")
        pointer_walk(draft, e, array, f"sum += {read(draft, array.element, '(*p)')};")
    elif draft.uses("helper-function", 0.06):
        array, distance = Array(draft, "in", pick_element(draft, NUMBERS)), draft.choice(1, 45)
        e = subscript(draft, e)
        array.cover(e, distance)
        draft.line(f"sum += sum_of_pair(&{array.at(e)}, {draft.number(distance)});")
    elif e.low > 0 and draft.chance(0.4):
        array, e = input_array(draft), draft.named(e)
        stencil = (read(draft, array.element, array.at(e.plus(step))) for step in (-1, 1))
        draft.line(f"sum += {' + '.join(stencil)};")
    else:
        draft.line(f"sum += {coefficient(draft, e)}{value(draft, e)};")


def store_aliased(draft, construct, e):
    array = Array(draft, "out", pick_element(draft, NUMBERS))
    e = draft.named(e)
    if construct == "two-pointers":
        offset = draft.choice(0, e.low)
        target, source = array.at(e), Alias(array, offset).at(e.plus(-offset))
    elif construct == "adjacent-views":
        target, source = array.at(e), Alias(array, e.high + 1).at(subscript(draft, e))
    else:
        other = subscript(draft, e)
        target = array.at(e.mapped(f"2 * {e}", lambda v: 2 * v))
        source = Alias(array, 1).at(other.mapped(f"2 * {other}", lambda v: 2 * v))
    draft.line(f"{target} = {source} + {sum_as(array.element)};")


def store_sum(draft, e):
    e = subscript(draft, e, owned=True)
    assert e.owned, e.text
    aliasing = draft.maybe(0.15, "aliasing", but={"in-place", "overlapping-views"})
    if aliasing:
        store_aliased(draft, aliasing, e)
    elif draft.uses("optional-array", 0.03):
        array = optional(draft, Array(draft, "out"))
        draft.line(f"if ({array.name}) {store(draft, array.element, array.at(e))}")
    elif e.high <= LARGE and draft.uses("pointer-walk", 0.03):
        array = Array(draft, "out")
        pointer_walk(draft, e, array, store(draft, array.element, "(*p)"))
    else:
        array = Array(draft, "out", contiguous=False)
        draft.line(store(draft, array.element, array.at(e)))


def add_atomically(draft, e):
    array = Array(draft, "bins", pick_element(draft, NUMBERS), contiguous=False)
    draft.line(f"atomic_add(&{array.at(subscript(draft, e))}, {array.element}(int(sum) % 4));")


def reducer(draft, construct):
    """Declare a reducer, and return what writes a contribution to it."""
    element = pick_element(draft, NUMBERS if construct == "reduce-sum" else WIDE)
    operation = construct.removeprefix("reduce-")
    initial = 5000000 if operation == "min" else 3
    name = draft.variable(f"Reduce{operation.title()}<{element}>", "total", initial)
    draft.after_launch.append(f"add_to_checksum({name}.get());")
    if draft.chance(0.5):
        draft.after_launch.append(f"{name}.reset({initial});")
    if operation == "sum":
        return lambda draft, e: draft.line(f"{name} += {element}(int(sum) % 4);")
    return lambda draft, e: draft.line(f"{name}.{operation}({element}(sum + {e}));")


def write_body(draft, i):
    if draft.uses("early-return", 0.12):
        guard = condition(draft, i)
        draft.line(f"if ({guard.fails}) return;")
        i = guard.index
    draft.line(f"{draft.choice('int', 'long', 'float', 'double', 'double')} sum = i % 5;")
    for _ in range(draft.choice(1, 1, 2, 2, 3)):
        nested(draft, i, add_term, owned=False)
    for _ in range(draft.choice(1, 1, 1, 2)):
        reduction = draft.maybe(0.15, "reducers")
        if reduction:
            nested(draft, i, reducer(draft, reduction), owned=False)
        elif draft.uses("atomic-add", 0.08):
            nested(draft, i, add_atomically, owned=False)
        else:
            nested(draft, i, store_sum, owned=True)

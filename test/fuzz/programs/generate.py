"""Turns a seed into a program: one or two steps, and the function that runs a round of them."""

from .bodies import pick_body, pick_form
from .draft import Passage, Program, Step
from .homes import pick_home, place
from .layout import SEEDS_PER_LAYOUT, Layout
from .loops import Loop, Reduction, indented
from .raja_forms import TEAM_FORMS
from .results import Expectation, Match
from .terms import add_terms
from .variables import add_globals

REDUCTIONS = {
    "double-sum": ("sum", "double", "x[i] / 3"),
    "float-sum": ("sum", "float", "float(x[i]) / 3"),
    "integer-sum": ("sum", "long", "long(x[i])"),
    "minimum": ("min", "double", "x[i] + i"),
    "maximum": ("max", "double", "x[i] + i"),
    # No two are equal, as OpenMP would let either win.
    "minimum-location": ("minloc", "double", "x[i] * 1048576 + i"),
}


def sum_match(step):
    """Apollo fixes the order of a sum, except where it may run the loop as written."""
    if any(file.is_plain for file in step.files):
        return Match.CLOSE
    loop = step.loop
    # A list may repeat an index, so its iterations cannot be shown to be independent.
    needs_order = loop.space in ("list", "index-set") and loop.promises_order
    # Inside a team of several threads, RAJA runs a launch or a region.
    is_nested = loop.form in TEAM_FORMS and step.program.threads == "in-parallel-region"
    may_be_left = (step.is_pinned or step.program.floating_point or needs_order or is_nested
                   or loop.space == "parallel-index-set")
    return Match.CLOSE if step.spelling.has_openmp_threads and may_be_left else Match.REPEATABLE


def add_reductions(step):
    for probability in (0.3, 0.05):
        if construct := step.maybe(probability, "reducers", but=step.constructs):
            name = construct.replace("-", "_")
            step.loop.reductions.append(Reduction(name, *REDUCTIONS[construct]))
            step.after.append(f'fuzz::record("{step.label} {name}", {name}_result);')


def expect_reductions(step):
    sums = {"double_sum": Expectation(sum_match(step)),
            "float_sum": Expectation(sum_match(step), 1e-3)}
    for reduction in step.loop.reductions:
        step.records[reduction.name] = sums.get(reduction.name, Expectation(Match.EXACT))


def write_step(step):
    pick_home(step)
    form, body = "forall", pick_body(step)
    if "raja" in step.constructs:
        form, body = pick_form(step, body)
    spaces = body.spaces or [name for name in step.groups["spaces"] if name != "parallel-index-set"
                             or step.spelling.has_openmp_threads]
    loop = step.loop = Loop(None, ["double value = x[i];"], step.pick("spaces", spaces),
                            chunk=step.choice(1, 3, 4, 8, 32, 100), form=form,
                            by_reference=step.pick("captures") == "by-reference")
    loop.index_type = step.choice("int", "long") if loop.space == "range" else "long"
    if step.parameter:
        step.add(step.parameter.term)
    add_terms(step)
    add_globals(step)
    loop.body += body.write(step)
    add_reductions(step)
    # A loop demands the device only where a refusal would be needless.
    loop.schedule = step.pick(step.spelling.schedules, body.schedules,
                              but=[] if step.must_offload else ["gpu-parallel-exec"])
    expect_reductions(step)
    step.records["y"] = Expectation(step.match)
    if loop.space in ("list", "index-set", "parallel-index-set"):
        step.before += ["const long *list = arrays.list;", "const long listed = n - n / 2;"]
    place(step, [
        "const fuzz::Arrays arrays = fuzz::fresh_arrays();", "const int n = arrays.n;",
        "const double *x = arrays.x;", "double *y = arrays.y;", *step.before,
        *step.spelling.write(loop, step),
        f'fuzz::record("{step.label} y", y, arrays.capacity);', *step.after])


def floating_point_setting(program):
    if program.floating_point == "rounding-mode":
        modes = program.random.sample(["FE_UPWARD", "FE_DOWNWARD", "FE_TONEAREST"], 2)
        return [f"fesetround(fuzz::phase() == 1 ? {modes[0]} : {modes[1]});"]
    if program.has_traps:
        first = program.choice(1, 2, 40) if program.floating_point == "late-traps" else 0
        return [f"if (round == {first})",
                "  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);"]
    return []


def calls_on_threads(program):
    calls = program.random.sample(program.calls, len(program.calls))
    if program.threads == "set-num-threads":
        return [f"omp_set_num_threads(1 + (fuzz::phase() + {program.choice(0, 1, 2, 3)}) % 4);",
                *calls]
    if program.threads == "in-parallel-region":
        return ["#pragma omp parallel", "#pragma omp single", "{", *indented(calls), "}"]
    if program.threads == "other-thread":
        return ["fuzz::on_other_thread([] {", *indented(calls), "});"]
    return calls


def generate_program(seed, layout):
    program = Program(seed, layout, layout.without)
    program.steps = [Step(program, number) for number in range(1 + program.chance(0.2))]
    for step in program.steps:
        write_step(step)
    statements = program.each_round + floating_point_setting(program) + calls_on_threads(program)
    program.passages[layout.main].append(
        Passage(["static void run_round(int round) {", *indented(statements), "}"]))
    return program


def generate(seeds, without):
    """The programs of some seeds that share a layout."""
    layout = Layout(seeds[0] // SEEDS_PER_LAYOUT, without)
    return [generate_program(seed, layout) for seed in seeds]

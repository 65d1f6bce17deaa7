"""A loop as plain OpenMP: the spelling that spellings.py calls "openmp"."""

from .loops import indented

SCHEDULES = {
    "default-schedule": "", "static": "schedule(static)", "runtime-schedule": "schedule(runtime)",
    "static-chunk": "schedule(static, {chunk})",
    # Without the modifier, plain Clang 19 can get the sums of these loops wrong.
    "dynamic": "schedule(monotonic: dynamic)", "guided": "schedule(monotonic: guided, {chunk})",
    "dynamic-chunk": "schedule(monotonic: dynamic, {chunk})",
}
# In each, iteration number i has the index i, so that chunks mean the same.
RANGES = {
    "less-than": ["for ({type} i = 0; i < {end}; ++i) {{"],
    "up-to": ["for ({type} i = 0; i <= {end} - 1; i += 1) {{"],
    "bound-first": ["for ({type} i = 0; {end} > i; i = i + 1) {{"],
    "not-equal": ["for ({type} i = 0; i != {end}; i++) {{"],
    "outer-counter": ["for (counter = 0; counter < {end}; ++counter) {{",
                      "  const {type} i = counter;"],
    "unsigned-down": ["for (unsigned left = {end}; left > 0; --left) {{",
                      "  const {type} i = {end} - {type}(left);"],
    "pointer": ["for (const double *at = x; at < x + {end}; ++at) {{",
                "  const {type} i = at - x;"],
    "collapsed": ["for ({type} row = 0; row < {end} / 8 + 1; ++row)",
                  "for ({type} column = 0; column < 8; ++column) {{",
                  "  const {type} i = 8 * row + column;", "  if (i >= {end})", "    continue;"],
}
STRIDED = ["for (long i = n - 1; i > -1; i -= 3) {"]
LOWER_HALF = ["for (long i = 0; i < n / 2; ++i) {"]
LISTS = [["for (const long *at = list; at != list + listed; ++at) {", "  const long i = *at;"],
         ["for (const long i : fuzz::Indices{list, listed}) {"]]
EXTREMES = ["{name} = {term} {beats} {name} ? {term} : {name};",
            "if ({term} {beats} {name}) {name} = {term};",
            "{name} = std::f{operation}({name}, {term});"]
# What may leave the loop free to run on any team.
PLAIN = {"independent", "one-iteration", "private-array", "scratch-vector"}
WITH_ARRAYS = {"private-array", "scratch-vector", "vector-helper", "hidden-vector-helper",
               "overaligned-capture"}


def suits_simd(step):
    """Under `simd`, plain Clang shares local arrays and computes what a guard would skip."""
    return bool(step.constructs & PLAIN and not step.constructs & WITH_ARRAYS
                and not step.program.has_traps)


def operator(reduction):
    return {"sum": "+", "minloc": "min"}.get(reduction.operation, reduction.operation)


def update(reduction, step):
    name, term = reduction.name, f"({reduction.term})"
    if reduction.operation == "sum":
        return step.choice(f"{name} += {term};", f"{name} = {term} + {name};")
    operation = operator(reduction)
    return step.choice(*EXTREMES).format(name=name, term=term, operation=operation,
                                         beats="<" if operation == "min" else ">")


def result(reduction):
    """The term of a minloc holds its location."""
    name = reduction.name
    value = f"std::fmod({name}, 131072)" if reduction.operation == "minloc" else name
    return f"const double {name}_result = {value};"


def headers_of(loop, step):
    """One for each loop that covers the space, with the clause that it needs."""
    if loop.space == "strided":
        return [(STRIDED, "")]
    if loop.space != "range":
        return [(LOWER_HALF, "")] * (loop.space != "list") + [(step.choice(*LISTS), "")]
    # A loop of one iteration for each thread would get more.
    form = step.pick("loop-forms", but=["collapsed"] if "threads" in loop.end else [])
    return [([line.format(type=loop.index_type, end=loop.end) for line in RANGES[form]],
             "collapse(2)" if form == "collapsed" else "")]


class OpenMPDirective:
    header = "<vector>"
    schedules = "schedules"
    has_openmp_threads = True

    def write(self, loop, step):
        def pragma(*words):
            text = " ".join(["omp", *filter(None, words)])
            uses_operator = step.home == "macro" or step.chance(0.2)
            return f'_Pragma("{text}")' if uses_operator else f"#pragma {text}"

        lines = [f"{r.type} {r.name} = {r.initial};" for r in loop.reductions]
        body = loop.body + [update(reduction, step) for reduction in loop.reductions]
        of_team = [*loop.clauses, "" if loop.by_reference else "firstprivate(x, y, n)"]
        if body[0] == "double value = x[i];" and (clause := step.maybe(0.5, "private-values")):
            lines.append("double value = 0;")
            body[0] = "value = x[i];"
            of_team.append(f"{clause.removesuffix('-value')}(value)")
        is_free = bool(step.constructs & PLAIN) and loop is step.loop
        if is_free and (team := step.maybe(0.2, "teams")):
            of_team.append({"if-clause": "if(n > 1000)", "num-threads": "num_threads(3)"}[team])
            step.is_pinned |= team == "if-clause"
        reductions = [f"reduction({operator(r)}: {r.name})" for r in loop.reductions]
        schedule = SCHEDULES[loop.schedule].format(chunk=loop.chunk)
        # The body may have put another loop before this one.
        if "long counter = 0;" not in step.before:
            lines.append("long counter = 0;")
        if loop.schedule == "runtime-schedule":
            lines.append(f"omp_set_schedule(omp_sched_static, {loop.chunk});")
        headers = headers_of(loop, step)

        may_be_simd = is_free and suits_simd(step)
        shape = step.pick("shapes", but=[] if may_be_simd else ["parallel-for-simd"])
        if shape.startswith("parallel-for"):
            for header, collapse in headers:
                clauses = [collapse, schedule, *of_team, *reductions]
                lines += [pragma(shape.replace("-", " "), *clauses), *header, *indented(body), "}"]
        else:
            is_on_loops = shape == "region-of-reducing-loops"
            lines += [pragma("parallel", *of_team, *([] if is_on_loops else reductions)), "{"]
            for header, collapse in headers:
                lines += indented([
                    pragma("for", collapse, schedule, step.choice("", "nowait") * is_free,
                           *(reductions if is_on_loops else [])), *header, *indented(body), "}"])
            lines.append("}")
        return lines + [result(reduction) for reduction in loop.reductions]

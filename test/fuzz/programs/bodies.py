"""How a loop stores its value, and which of OpenMP's guarantees that relies on."""

from collections import namedtuple

from .loops import CHUNKED, STATIC, Loop
from .raja_forms import FORMS
from .results import Expectation, Match

FLAT = ("range", "strided", "list", "index-set")

# None allows any schedule or space.
Body = namedtuple("Body", "write needs_openmp schedules spaces", defaults=[False, None, None])


def independent(_step):
    return ["y[i] = value;"]


def one_iteration(step):
    step.loop.end = "1"
    return ["*y = value;"]


def chunk_sum(step):
    return [f"y[i / {step.loop.chunk}] += value;"]


def chunk_scan(step):
    return ["y[i] = value;", f"if (i % {step.loop.chunk} != 0)", "  y[i] += y[i - 1];"]


def with_counts(step, *lines):
    step.before.append("long *counts = arrays.counts;")
    step.after.append(f'fuzz::record("{step.label} counts", counts, arrays.capacity);')
    step.records["counts"] = Expectation(Match.EXACT)
    return [*lines, "y[i] = value;"]


def chunk_bits(step):
    return with_counts(step, f"counts[i / {step.loop.chunk}] |= long(x[i] > 4) << i % 32;")


def with_thread_state(step, setter, getter):
    """An earlier loop, of one iteration for each thread, sets what this one reads."""
    first = Loop(step.pick("schedules", ["default-schedule", "static", "static-chunk"]), [setter],
                 end="omp_get_max_threads()")
    step.before += ["const double state = fuzz::phase() + 2;", *step.spelling.write(first, step)]
    return [f"y[i] = value + {getter};"]


def thread_local(step):
    step.program.declare("inline thread_local double local_scale;")
    return with_thread_state(step, "local_scale = state;", "local_scale")


def threadprivate(step):
    step.program.declare("extern double private_scale;", "#pragma omp threadprivate(private_scale)",
                         definition=["double private_scale;"])
    return with_thread_state(step, "private_scale = state;", "private_scale")


def hidden_thread_state(step):
    step.program.declare("void set_scale(double scale);", "double get_scale();", definition=[
        "static thread_local double hidden_scale;",
        "void set_scale(double scale) { hidden_scale = scale; }",
        "double get_scale() { return hidden_scale; }"])
    return with_thread_state(step, "set_scale(state);", "get_scale()")


def thread_number(step, call="omp_get_thread_num()"):
    if step.chance(0.5):
        return with_counts(step, f"counts[16 * {call}] += i;")
    return [f"y[i] = value + {call};"]


def hidden_thread_number(step):
    step.program.declare("int my_thread();",
                         definition=["int my_thread() { return omp_get_thread_num(); }"])
    return thread_number(step, "my_thread()")


def team_size(step):
    query = step.choice("omp_get_num_threads", "omp_get_level", "omp_in_parallel")
    return [f"y[i] = value + {query}();"]


# Directives are written with _Pragma, so that a macro can hold them.
def tasks(_step):
    return ["double *cell = y + i;",
            '_Pragma("omp task firstprivate(cell, value) if(i % 16 == 0)")', "*cell = value;"]


def critical(step):
    step.must_offload, step.is_pinned = False, True
    return with_counts(step, "if (i % 8 == 0) {", '  _Pragma("omp critical")',
                       "  counts[i % 3] += i;", "}")


def omp_atomic(step):
    step.is_pinned = True
    return with_counts(step, '_Pragma("omp atomic")', "counts[i % 5] += i;")


# Only a directive has the clauses that these need.
def scratch(step, declaration, clause, *lines):
    step.before.append(declaration)
    step.loop.clauses.append(f"{clause}(work)")
    return list(lines)


def private_array(step):
    count = step.choice("6", "n % 5 + 2")
    return scratch(step, "double work[8] = {};", step.choice("private", "firstprivate"),
                   f"for (int k = 0; k < {count}; ++k)", "  work[k] = value + k;",
                   f"for (int k = 0; k < {count}; ++k)", "  y[i] += work[k] - work[0];")


def scratch_vector(step):
    return scratch(step, "std::vector<double> work(n % 5 + 2);", "firstprivate",
                   "for (double &entry : work)", "  entry = value;",
                   "y[i] = work[i % work.size()];")


def carried_scratch(step):
    """One element is not set again, and so holds what an earlier iteration left."""
    declaration = step.choice("double work[4] = {};", "std::vector<double> work(4);")
    stores = step.choice(["for (int k = 1; k < 4; ++k)"], ["for (int k = 0; k < 4; k += 2)"],
                         ["for (int k = 0; k < 4; ++k)", "if (k != i % 4)"])
    return scratch(step, declaration, "firstprivate", *stores, "  work[k] = x[i];",
                   "y[i] = value + work[i % 4];", "work[i % 3] += 1;")


def carried_value(step):
    return scratch(step, "double work = 0;", "firstprivate",
                   step.choice("work += x[i];", "if (x[i] > 4) work = x[i];"),
                   "y[i] = value + work;")


def running_total(step):
    step.before.append("double work = 0;")
    operator, update = step.choice(("+", "work += x[i];"), ("max", "work = std::fmax(work, x[i]);"))
    step.loop.clauses.append(f"reduction({operator}: work)")
    return [update, "y[i] = value + work;"]


def array_reduction(step):
    step.loop.clauses.append("reduction(+: counts[0:5])")
    step.is_pinned = True
    return with_counts(step, "counts[long(x[i]) % 5] += i;")


DIRECTIVE_BODIES = {
    "private-array": Body(private_array),
    "scratch-vector": Body(scratch_vector),
    "carried-scratch": Body(carried_scratch, True, STATIC),
    "carried-value": Body(carried_value, True, STATIC),
    "running-total": Body(running_total, True, STATIC),
    "array-reduction": Body(array_reduction),
}
BODIES = DIRECTIVE_BODIES | {
    "independent": Body(independent),
    "one-iteration": Body(one_iteration, spaces=["range"]),
    "chunk-sum": Body(chunk_sum, True, CHUNKED, ["range"]),
    "chunk-scan": Body(chunk_scan, True, CHUNKED, ["range"]),
    "chunk-bits": Body(chunk_bits, True, CHUNKED, ["range"]),
    "thread-local": Body(thread_local, True, None, FLAT),
    "threadprivate": Body(threadprivate, True, None, FLAT),
    "hidden-thread-state": Body(hidden_thread_state, True, None, FLAT),
    "thread-number": Body(thread_number, True, STATIC, FLAT),
    "hidden-thread-number": Body(hidden_thread_number, True, STATIC, FLAT),
    "team-size": Body(team_size, True, None, FLAT),
    "tasks": Body(tasks, True),
    "critical": Body(critical),
    "omp-atomic": Body(omp_atomic),
}


def pick_body(step):
    possible = [name for name, body in BODIES.items()
                if (step.spelling.has_openmp_threads or not body.needs_openmp)
                and ("openmp" in step.constructs or name not in DIRECTIVE_BODIES)
                and (body.schedules is None or set(body.schedules) - step.without)]
    # LLVM 19's OpenMP runtime itself crashes on tasks of a team whose primary thread has ended.
    unfit = ["tasks"] if step.program.threads == "other-thread" else []
    body = BODIES[step.pick("bodies", possible, but=unfit)]
    if body.needs_openmp:
        step.must_offload, step.is_pinned = False, True
    return body


def common(some, others):
    """Either may be None, which allows all."""
    if some is None or others is None:
        return others if some is None else some
    return [name for name in some if name in others]


def pick_form(step, body):
    """A RAJA form, and the body with only the schedules and spaces that suit both."""
    def within(form):
        is_kept = form.keeps_chunks and body.schedules == CHUNKED
        return body._replace(schedules=common(None if is_kept else body.schedules, form.schedules),
                             spaces=common(body.spaces, form.spaces))

    def is_possible(narrowed):
        return all(names is None or set(names) - step.without
                   for names in (narrowed.schedules, narrowed.spaces))

    name = step.pick("raja-forms", [name for name in FORMS if is_possible(within(FORMS[name]))])
    return name, within(FORMS[name])

"""The calls that can run a RAJA loop: forall, nests, teams, regions and threaded segments."""

from collections import namedtuple

from .directives import suits_simd
from .loops import STATIC, call, captures, lambda_of

# `write` takes a Site and gives its statements. None allows any schedule or space. A form that
# `keeps_chunks` gives a thread whole chunks in order, whatever the schedule.
Form = namedtuple("Form", "write schedules spaces keeps_chunks takes_parameters",
                  defaults=[None, None, False, False])
SEGMENTS = ("range", "strided", "list")
LIST = "RAJA::ListSegment(list, listed, RAJA::resources::Host::get_default())"
SERIAL = "RAJA::seq_exec"
BODY = "RAJA::statement::Lambda<0>"


def statement(name, *arguments):
    return f"RAJA::statement::{name}<{', '.join(map(str, arguments))}>"


class Site:
    """What the forms build on. `copied` names the reducers, and `arguments` and `parameters` are
    the two ends of the reduction parameters."""

    def __init__(self, loop, step, body):
        self.loop, self.step, self.body, self.index = loop, step, body, loop.index_type
        self.copied, self.arguments, self.parameters = [], [], []

    @property
    def policy(self):
        chunk = self.loop.chunk
        return "RAJA::omp_parallel_for_" + {
            "default-schedule": "exec", "static": "static_exec<>", "dynamic": "dynamic_exec<>",
            "static-chunk": f"static_exec<{chunk}>", "guided": f"guided_exec<{chunk}>",
            "dynamic-chunk": f"dynamic_exec<{chunk}>", "runtime-schedule": "runtime_exec",
        }[self.loop.schedule]

    @property
    def segment(self):
        return {"range": self.range(self.loop.end), "list": LIST,
                "strided": "RAJA::RangeStrideSegment(n - 1, -1, -3)"}[self.loop.space]

    def range(self, end, first=0):
        return f"RAJA::TypedRangeSegment<{self.index}>({first}, {end})"

    def indices(self, *names):
        return [f"{self.index} {name}" for name in names]

    def outermost(self, parameters, lines):
        """The lambda that RAJA copies for each thread. Threads would race on a shared reducer."""
        return lambda_of(captures(self.loop, self.copied), parameters, lines)

    def add(self, term):
        self.body.insert(1, f"value += {term};")

    def pick_width(self):
        return self.loop.chunk * self.step.choice(1, 2, 5)

    def pick_inner_policy(self):
        # Under `simd`, plain Clang loses a reducer's terms, and reads what a guard would skip.
        may_be_simd = (suits_simd(self.step) and not self.loop.reductions
                       and not self.loop.references)
        is_simd = may_be_simd and self.step.uses("simd-level", 0.6)
        return "RAJA::simd_exec" if is_simd else SERIAL

    def grid(self, width, may_guard=True):
        """Rows, columns, and the lines that make `i` of them. Without a guard, what is left over
        after the last whole row is not visited."""
        end, lines = self.loop.end, [f"const {self.index} i = row * {width} + column;"]
        if may_guard and self.step.uses("partial-row", 0.3):
            return (self.range(f"{end} / {width} + 1"), self.range(width),
                    [*lines, f"if (i >= {end})", "  return;"])
        return self.range(f"{end} / {width}"), self.range(width), lines


def forall(site):
    lines, policy, space = [], site.policy, "set"
    if site.loop.space in SEGMENTS:
        space = site.segment
    else:
        lines = ["RAJA::TypedIndexSet<RAJA::RangeSegment, RAJA::ListSegment> set;",
                 "set.push_back(RAJA::RangeSegment(0, n / 2));", f"set.push_back({LIST});"]
        outer = "seq" if site.loop.space == "index-set" else "omp_parallel_for"
        policy = f"RAJA::ExecPolicy<RAJA::{outer}_segit, {policy}>"
    return lines + call(f"RAJA::forall<{policy}>", [space, *site.arguments],
                        site.outermost(site.indices("i") + site.parameters, site.body))


def threaded_segments(site):
    has_list = site.loop.space == "index-set"
    width, end = site.pick_width(), "n / 2" if has_list else site.loop.end
    kinds = f"RAJA::TypedRangeSegment<{site.index}>" + ", RAJA::ListSegment" * has_list
    part = site.range(f"first + {width} < {end} ? first + {width} : {end}", "first")
    policy = f"RAJA::ExecPolicy<RAJA::omp_parallel_for_segit, {site.pick_inner_policy()}>"
    return [f"RAJA::TypedIndexSet<{kinds}> set;",
            f"for (int first = 0; first < {end}; first += {width})", f"  set.push_back({part});",
            *[f"set.push_back({LIST});"] * has_list,
            *call(f"RAJA::forall<{policy}>", ["set"], site.outermost(site.indices("i"), site.body))]


def kernel(site, nest, segments, names, opening=()):
    return call(f"RAJA::kernel<RAJA::KernelPolicy<{nest}>>",
                [f"RAJA::make_tuple({', '.join(segments)})"],
                site.outermost(site.indices(*names), [*opening, *site.body]))


def over_grid(site, nest, width, may_guard=True):
    *segments, opening = site.grid(width, may_guard)
    return kernel(site, nest, segments, ["row", "column"], opening)


def threaded_rows(site):
    inner = site.pick_inner_policy()
    return over_grid(site, statement("For", 0, site.policy, statement("For", 1, inner, BODY)),
                     site.pick_width(), may_guard=inner == SERIAL)


def threaded_columns(site):
    # Each row is a launch, so there are few. They start where chunks do.
    nest = statement("For", 0, SERIAL, statement("For", 1, site.policy, BODY))
    return [f"const int width = {site.loop.chunk} * (n / {4 * site.loop.chunk} + 1);",
            *over_grid(site, nest, "width")]


def collapsed_nest(site):
    order = site.step.choice("0, 1", "1, 0")
    nest = statement("Collapse", "RAJA::omp_parallel_collapse_exec", f"RAJA::ArgList<{order}>",
                     BODY)
    return over_grid(site, nest, site.pick_width())


def tiles(site, width, outer, inner):
    nest = statement("Tile", 0, f"RAJA::tile_fixed<{width}>", outer,
                     statement("For", 0, inner, BODY))
    return kernel(site, nest, [site.segment], ["i"])


def threaded_tiles(site):
    return tiles(site, site.pick_width(), site.policy, site.pick_inner_policy())


def serial_tiles(site):
    return tiles(site, 1000 // site.loop.chunk * site.loop.chunk, SERIAL, site.policy)


def nest_parameter(site, is_reset=True):
    def run(number, *segments):
        indices = [f"RAJA::Segs<{', '.join(segments)}>"] if segments else []
        return statement("Lambda", number, *indices, "RAJA::Params<0>")

    site.add("dot")
    dot = ["double &dot"]
    # Each thread has its own parameter, which keeps what the thread's last iteration left.
    reset = "dot = 0;" if is_reset else site.step.choice("dot += 1;", "if (dot > 40) dot = 0;")
    nest = statement("For", 0, site.policy, run(0), statement("For", 1, SERIAL, run(1, "0", "1")),
                     run(2, "0"))
    segments = f"{site.segment}, {site.range(site.step.choice('3', 'n % 4'))}"
    return call(f"RAJA::kernel_param<RAJA::KernelPolicy<{nest}>>",
                [f"RAJA::make_tuple({segments})", "RAJA::make_tuple(2.0)"],
                lambda_of([], dot, [reset]),
                lambda_of(captures(site.loop), site.indices("i", "k") + dot, ["dot += x[i] * k;"]),
                site.outermost(site.indices("i") + dot, site.body))


def carried_parameter(site):
    return nest_parameter(site, is_reset=False)


def launch(site, lines, shared_bytes=0):
    shape = f"RAJA::LaunchParams(RAJA::Teams(n), RAJA::Threads(1), {shared_bytes})"
    return call("RAJA::launch<RAJA::LaunchPolicy<RAJA::omp_launch_t>>", [shape, *site.arguments],
                site.outermost(["RAJA::LaunchContext context", *site.parameters], lines))


def team_loop(site, policy, segment, name, lines):
    """What it captures is the thread's own copy, so a reference to a reducer is no race."""
    return call(f"RAJA::loop<RAJA::LoopPolicy<RAJA::{policy}>>", ["context", segment],
                lambda_of(["&"], site.indices(name), lines))


def team_per_index(site):
    return [f"const auto segment = {site.segment};",
            *launch(site, team_loop(site, "omp_for_exec", "segment", "i", site.body))]


def team_per_row(site):
    width = site.pick_width()
    rows, columns, opening = site.grid(width)
    memory = site.step.maybe(0.7, "team-memory")
    before, after, shared_bytes = [], [], 0
    if memory == "team-shared-array":
        before = [f"RAJA_TEAM_SHARED double shared[{width}];"]
    elif memory == "team-shared-memory":
        before = [f"double *shared = context.getSharedMemory<double>({width});"]
        after, shared_bytes = ["context.releaseSharedMemory();"], 8 * width
    if memory:
        # A row may be partial, so only the elements up to its own are sure to be set.
        site.add("shared[column / 2]")
        before += [*team_loop(site, "seq_exec", columns, "column",
                              [*opening, "shared[column] = 2 * x[i];"]), "context.teamSync();"]
    row = [*before, *team_loop(site, "seq_exec", columns, "column", opening + site.body), *after]
    return launch(site, team_loop(site, "omp_for_exec", rows, "row", row), shared_bytes)


def team_per_tile(site):
    part = f"const RAJA::TypedRangeSegment<{site.index}> &part"
    in_tile = lambda_of(["&"], [part], team_loop(site, "seq_exec", "part", "i", site.body))
    return launch(site, call("RAJA::tile<RAJA::LoopPolicy<RAJA::omp_for_exec>>",
                             ["context", site.pick_width(), site.segment], in_tile))


def region(site, policy, staged_index):
    def shared_loop(lines, copied=()):
        # By reference, a reducer is the thread's own copy.
        inner = site.step.choice(["&"], captures(site.loop, copied))
        return call(f"RAJA::forall<RAJA::{policy}>", ["segment"],
                    lambda_of(inner, site.indices("i"), lines))

    # Made inside the region, a list would be copied by every thread.
    before, first = [f"const auto segment = {site.segment};"], []
    if (site.loop.space == "range" and "counts" not in site.step.records
            and site.step.uses("earlier-loop", 0.6)):
        before.append("long *staged = arrays.counts;")
        first = shared_loop(["staged[i] = long(8 * x[i]);"])
        site.add(f"staged[{staged_index}]")
    return before + call("RAJA::region<RAJA::omp_parallel_region>", [],
                         site.outermost([], first + shared_loop(site.body, site.copied)))


def waiting_region(site):
    return region(site, "omp_for_exec", f"{site.loop.end} - 1 - i")


def nowait_region(site):
    # Static loops of one length give an index to the same thread, so that needs no barrier.
    chunk = site.loop.chunk if site.loop.schedule == "static-chunk" else ""
    return region(site, f"omp_for_nowait_static_exec<{chunk}>", "i")


DEFAULT, RANGE = ["default-schedule"], ["range"]
# Their loops share a team that the call around them starts.
TEAM_FORMS = {
    "team-per-index": Form(team_per_index, DEFAULT, SEGMENTS, takes_parameters=True),
    "team-per-row": Form(team_per_row, DEFAULT, RANGE, keeps_chunks=True, takes_parameters=True),
    "team-per-tile": Form(team_per_tile, DEFAULT, RANGE, keeps_chunks=True, takes_parameters=True),
    "waiting-region": Form(waiting_region, DEFAULT, SEGMENTS),
    "nowait-region": Form(nowait_region, ["static", "static-chunk"], SEGMENTS),
}
FORMS = TEAM_FORMS | {
    "forall": Form(forall, takes_parameters=True),
    "threaded-segments": Form(threaded_segments, DEFAULT, ["range", "index-set"], True),
    "threaded-rows": Form(threaded_rows, spaces=RANGE, keeps_chunks=True),
    "threaded-columns": Form(threaded_columns, spaces=RANGE),
    "collapsed-nest": Form(collapsed_nest, DEFAULT, RANGE),
    "threaded-tiles": Form(threaded_tiles, spaces=SEGMENTS, keeps_chunks=True),
    "serial-tiles": Form(serial_tiles, spaces=SEGMENTS),
    "nest-parameter": Form(nest_parameter, spaces=SEGMENTS),
    "carried-parameter": Form(carried_parameter, STATIC, SEGMENTS),
}

"""How a loop is written down. Only this, directives.py and raja_forms.py know a library's syntax.

A spelling has a `header`, names the group of constructs that holds its `schedules`, says whether
it gives OpenMP's guarantees about threads, and has `write`, which turns a Loop into statements.
"""

from .directives import OpenMPDirective
from .loops import call, captures, lambda_of
from .raja_forms import FORMS, SEGMENTS, Site


def update(reduction):
    if reduction.operation == "sum":
        return f"{reduction.name} += {reduction.term};"
    location = ", i" if reduction.operation == "minloc" else ""
    return f"{reduction.name}.{reduction.operation}({reduction.term}{location});"


def body_of(loop):
    return loop.body + [update(reduction) for reduction in loop.reductions]


def reducer_class(reduction):
    return "Reduce" + reduction.operation.title().replace("loc", "Loc")


def result(reduction, location_getter):
    getter = location_getter if reduction.operation == "minloc" else "get"
    return f"const double {reduction.name}_result = {reduction.name}.{getter}();"


class ApolloForall:
    header = "<apollo/apollo.hpp>"
    schedules = "policies"
    has_openmp_threads = False

    def write(self, loop, _choices):
        lines = [f"apollo::{reducer_class(r)}<{r.type}> {r.name}({r.initial});"
                 for r in loop.reductions]
        listed = "apollo::ListSegment(list, listed)"
        space = {"range": f"{loop.index_type}(0), {loop.end}", "list": listed,
                 "strided": "apollo::RangeStrideSegment(n - 1, -1, -3)"}.get(loop.space, "set")
        if space == "set":
            lines += ["apollo::IndexSet set;", "set.push_back(apollo::RangeSegment(0, n / 2));",
                      f"set.push_back({listed});"]
        policy = loop.schedule.replace("-", "_")
        lines += call(f"apollo::forall<apollo::{policy}>", [space],
                      lambda_of(captures(loop), [f"{loop.index_type} i"], body_of(loop)))
        return lines + [result(reduction, "get_loc") for reduction in loop.reductions]


class Raja:
    header = "<RAJA/RAJA.hpp>"
    schedules = "schedules"
    has_openmp_threads = True

    def write(self, loop, choices):
        form, site = FORMS[loop.form], Site(loop, choices, body_of(loop))
        lines, results = [], []
        if loop.schedule == "runtime-schedule":
            lines.append(f"omp_set_schedule(omp_sched_static, {loop.chunk});")
        # RAJA itself does not compile a parameter with the runtime schedule.
        takes_parameters = (form.takes_parameters and loop.space in SEGMENTS
                            and loop.schedule != "runtime-schedule")
        for r in loop.reductions:
            if (r.operation == "sum" and takes_parameters
                    and choices.uses("reduction-parameter", 0.3)):
                lines.append(f"{r.type} {r.name}_result = {r.initial};")
                site.arguments.append(
                    f"RAJA::expt::Reduce<RAJA::operators::plus>(&{r.name}_result)")
                site.parameters.append(
                    f"RAJA::expt::ValOp<{r.type}, RAJA::operators::plus> &{r.name}")
                continue
            initial = r.initial + (", -1" if r.operation == "minloc" else "")
            lines.append(
                f"RAJA::{reducer_class(r)}<RAJA::omp_reduce, {r.type}> {r.name}({initial});")
            site.copied.append(r.name)
            results.append(result(r, "getLoc"))
        return lines + form.write(site) + results


SPELLINGS = {"apollo": ApolloForall(), "raja": Raja(), "openmp": OpenMPDirective()}

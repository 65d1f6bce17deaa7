"""How a loop is written down. Only this and directives.py know a library's syntax.

A spelling has a `header`, names the group of constructs that holds its `schedules`, says whether
it gives OpenMP's guarantees about threads, and has `write`, which turns a Loop into statements.
"""

from .directives import OpenMPDirective
from .loops import indented


def update(reduction):
    if reduction.operation == "sum":
        return f"{reduction.name} += {reduction.term};"
    location = ", i" if reduction.operation == "minloc" else ""
    return f"{reduction.name}.{reduction.operation}({reduction.term}{location});"


def call_with_lambda(opening, loop, copied, parameters=()):
    captures = ["&", *copied] if loop.by_reference else ["=", *(f"&{r}" for r in loop.references)]
    parameters = ", ".join([f"{loop.index_type} i", *parameters])
    return [f"{opening}, [{', '.join(captures)}]({parameters}) {{",
            *indented(loop.body + [update(reduction) for reduction in loop.reductions]), "});"]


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
        lines += call_with_lambda(f"apollo::forall<apollo::{policy}>({space}", loop, [])
        return lines + [result(reduction, "get_loc") for reduction in loop.reductions]


class RajaForall:
    header = "<RAJA/RAJA.hpp>"
    schedules = "schedules"
    has_openmp_threads = True

    def write(self, loop, choices):
        policy = "RAJA::omp_parallel_for_" + {
            "default-schedule": "exec", "static": "static_exec<>", "dynamic": "dynamic_exec<>",
            "static-chunk": f"static_exec<{loop.chunk}>", "guided": f"guided_exec<{loop.chunk}>",
            "dynamic-chunk": f"dynamic_exec<{loop.chunk}>", "runtime-schedule": "runtime_exec",
        }[loop.schedule]
        lines = []
        if loop.schedule == "runtime-schedule":
            lines.append(f"omp_set_schedule(omp_sched_static, {loop.chunk});")
        listed = "RAJA::ListSegment(list, listed, RAJA::resources::Host::get_default())"
        space = {"range": f"RAJA::TypedRangeSegment<{loop.index_type}>(0, {loop.end})",
                 "strided": "RAJA::RangeStrideSegment(n - 1, -1, -3)",
                 "list": listed}.get(loop.space, "set")
        if space == "set":
            lines += ["RAJA::TypedIndexSet<RAJA::RangeSegment, RAJA::ListSegment> set;",
                      "set.push_back(RAJA::RangeSegment(0, n / 2));", f"set.push_back({listed});"]
            outer = "seq" if loop.space == "index-set" else "omp_parallel_for"
            policy = f"RAJA::ExecPolicy<RAJA::{outer}_segit, {policy}>"
        arguments, parameters, copied, results = [space], [], [], []
        # RAJA itself does not compile a parameter with the runtime schedule.
        takes_parameters = space != "set" and loop.schedule != "runtime-schedule"
        for r in loop.reductions:
            if (r.operation == "sum" and takes_parameters
                    and choices.uses("reduction-parameter", 0.3)):
                lines.append(f"{r.type} {r.name}_result = {r.initial};")
                arguments.append(f"RAJA::expt::Reduce<RAJA::operators::plus>(&{r.name}_result)")
                parameters.append(f"RAJA::expt::ValOp<{r.type}, RAJA::operators::plus> &{r.name}")
                continue
            initial = r.initial + (", -1" if r.operation == "minloc" else "")
            lines.append(
                f"RAJA::{reducer_class(r)}<RAJA::omp_reduce, {r.type}> {r.name}({initial});")
            # Threads would race on a reducer that they shared.
            copied.append(r.name)
            results.append(result(r, "getLoc"))
        opening = f"RAJA::forall<{policy}>({', '.join(arguments)}"
        return lines + call_with_lambda(opening, loop, copied, parameters) + results


SPELLINGS = {"apollo": ApolloForall(), "raja": RajaForall(), "openmp": OpenMPDirective()}

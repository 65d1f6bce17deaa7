"""Whole kernels (iteration space, captures, launches) and the programs that hold them."""

import re
from collections import namedtuple
from pathlib import Path

from arrays import TABLES
from body import write_body
from draft import Draft, Index, Variable

HARNESS = Path(__file__).resolve().parent / "Inputs"

Kernel = namedtuple("Kernel", "number constructs headers lines")
# `kernel_at` maps a line number to the number of the kernel written there.
Program = namedtuple("Program", "text kernel_at")


def indented(lines):
    return ["  " + line for line in lines]


def shuffled_list(draft, begin, end):
    element = draft.choice("int", "long", "unsigned")
    return f"auto *list = array<{element}>({{{end - begin}, Fill::permutation, {begin}}});"


def iteration_space(draft, begin, end):
    """The arguments of forall before the body, the index's values, and lists to declare."""
    construct = draft.maybe(0.15, "segments")
    whole, stride = range(begin, end), draft.choice(2, 3)
    if construct is None:
        return "I(round.begin), I(round.end)", whole, []
    if construct == "range-segment":
        return "RangeSegment(round.begin, round.end)", whole, []
    if construct == "stride-segment" and draft.chance(0.5):
        return f"RangeStrideSegment(round.begin, round.end, {stride})", whole[::stride], []
    if construct == "stride-segment":
        return (f"RangeStrideSegment(round.end - 1, round.begin - 1, -{stride})",
                whole[::-stride], [])
    if construct == "list-segment":
        return ("ListSegment(list, round.end - round.begin)", whole,
                [shuffled_list(draft, begin, end)])
    strided_from, listed_from = end // 3, 2 * end // 3
    draft.before_launch += [
        "IndexSet set;",
        f"set.push_back(RangeSegment(round.begin, {strided_from}));",
        f"set.push_back(RangeStrideSegment({strided_from}, {listed_from}, {stride}));",
        f"set.push_back(ListSegment(list, round.end - {listed_from}));"]
    values = [*range(begin, strided_from), *range(strided_from, listed_from, stride),
              *range(listed_from, end)]
    return "set", values, [shuffled_list(draft, listed_from, end)]


def lambda_captures(draft, variables):
    names = [variable.name for variable in variables]
    owners = [variable.name for variable in variables if variable.is_owner]
    if draft.capture == "mixed-capture":
        copied = [name for name in names if name not in owners and draft.chance(0.5)]
        if draft.chance(0.5):
            return ", ".join(["&", *copied])
        return ", ".join(["=", *(f"&{name}" for name in names if name not in copied)])
    if draft.capture == "init-capture":
        return ", ".join(f"{'&' if name in owners or draft.chance(0.2) else ''}{name} = {name}"
                         for name in names)
    if draft.capture == "object-accessors":
        return ", ".join(["=", *(f"&{name}" for name in owners)])
    return {"by-value": "=", "by-reference": "&", "this": "this"}[draft.capture]


def functor_type(draft, variables):
    members = [f"{v.type} &{v.name};" if v.is_owner else f"{v.declarator};" for v in variables]
    return ["struct Body {", *indented(members), "  void operator()(I i) const {",
            *indented(indented(draft.body)), "  }", "};"]


def domain_type(arrays):
    members, accessors = [], []
    for array in arrays:
        held = array.variable()
        members.append(str(Variable(held.type, f"m_{held.name}", held.initialiser)))
        accessors.append(f"{array.element} &{held.name}(I i) {{ return m_{held.name}[i]; }}")
    return ["class Domain {", *indented(members), "public:", *indented(accessors), "};"]


def launches(draft, launch, begin, end):
    """The rounds of launches. Resident data sees two launches between visits to the host."""
    candidates = [array for array in draft.arrays if array.storage not in TABLES]
    kept = []
    if candidates and draft.uses("resident", 0.12):
        kept = draft.random.sample(candidates, draft.random.randint(1, len(candidates)))
        launch = ["for (int step = 0; step < 2; ++step)", *indented(launch)]
    return [
        *(f"Resident keep_{a.name}({a.address(a.first)}, {a.count});" for a in kept),
        f"for (Rounds round({begin}, {end}); round.next();) {{",
        *indented([*(f"keep_{a.name}.host_changed();" for a in kept), *draft.before_launch,
                   *launch, *(f"keep_{a.name}.to_host();" for a in kept), *draft.after_launch]),
        "}"]


def generate(seed, number, without=frozenset()):
    """Kernel `number` of `seed`. It depends on no other kernel."""
    draft = Draft(seed, number, without)
    begin = draft.choice(0, 0, 0, 1, 1, 37)
    # Long enough for 8 KiB of four-byte elements, and sometimes of narrower ones.
    end = draft.choice(*[2100] * 10, 4150, 8250) + draft.random.randrange(300)
    space, values, lists = iteration_space(draft, begin, end)
    write_body(draft, Index("i", values, owned=True))

    definitions, setup, variables = list(draft.globals), [], []
    members = [array for array in draft.arrays if array.storage == "accessor"]
    if members:
        definitions += domain_type(members)
        setup.append("Domain state;")
        variables.append(Variable("Domain *", "domain", "&state"))
    for array in draft.arrays:
        variable = array.variable()
        if array.storage == "global-pointer":
            definitions.append(f"{variable.declarator};")
            setup.append(f"{variable.name} = {variable.initialiser};")
        elif array not in members:
            variables.append(variable)
    variables += draft.variables

    if draft.capture == "functor":
        definitions += functor_type(draft, variables)
        launch = [f"forall<auto_exec>({space}, Body{{{', '.join(v.name for v in variables)}}});"]
    else:
        launch = [f"forall<auto_exec>({space}, [{lambda_captures(draft, variables)}](I i) {{",
                  *indented(draft.body), "});"]
    declarations, steps = [str(v) for v in variables], lists + launches(draft, launch, begin, end)
    if draft.capture == "this":
        definitions += ["struct Solver {", *indented(declarations), "  void solve() {",
                        *indented(indented(steps)), "  }", "};"]
        declarations, steps = [], ["Solver().solve();"]
    return Kernel(number, frozenset(draft.constructs), draft.headers, [
        f"// {' '.join(sorted(draft.constructs))}", f"namespace kernel{number} {{",
        f"using I = {draft.index_type};", *definitions,
        "void run() {", *indented(setup + declarations + steps), "}", "}"])


def program(kernels):
    """A file to link with Inputs/harness.cpp."""
    headers = sorted({header for kernel in kernels for header in kernel.headers})
    lines = ['#include "harness.hpp"', "#include <apollo/apollo.hpp>",
             *(f"#include <{header}>" for header in headers),
             "using namespace apollo;", "using namespace fuzz;"]
    kernel_at = {}
    for kernel in kernels:
        for line in ["", *kernel.lines]:
            lines.append(line)
            kernel_at[len(lines)] = kernel.number
    lines += ["", "int main(int, char **arguments) {", "  static const fuzz::Kernel kernels[] = {",
              *(f"    {{{kernel.number}, kernel{kernel.number}::run}}," for kernel in kernels),
              "  };", f"  return run_kernels(kernels, {len(kernels)}, arguments);", "}", ""]
    return Program("\n".join(lines), kernel_at)


def stand_alone(kernel):
    """One file that needs only Apollo's header, or the reference."""
    parts = [(HARNESS / "harness.hpp").read_text(), (HARNESS / "harness.cpp").read_text(),
             program([kernel]).text]
    return re.sub(r'#pragma once\n|#include "harness.hpp"\n', "", "\n".join(parts))

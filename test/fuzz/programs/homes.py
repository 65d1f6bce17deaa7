"""Where a step's function is defined, and how the files that use it instantiate it."""

from collections import namedtuple

from .draft import Passage
from .loops import indented

# `write` takes the step and its statements. It gives the definition, and a function that gives a
# file's own declarations and its calls. A generic home makes two copies, with different K.
Home = namedtuple("Home", "write file_counts is_generic")
Parameter = namedtuple("Parameter", "kind arguments term")
PARAMETERS = [Parameter("int", ["1", "2"], "K"),
              Parameter("class", ["float", "double"], "sizeof(K)")]


def function(prefix):
    def write(step, statements):
        name = f"kernel{step.number}"
        lines = [f"{prefix}void {name}() {{", *indented(statements), "}"]
        return lines, lambda: ([], [f"{name}();"])
    return write


def template_of(step, statements):
    """The function template, and what gives its arguments in a new order for each file."""
    lines = [f"template <{step.parameter.kind} K> void kernel{step.number}() {{",
             *indented(statements), "}"]
    return lines, lambda: step.random.sample(step.parameter.arguments, 2)


def template(step, statements):
    lines, arguments = template_of(step, statements)
    return lines, lambda: ([], [f"kernel{step.number}<{one}>();" for one in arguments()])


def recursion(step, lines, arguments, call):
    name, kind = f"for_each{step.number}", step.parameter.kind
    rest = ["if constexpr (sizeof...(Rest) > 0)", f"  {name}<Rest...>();"]
    lines += [f"template <{kind} K, {kind}... Rest> void {name}() {{",
              *indented(step.choice(call + rest, rest + call)), "}"]
    return lines, lambda: ([], [f"{name}<{', '.join(arguments())}>();"])


def recursive_template(step, statements):
    return recursion(step, *template_of(step, statements), [f"kernel{step.number}<K>();"])


def virtual_members(step, statements):
    lines, arguments = template_of(step, statements)
    lines += [f"template <{step.parameter.kind} K> struct Solver{step.number} : fuzz::Solver {{",
              f"  void advance() override {{ kernel{step.number}<K>(); }}", "};"]
    return recursion(step, lines, arguments,
                     [f"Solver{step.number}<K> solver;", "fuzz::advance(solver);"])


def macro(step, statements):
    name = f"DEFINE_{step.program.seed}_{step.number}"
    lines = [f"#define {name}(NAME, K)", "  static void NAME() {", *indented(indented(statements))]
    first, second = f"first{step.number}", f"second{step.number}"
    one, other = step.parameter.arguments
    # Both on one line
    return [*(f"{line} \\" for line in lines), "  }"], lambda: (
        [f"{name}({first}, {one}) {name}({second}, {other})"], [f"{second}();", f"{first}();"])


def included_twice(step, statements):
    name = f"{step.program.namespace}_{step.number}_stamp.hpp"
    step.program.headers[name] = Passage(["static void NAME() {", *indented(statements), "}"],
                                         step.label)
    copies = [f"first{step.number}", f"second{step.number}"]
    lines = [line for k, copy in zip(step.parameter.arguments, copies) for line in (
        f"#define NAME {copy}", f"#define K {k}", f'#include "{name}"', "#undef K", "#undef NAME")]
    return lines, lambda: ([], [f"{copy}();" for copy in copies])


HOMES = {
    "function": Home(function("static "), [1], False),
    "inline-function": Home(function("inline "), [2, 2, 2, 3], False),
    "static-function": Home(function("static "), [2], False),
    "template": Home(template, [1, 1, 1, 2], True),
    "recursive-template": Home(recursive_template, [1, 1, 1, 2], True),
    "virtual-members": Home(virtual_members, [1, 1, 1, 2], True),
    "macro": Home(macro, [1], True),
    "included-twice": Home(included_twice, [1], True),
}


def pick_home(step):
    step.home = step.pick("homes")
    count = min(step.choice(*HOMES[step.home].file_counts), len(step.possible_files))
    step.files = step.random.sample(step.possible_files, count)
    if HOMES[step.home].is_generic:
        step.parameter = step.choice(*PARAMETERS)


def place(step, statements):
    program = step.program
    definition, use = HOMES[step.home].write(step, statements)
    definition = step.declarations + definition
    is_system = step.uses("system-header", 0.1 if step.home == "function" else 0.4)
    header = f"{program.namespace}_{step.number}.hpp"
    if is_system or len(step.files) > 1 or step.chance(0.2):
        program.headers[f"system/{header}" if is_system else header] = Passage(
            [f"namespace {program.namespace} {{", *definition, "}"], step.label)
        for file in step.files:
            program.includes[file].append(f"#include <{header}>")
        definition = []
    for file in step.files:
        name = f"step{step.number}_in_{file.name}"
        declarations, calls = use()
        program.passages[file].append(Passage(
            [*definition, *declarations, f"void {name}() {{", *indented(calls), "}"], step.label))
        program.declare(f"void {name}();")
        program.calls.append(f"{name}();")

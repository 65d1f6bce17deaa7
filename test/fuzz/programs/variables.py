"""Globals of each linkage and initialisation. Those that can change do so in every round."""

from .results import Expectation, Match


def defining_file(step):
    """The linker is sure to take these from an archive, whatever the order."""
    return step.choice(step.program.layout.hidden, *step.files)


def header_constant(step):
    step.program.declare(f"const double pi = fuzz::opaque({step.program.seed % 7 + 3.125});")
    return "pi"


def header_static(step):
    step.program.declare(*(["static double own;"] if step.program.seed % 2
                           else ["namespace {", "double own;", "}"]))
    step.before.append("own = 10 * FILE_NUMBER + fuzz::phase();")
    return "own"


def constexpr_table(step):
    step.program.declare("inline constexpr double table[3] = {2, 3.5, 7};")
    return "table[i % 3]"


def inline_variable(step):
    step.program.declare("inline double gravity = fuzz::opaque(9);", "inline int cycle;",
                         each_round=["cycle = fuzz::phase() + 1;"])
    return "gravity * cycle"


def extern_variable(step):
    step.program.declare("extern double time_step;", definition=["double time_step = 100;"],
                         file=defining_file(step), each_round=["time_step = fuzz::phase() + 0.5;"])
    return "time_step"


def extern_constant(step):
    value = step.choice("6.25", "fuzz::opaque(6.25)")
    step.program.declare("extern const double viscosity;", file=defining_file(step),
                         definition=[f"const double viscosity = {value};"])
    return "viscosity"


def static_member(step):
    step.program.declare("struct Units { static double length; };", file=defining_file(step),
                         definition=["double Units::length;"],
                         each_round=["Units::length = fuzz::phase() + 4;"])
    return "Units::length"


def variable_template(step):
    step.program.declare("template <int Axis> double spacing = 50;", each_round=[
        "spacing<0> = fuzz::phase() + 1;", "spacing<1> = fuzz::phase() + 7;"])
    step.must_offload = False
    return f"spacing<{step.choice(0, 1)}>"


def static_local(step):
    step.program.declare("inline double tolerance() {",
                         "  static const double value = fuzz::opaque(0.25);", "  return value;",
                         "}")
    step.calls_hidden_code()
    return "tolerance()"


def global_pointer(step):
    step.program.declare("extern const double *field;", definition=["const double *field;"],
                         file=defining_file(step), each_round=["field = fuzz::fresh_arrays().x;"])
    return "field[i]"


def written_global(step):
    size = step.program.size
    step.program.declare(f"extern double history[{size}];", file=defining_file(step),
                         definition=[f"double history[{size}];"],
                         each_round=["for (double &entry : history)", "  entry = fuzz::phase();"])
    step.loop.body.append("history[i] += x[i];")
    step.after.append(f'fuzz::record("{step.label} history", history, {size});')
    step.records["history"] = Expectation(Match.EXACT)
    return "history[i]"


GLOBALS = {function.__name__.replace("_", "-"): function for function in (
    header_constant, header_static, constexpr_table, inline_variable, extern_variable,
    extern_constant, static_member, variable_template, static_local, global_pointer,
    written_global)}


def add_globals(step):
    for name in dict.fromkeys(step.program.globals):
        if (name != "header-static" or step.has_code_per_file) and step.uses(name, 0.9):
            step.add(GLOBALS[name](step))

"""What a loop adds to the value that it stores: calls, captures and arithmetic.

`x` holds multiples of 1/8 from 1 to 9, so sums and small products of them are exact.
"""

from .results import Match


def inline_helper(step):
    # With and without NDEBUG, its copies read different members.
    attribute = "" if step.program.seed % 3 == 0 else "[[gnu::noinline]] "
    step.program.declare(
        "struct Gas {", "  double gamma;", "  const double *limit;",
        f"  {attribute}double pressure(double density) const {{",
        "    assert(density < limit[0]);", "    return gamma * density;", "  }", "};")
    step.before.append("const Gas gas{fuzz::opaque(1.5), arrays.limit};")
    step.add("gas.pressure(x[i])")


def hidden_helper(step):
    step.program.declare("double twice(double value);",
                         definition=["double twice(double value) { return 2 * value; }"])
    step.calls_hidden_code()
    step.add("twice(x[i])")


def add_lanes(step, function):
    step.loop.body.append(f"const fuzz::Four {function}_lanes = {function}(x[i]);")
    step.add(" + ".join(f"{function}_lanes[{lane}]" for lane in range(4)))


def vector_helper(step):
    step.declarations += [f"[[gnu::noinline]] static fuzz::Four flux{step.number}(double r) {{",
                          "  return fuzz::Four{r, 2 * r, 3 * r, 4 * r};", "}"]
    add_lanes(step, f"flux{step.number}")


def hidden_vector_helper(step):
    step.program.declare("fuzz::Four spread(double r);", definition=[
        "fuzz::Four spread(double r) { return fuzz::Four{r, r + 1, r + 2, r + 3}; }"])
    step.calls_hidden_code()
    add_lanes(step, "spread")


def overaligned_capture(step):
    count, name = step.choice(1, 4, 9), f"Gains{step.number}"
    step.declarations.append(
        f"struct alignas({step.choice(32, 64, 256)}) {name} {{ fuzz::Four of[{count}]; }};")
    step.before += [f"{name} gains;", "for (fuzz::Four &gain : gains.of)",
                    "  gain = fuzz::Four{1, 2, 3, 4} * fuzz::opaque(fuzz::phase() + 1);"]
    step.loop.body.append(f"const fuzz::Four gained = gains.of[i % {count}] * x[i];")
    step.add("gained[0] + gained[1] + gained[2] + gained[3]")


def unused_reference(step):
    step.before += ["const fuzz::Material &material = *fuzz::unreadable_material();",
                    "const long *zeros = arrays.zeros;"]
    step.loop.references.append("material")
    step.loop.body += ["if (zeros[i])", "  value += material.conductivity;"]
    step.must_offload = False


def multiply_add(step):
    step.before.append("const double rate = fuzz::opaque(0.37);")
    step.add("(x[i] * rate + x[i] / 7) * rate", Match.ROUNDED)


def maths(step):
    step.add(step.choice("std::pow(x[i], 0.5)", "std::pow(x[i], 0.5)", "std::pow(x[i] / 3, 2.0)",
                         "std::exp(x[i] / 7)", "std::cbrt(x[i])", "std::sqrt(float(x[i]))",
                         "std::pow(2.0, x[i] / 3)"), Match.ROUNDED)


def quadrature(step):
    step.program.declare("inline constexpr double weights[4] = {.23, .37, .41, .53};")
    step.loop.body += [
        "double integral = 0;", "for (int k = 0; k < 4; ++k)", "  for (int j = 0; j < 4; ++j)",
        "    integral += (weights[k] * weights[j] - weights[(k + j) % 4]) / (x[i] + k + j);"]
    # Plain Clang fuses the products of constants only if it unrolls, so its bits are no standard.
    step.add("integral * integral", Match.REPEATABLE)


TERMS = {function.__name__.replace("_", "-"): function for function in (
    inline_helper, hidden_helper, vector_helper, hidden_vector_helper, overaligned_capture,
    unused_reference, multiply_add, maths, quadrature)}
GUARDED = {"guarded-root": ("std::sqrt(signs[i])", Match.EXACT),
           "guarded-logarithm": ("std::log(signs[i])", Match.ROUNDED),
           "guarded-division": ("x[i] / signs[i]", Match.EXACT)}


def ill_defined(step):
    """The terms whose result would depend on more than the source and one file's flags."""
    names = set()
    if len(step.files) > 1:
        # The linker may keep any file's copy, and only some fuse multiplications.
        names |= {"multiply-add", "maths", "quadrature", "guarded-logarithm"}
    if not step.has_code_per_file:
        names.add("vector-helper")
    if "openmp" in step.constructs:
        # Plain Clang reads through a reference that a region shares before it tests.
        names.add("unused-reference")
    if any(file.has_avx != step.program.layout.hidden.has_avx for file in step.files):
        names.add("hidden-vector-helper")
    if step.program.has_traps and not all(file.constructs & {"O0", "maytrap"}
                                          for file in step.files):
        # Plain Clang would divide before it tests, too.
        names.add("guarded-division")
    return names


def add_terms(step):
    excluded = ill_defined(step)
    # Its copies can be mixed up only if different kernels of several files call it.
    if ((step.home == "static-function" or len(step.program.steps) > 1)
            and step.uses("inline-helper", 0.5)):
        excluded.add("inline-helper")
        inline_helper(step)
    for probability in (0.7, 0.25):
        if name := step.maybe(probability, "terms", but=excluded):
            excluded.add(name)
            TERMS[name](step)
    if name := step.maybe(0.8 if step.program.has_traps else 0.05, "guarded", but=excluded):
        operation, match = GUARDED[name]
        step.before.append("const double *signs = arrays.signs;")
        step.add(f"signs[i] > 0 ? {operation} : 0", match)

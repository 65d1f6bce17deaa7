"""The sources whose compile time is measured."""

from pathlib import Path

from .programs import ROOT

MESH = ROOT / "test/bench/amr"

FUNCTION = "int next(int x) { return x + 1; }\n"
APOLLO_HEADER = "#include <apollo/apollo.hpp>\n"
USUAL_HEADERS = ("algorithm", "iostream", "map", "memory", "string", "vector")
WITHOUT_KERNELS = {
    "tiny": FUNCTION,
    "standard": "".join(f"#include <{name}>\n" for name in USUAL_HEADERS) + FUNCTION,
    "header": APOLLO_HEADER + FUNCTION,
}
FILE_CASES = (*WITHOUT_KERNELS, "source")
MESH_CASES = ("kernels", "application")
GROWTH_CASES = ("functions", "one-function", "template")
CASES = (*FILE_CASES, *MESH_CASES, *GROWTH_CASES)
QUICK_CASES = ("tiny", "template")


def written(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def sources_of(case: str, scratch: Path) -> list[Path]:
    if case in WITHOUT_KERNELS:
        return [written(scratch / f"{case}.cpp", WITHOUT_KERNELS[case])]
    if case == "source":
        return [MESH / "regrid.cpp"]
    kernels = sorted(MESH.glob("kernels/*.cpp"))
    return kernels if case == "kernels" else kernels + sorted(MESH.glob("*.cpp"))


def has_kernels(source: Path) -> bool:
    return source.parent == MESH / "kernels"


def many_kernels(case: str, count: int, scratch: Path) -> Path:
    def loop(factor: object) -> str:
        return ("  apollo::forall<apollo::auto_exec>(0, n, "
                f"[=](int i) {{ y[i] += {factor} * x[i]; }});\n")

    parameters = "(int n, double *y, const double *x)"
    factors = range(2, 2 + count)
    if case == "functions":
        parts = [f"void step{factor}{parameters} {{\n{loop(factor)}}}\n" for factor in factors]
    elif case == "one-function":
        parts = [f"void step{parameters} {{\n", *map(loop, factors), "}\n"]
    else:
        parts = [f"template <int Factor> void step{parameters} {{\n{loop('Factor')}}}\n",
                 *(f"template void step<{factor}>{parameters};\n" for factor in factors)]
    return written(scratch / f"{case}-{count}.cpp", APOLLO_HEADER + "".join(parts))

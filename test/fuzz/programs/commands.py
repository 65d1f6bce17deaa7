"""The commands that build a layout's files, with Apollo or without it."""

from dataclasses import dataclass
from pathlib import Path

from running import SANITIZERS

HARNESS = Path(__file__).resolve().parents[1] / "Inputs"
STAND_IN = Path(__file__).resolve().parents[2] / "raja/Inputs/stand_in"
FLAGS = ["-I.", "-isystem", "system", "-Wno-psabi", "-fno-caret-diagnostics", "-ferror-limit=0"]


@dataclass
class Toolchain:
    """Its commands run in the folder of the sources, and write to the subfolder `name`."""

    name: str
    compiler: list
    plain_compiler: list
    host_only_compiler: list
    includes: list
    libraries: list

    @property
    def executable(self):
        return f"{self.name}/program"

    def compile(self, file):
        return [*self._compiler_for([file]), *file.flags, *FLAGS, *self.includes,
                "-c", f"{file.name}.cpp", "-o", self._object(file)]

    def link(self, sources, harness):
        commands, objects, libraries = [], [], {}
        for file in sources.files:
            members = libraries.setdefault(file.library, []) if file.library else objects
            members.append(file)
        words = [self._object(file) for file in objects] + [harness]
        for library, files in libraries.items():
            path, members = f"{self.name}/{library}", [self._object(file) for file in files]
            if files[0].link == "shared-library":
                commands.append([*self._compiler_for(files), "-shared", *members, "-o", path])
            else:
                commands += [["rm", "-f", path], ["ar", "rc", path, *members]]
            is_whole = files[0].link == "whole-archive"
            words += ["-Wl,--whole-archive", path, "-Wl,--no-whole-archive"] if is_whole else [path]
        if any("sections" in file.constructs for file in sources.files):
            words.append("-Wl,--gc-sections")
        return [*commands, [*self.compiler, *([] if sources.layout.is_pie else ["-no-pie"]), *words,
                            *self.libraries, "-o", self.executable]]

    def _compiler_for(self, files):
        if all(file.is_plain for file in files):
            return self.plain_compiler
        if all(file.is_plain or "no-offload-target" in file.constructs for file in files):
            return self.host_only_compiler
        return self.compiler

    def _object(self, file):
        return f"{self.name}/{file.name}.o"


def toolchains(options):
    """Plain Clang's, and the one that is held against it."""
    includes, libraries = [f"-I{HARNESS}", f"-I{STAND_IN}"], []
    if options.raja:
        root = options.raja.resolve()
        includes[1:] = ["-isystem", f"{root}/include"]
        libraries = [f"-L{root}/lib", f"-Wl,-rpath,{root}/lib", "-lRAJA", "-lcamp", "-ldl"]
    clang = [options.clang, "-fopenmp"]
    serial = [f"-I{options.reference.resolve()}", *includes]
    plain = Toolchain("plain", clang, clang, clang, serial, libraries)
    if options.validate:
        sanitized = clang + SANITIZERS
        return plain, Toolchain("sanitized", sanitized, sanitized, sanitized, serial, libraries)
    apollo = [options.compiler, "--apollo-openmp"]
    return plain, Toolchain("apollo", [*apollo, "--apollo-offload=host"],
                            [*clang, f"-I{options.build.resolve()}/include"],
                            [*apollo, "--apollo-offload=none"], includes, libraries)


def compile_harness(options, output):
    return [options.clang, "-std=c++17", "-O2", "-fopenmp", "-c", HARNESS / "program_harness.cpp",
            "-o", output]

"""Writes programs that share a layout into its files, each in its own namespace."""

from pathlib import PurePath

from .loops import indented
from .spellings import SPELLINGS


class Sources:
    """`texts` has each file by its path. `step_at` and `seed_at` say whose each NAME:LINE is."""

    def __init__(self, programs):
        self.layout = programs[0].layout
        self.texts, self.step_at, self.seed_at = {}, {}, {}
        self.files = [file for file in self.layout.link_order
                      if any(file in program.passages for program in programs)]
        for file in self.files:
            self._begin(file)
        for program in programs:
            self._add_program(program)
        self._append("main.cpp", [
            "", "int main(int, char **arguments) {", "  static const fuzz::Program programs[] = {",
            *indented(f"    {{{p.seed}, {p.size}, {p.namespace}::run_round}}," for p in programs),
            "  };", f"  return fuzz::run_programs(programs, {len(programs)}, arguments);", "}"])

    def write(self, folder):
        for path, lines in self.texts.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text("".join(f"{line}\n" for line in lines))

    def _append(self, path, lines, seed=None, step=None):
        text = self.texts.setdefault(path, [])
        for line in lines:
            text.append(line)
            place = f"{PurePath(path).name}:{len(text)}"
            if seed is not None:
                self.seed_at[place] = seed
            if step is not None:
                self.step_at[place] = step

    def _begin(self, file):
        headers = ['"program_harness.hpp"', "<assert.h>", "<fenv.h>", "<omp.h>",
                   *(["<cmath>"] if file.spellings else []),
                   *(SPELLINGS[name].header for name in file.spellings)]
        self._append(f"{file.name}.cpp", [
            *(f"#include {header}" for header in headers),
            f"#define FILE_NUMBER {self.layout.link_order.index(file)}"])

    def _add_program(self, program):
        seed, opening = program.seed, f"namespace {program.namespace} {{"
        self._append(f"{program.namespace}.hpp", [opening, *program.shared, "}"], seed)
        for path, passage in program.headers.items():
            self._append(path, passage.lines, seed, passage.step)
        for file, passages in program.passages.items():
            path = f"{file.name}.cpp"
            self._append(path, ["", f'#include "{program.namespace}.hpp"', *program.includes[file],
                                opening], seed)
            for passage in passages:
                self._append(path, passage.lines, seed, passage.step)
            self._append(path, ["}"], seed)

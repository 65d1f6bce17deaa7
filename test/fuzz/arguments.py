"""The options that random kernels and random programs share."""

import argparse
import os
import textwrap
from pathlib import Path

REFERENCE = Path(__file__).resolve().parent.parent / "support" / "reference"


def positive(text):
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def common_parser(description, catalogue):
    def left_out(text):
        try:
            return catalogue.expand(filter(None, text.split(",")))
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    listing = "\n".join(
        textwrap.fill(f"{group}: {' '.join(names)}", 96, initial_indent="  ",
                      subsequent_indent="      ", break_on_hyphens=False)
        for group, names in catalogue.groups.items())
    parser = argparse.ArgumentParser(description=description, epilog=f"constructs:\n{listing}",
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--without", type=left_out, default=frozenset(), metavar="CONSTRUCT,...",
        help="constructs or groups to leave out")
    add("--min-offloaded", type=float, default=0, metavar="PERCENT")
    add("--jobs", type=positive, default=os.cpu_count())
    add("--build", type=Path, default=Path("build"), metavar="FOLDER",
        help="holds bin/apollo-c++ and the devices")
    add("--clang", default="clang++-19")
    add("--reference", type=Path, default=REFERENCE, metavar="FOLDER",
        help="holds the serial apollo/apollo.hpp")
    return parser


def parse(parser, words=None):
    options = parser.parse_args(words)
    options.compiler = options.build.resolve() / "bin" / "apollo-c++"
    return options

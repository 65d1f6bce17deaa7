#!/usr/bin/env python3
"""Turn the final GPU code of a program or a shared library into PATH.emulated.so.

Link it with -Wl,--save-temps, in the current folder, which keeps that code as IR.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

# Inline PTX with a carry, by its first instruction and its operands.
CARRYING = {
    ("mad.lo.cc", "=r,=r,r,r,r"): "multiply_add_32",
    ("mad.lo.cc", "=l,=l,l,l,l"): "multiply_add_64",
    ("mul.lo", "=l,=l,l,l"): "multiply_64",
    ("add.cc", "=l,=l,l,l,l,l"): "add_128",
    ("sub.cc", "=l,=l,l,l,l,l"): "subtract_128",
}
OPERAND_TYPES = {"f": "float", "d": "double", "r": "i32", "l": "i64"}
# AddressSanitizer's pass puts a call before each access. Its runtime is not used.
CHECK_ACCESSES = [
    "-passes=forceattrs,asan", "-force-attribute=sanitize_address", "-asan-stack=0",
    "-asan-globals=0", "-asan-constructor-kind=none", "-asan-destructor-kind=none",
    "-asan-instrumentation-with-call-threshold=0",
    "-asan-memory-access-callback-prefix=emulated_check_"]


def function_for(ptx, operands):
    if single := re.fullmatch(r"([\w.]+)\.f(32|64) [$\d, ]+;", ptx):
        return single[1].replace(".", "_") + ("_f" if single[2] == "32" else "_d")
    first = re.search(r"([a-z.]+)\.u32 +(r0,  ?a|\$0)", ptx)
    if not first or (first[1], operands) not in CARRYING:
        sys.exit(f"this inline PTX is not emulated: {ptx}")
    return CARRYING[first[1], operands]


def without_inline_ptx(ir):
    declarations = {}

    def call(match):
        result, ptx, operands = match.groups()
        name = function_for(ptx, operands)
        parameters = ", ".join(OPERAND_TYPES[letter] for letter in operands.split(",")
                               if not letter.startswith("="))
        declarations[name] = f"declare {result} @emulated_{name}({parameters})\n"
        return f"{result} @emulated_{name}("

    ir = re.sub(r'(float|double|\{[^{}]*\}) asm [a-z ]*"([^"]*)", "([^"]*)"\(', call, ir)
    declared = set(re.findall(r"^declare .*@emulated_(\w+)\(", ir, flags=re.M))
    return ir + "".join(text for name, text in declarations.items() if name not in declared)


def for_this_cpu(ir):
    ir = re.sub(r"^target datalayout.*$", "", ir, flags=re.M)
    ir = re.sub(r"^target triple.*$", 'target triple = "x86_64-linux-gnu"', ir, flags=re.M)
    ir = re.sub(r'"target-(cpu|features)"="[^"]*"', "", ir)
    ir = re.sub(r"@llvm\.nvvm\.([\w.]+)", lambda m: "@emulated_" + m[1].replace(".", "_"), ir)
    ir = re.sub(r"@(?:llvm\.)?(malloc|free|vprintf|trap)\(", r"@emulated_\1(", ir)
    # The intrinsics' attributes would let the optimiser move a call across a barrier.
    ir = re.sub(r"^(declare .*@emulated_.*\))( local_unnamed_addr)? #\d+", r"\1", ir, flags=re.M)
    return without_inline_ptx(ir)


def retarget(binary, folder=Path("."), clang="clang++-19"):
    """`folder` is where the link ran."""
    def tool(name, *arguments, given=b""):
        path = subprocess.check_output([clang, f"-print-prog-name={name}"], text=True).strip()
        return subprocess.check_output([path, *arguments], input=given)

    kept = sorted(folder.glob(f"{binary.name}.nvptx64-nvidia-cuda.sm_*.postopt.bc"))
    if not kept:
        sys.exit(f"{folder.resolve()} has no IR of {binary}; link it there with -Wl,--save-temps")
    ir = for_this_cpu(tool("llvm-dis", kept[0], "-o", "-").decode())
    checked = tool("opt", *CHECK_ACCESSES, given=ir.encode())
    code = folder / f"{binary.name}.emulated.o"
    tool("llc", "-O0", "-relocation-model=pic", "-filetype=obj", "-o", code, given=checked)
    subprocess.run([clang, "-shared", "-Wl,-Bsymbolic", code, "-o", f"{binary}.emulated.so"],
                   check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binaries", nargs="+", type=Path, metavar="PATH")
    parser.add_argument("--clang", default="clang++-19")
    options = parser.parse_args()
    for path in options.binaries:
        retarget(path, clang=options.clang)

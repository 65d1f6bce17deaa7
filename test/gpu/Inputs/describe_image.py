"""Print the NVIDIA image inside a linked program, and the mode of each kernel it may launch."""

import re
import struct
import sys
from pathlib import Path

EM_CUDA = 190
SHT_SYMTAB = 2
STT_FUNC = 2
# The third byte of a kernel's environment: LLVM's OMPTgtExecModeFlags.
MODES = {1: "generic", 2: "SPMD", 3: "generic-SPMD"}


def sections_of(elf):
    """(type, offset, size, link) of each section."""
    (table,), (size, count) = struct.unpack_from("<Q", elf, 40), struct.unpack_from("<HH", elf, 58)
    return [struct.unpack_from("<4xI16xQQI", elf, table + i * size) for i in range(count)]


def symbols_of(elf):
    """The type and the bytes of each symbol that the image defines, by name."""
    sections = sections_of(elf)
    _, start, size, link = next(one for one in sections if one[0] == SHT_SYMTAB)
    symbols = {}
    for name, info, section, value, length in struct.iter_unpack("<IBxHQQ", elf[start:][:size]):
        if 0 < section < len(sections):
            text = elf[sections[link][1] + name:].partition(b"\0")[0]
            symbols[text] = info & 15, elf[sections[section][1] + value:][:length]
    return symbols


def main():
    program = Path(sys.argv[1]).read_bytes()
    header = re.search(rb"\x7fELF.{14}" + struct.pack("<H", EM_CUDA), program, re.S)
    if not header:
        sys.exit("no NVIDIA image")
    image = program[header.start():]
    print(f"ABI version {image[8]}, sm_{image[48]}")

    symbols = symbols_of(image)
    names = set(re.findall(rb"(?<![.\w])__omp_offloading_\w+_l\d+(?=\0)", program))
    for name in sorted(names):
        kind, code = symbols.get(name, (None, b""))
        if kind != STT_FUNC or not code:
            sys.exit(f"the image lacks {name.decode()}")
    modes = [MODES[symbols[name + b"_kernel_environment"][1][2]] for name in names]
    print(f"{len(names)} kernels:", *sorted(set(modes)))


if __name__ == "__main__":
    main()

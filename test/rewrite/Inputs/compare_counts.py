"""Compare the features of bodies.cpp with llvm-objdump's listing of its plain functions.

usage: compare_counts.py KERNELS.json LISTING
"""

import collections
import json
import re
import sys
from pathlib import Path

# Intel mnemonics, without AVX's leading v. Those not named here are "other".
GROUPS = {
    "add": "add addsd addpd", "and": "and andpd", "call": "call", "cmp": "cmp",
    "comisd": "comisd", "divsd": "divsd divpd", "inc": "inc", "lea": "lea", "loop": "loop",
    "jb": "ja jae jb jbe je jne jg jge jl jle jp jnp js jns",
    "maxsd": "maxsd", "minsd": "minsd", "mulpd": "mulsd mulpd", "nop": "nop",
    "mov": "mov movsd movapd movaps movupd movups movsxd movzx movq movd movlpd",
    "pop": "pop", "push": "push", "pxor": "pxor", "ret": "ret", "sar": "sar",
    "shl/sal": "shl sal", "sqrtsd": "sqrtsd", "sub": "sub subsd subpd", "test": "test",
    "ucomisd": "ucomisd", "unpckhpd": "unpckhpd", "unpcklpd": "unpcklpd", "xor": "xor",
    "xorps": "xorps xorpd", "fma": "fmadd132sd fmadd213sd fmadd231sd", "other": "",
}
GROUP_OF = {name: group for group, names in GROUPS.items() for name in names.split()}


def main():
    kernels, listing = (Path(name).read_text() for name in sys.argv[1:])
    for kernel in json.loads(kernels)["kernels"]:
        features = kernel["features"]
        name = features["func"].partition("_")[2]
        code = re.search(rf"<plain_{name}>:\n(.*?)(\n\n|\Z)", listing, re.S).group(1)
        mnemonics = re.findall(r"^ *[0-9a-f]+:\s+v?(\w+)", code, re.M)
        listed = collections.Counter(GROUP_OF.get(one, "other") for one in mnemonics)
        listed["func_size"] = len(mnemonics)
        for group in ["func_size", *GROUPS]:
            if features[group] != listed[group]:
                sys.exit(f"{name}: {group} is {features[group]}, not {listed[group]}\n{code}")
        print(name, *(f"{group}={count}" for group, count in sorted(listed.items())))


if __name__ == "__main__":
    main()

"""Every construct that a kernel can have, by group, with its weight in that group."""

from choices import Catalogue

GROUPS = {
    "subscripts": {
        "affine": 6, "strided": 3, "reversed": 2, "2d": 2, "3d": 1, "division": 2, "remainder": 2,
        "shift": 2, "periodic": 2, "min-max": 2, "clamp": 1, "mirror": 1,
    },
    "conditions": {
        "comparison": 3, "and": 3, "or": 2, "parity": 2, "grid-interior": 1, "data-guard": 3,
        "boundary-flags": 1,
    },
    "guards": {"if": 4, "if-else": 1, "switch": 1, "ternary": 1, "early-return": 1,
               "optional-array": 1},
    "loops": {
        "constant-loop": 3, "captured-loop": 3, "triangular-loop": 2, "downward-loop": 2,
        "strided-loop": 2, "while": 2, "break": 1, "continue": 1, "pointer-walk": 1,
        "csr-rows": 2, "linear-search": 1, "binary-search": 1,
    },
    "aliasing": {"in-place": 1, "two-pointers": 1, "overlapping-views": 1, "interleaved-views": 1,
                 "adjacent-views": 1},
    "indirection": {"gather": 4, "permutation": 3, "two-levels": 1, "float-subscript": 1,
                    "sentinel": 1},
    "captures": {"by-value": 5, "by-reference": 4, "mixed-capture": 2, "init-capture": 2,
                 "this": 2, "functor": 2, "object-accessors": 2},
    "storage": {
        "pointer": 24, "ghost-cells": 2, "outside-origin": 2, "span": 3, "vector": 5,
        "unique-ptr": 3, "global-pointer": 1, "pointer-array": 1, "vector-of-vectors": 1,
    },
    "coefficients": {"scalar": 4, "std-array": 3, "global-scalar": 1, "global-table": 1},
    "calls": {"helper-function": 1},
    "elements": {
        "int8": 1, "uint8": 1, "int16": 1, "uint16": 1, "int32": 3, "uint32": 1, "int64": 1,
        "uint64": 1, "float": 3, "double": 6, "struct": 2, "complex": 1,
    },
    "index-types": {"int": 4, "unsigned": 1, "long": 2, "size_t": 2},
    "reducers": {"reduce-sum": 2, "reduce-min": 1, "reduce-max": 1},
    "atomics": {"atomic-add": 1},
    "segments": {"range-segment": 1, "stride-segment": 2, "list-segment": 2, "index-set": 2},
    "residency": {"resident": 1},
}
# The plainest choice in each group that no kernel can do without.
ESSENTIAL = {"affine", "comparison", "if", "by-value", "pointer", "double", "int"}
CATALOGUE = Catalogue(GROUPS, ESSENTIAL)

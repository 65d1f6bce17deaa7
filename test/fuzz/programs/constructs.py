"""Every construct that a program can have, by group, with its weight in that group."""

from choices import Catalogue

GROUPS = {
    # Of the file that holds a loop.
    "levels": {"O0": 8, "O1": 1, "O2": 6, "O3": 2, "Os": 1},
    "standards": {"c++17": 3, "c++20": 2, "c++23": 1},
    "targets": {"baseline": 4, "avx2": 1, "march-native": 2},
    "flags": {"ndebug": 1, "debug-info": 1, "pic": 1, "no-pie": 1, "no-strict-aliasing": 1,
              "no-contraction": 1, "maytrap": 1, "hidden-inlines": 1, "sections": 1},
    "links": {"object": 2, "archive": 2, "whole-archive": 1, "shared-library": 3},
    "compilers": {"plain-file": 1, "no-offload-target": 1},
    # Of the loop.
    "spellings": {"apollo": 2, "raja": 3, "openmp": 4},
    "policies": {"auto-exec": 8, "simd-exec": 1, "cpu-parallel-exec": 1, "gpu-parallel-exec": 3},
    "schedules": {"default-schedule": 8, "static": 1, "static-chunk": 3, "dynamic": 1,
                  "dynamic-chunk": 1, "guided": 1, "runtime-schedule": 1},
    "homes": {"function": 14, "inline-function": 3, "static-function": 1, "template": 1,
              "virtual-members": 2, "recursive-template": 1, "macro": 1, "included-twice": 1},
    "headers": {"system-header": 1},
    "spaces": {"range": 12, "strided": 1, "list": 1, "index-set": 1, "parallel-index-set": 1},
    "captures": {"by-value": 2, "by-reference": 1},
    "bodies": {
        "independent": 36, "one-iteration": 1, "chunk-sum": 2, "chunk-scan": 2, "chunk-bits": 1,
        "thread-local": 1, "threadprivate": 1, "hidden-thread-state": 2, "thread-number": 1,
        "hidden-thread-number": 1, "team-size": 1, "tasks": 2, "critical": 2, "omp-atomic": 1,
        "private-array": 4, "scratch-vector": 3, "carried-scratch": 3, "carried-value": 2,
        "running-total": 2, "array-reduction": 3,
    },
    "terms": {
        "inline-helper": 4, "hidden-helper": 1, "vector-helper": 2, "hidden-vector-helper": 1,
        "overaligned-capture": 2, "unused-reference": 2, "multiply-add": 3, "maths": 3,
        "quadrature": 1,
    },
    "guarded": {"guarded-root": 3, "guarded-logarithm": 1, "guarded-division": 3},
    "globals": {
        "header-constant": 3, "header-static": 2, "constexpr-table": 1, "inline-variable": 2,
        "extern-variable": 2, "extern-constant": 1, "static-member": 1, "variable-template": 1,
        "static-local": 1, "global-pointer": 1, "written-global": 2,
    },
    "reducers": {"double-sum": 5, "float-sum": 2, "integer-sum": 1, "minimum": 1, "maximum": 1,
                 "minimum-location": 1},
    "parameters": {"reduction-parameter": 1},
    # Of a RAJA loop.
    "raja-forms": {
        "forall": 12, "threaded-rows": 3, "threaded-columns": 2, "collapsed-nest": 2,
        "threaded-tiles": 2, "serial-tiles": 1, "nest-parameter": 2, "carried-parameter": 1,
        "team-per-index": 1, "team-per-row": 4, "team-per-tile": 2, "waiting-region": 2,
        "nowait-region": 2, "threaded-segments": 3,
    },
    "raja-details": {"simd-level": 1, "partial-row": 1, "earlier-loop": 1},
    "team-memory": {"team-shared-array": 2, "team-shared-memory": 1},
    # Of a directive.
    "shapes": {"parallel-for": 6, "parallel-for-simd": 3, "reducing-region": 2,
               "region-of-reducing-loops": 2},
    "loop-forms": {"less-than": 4, "up-to": 1, "bound-first": 1, "not-equal": 1,
                   "outer-counter": 1, "unsigned-down": 1, "pointer": 1, "collapsed": 2},
    "private-values": {"private-value": 2, "firstprivate-value": 1},
    "teams": {"if-clause": 1, "num-threads": 1},
    # Of the program around the loop.
    "floating-point": {"traps": 2, "late-traps": 1, "rounding-mode": 2},
    "threads": {"set-num-threads": 2, "in-parallel-region": 2, "other-thread": 1},
}
# The plainest choice in each group that no program can do without.
ESSENTIAL = {"O0", "c++17", "baseline", "object", "auto-exec", "default-schedule", "function",
             "range", "by-value", "independent", "forall", "parallel-for", "less-than"}
CATALOGUE = Catalogue(GROUPS, ESSENTIAL)

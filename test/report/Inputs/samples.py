"""Writes the samples of one scenario: samples.py SCENARIO FOLDER."""
import csv
import os
import sys

HOSTILE = "<script>\"'&\n\t</svg>"


def row(kernel, variant, size, nanoseconds, launches=1, **cells):
    return {"format": "apollo-samples-1", "machine": "test", "mode": "record", "kernel": kernel,
            "body_hash": "b1", "location": f"src/{kernel}.cpp:1", "func": kernel,
            "default_variant": "omp", "variant": variant, "num_indices": size,
            "nanoseconds": nanoseconds, "launches": launches, **cells}


def tuned():
    def rows(count, *arguments):
        return [row(*arguments, mode="tune") for _ in range(count)]

    # Against 3002 * 2 us + 31 * 1 ms, these take 304 us + 32 ms.
    yield from rows(2, "mixed", "omp", 100, 2000)
    yield from rows(3, "mixed", "seq", 100, 100, 1000)
    yield from rows(1, "mixed", "seq", 10**6, 2 * 10**6)
    yield from rows(3, "mixed", "omp", 10**6, 10**6, 10)
    # The default never ran at this size.
    yield from rows(1, "mixed", "seq", 10, 10, 1000)
    # The default's one launch was cold.
    yield from rows(1, "cold", "omp", 100, 500000)
    yield from rows(3, "cold", "seq", 100, 100, 1000)
    # Exploring cost 2 * 3 us, and found nothing.
    yield from rows(2, "loss", "seq", 1000, 4000)
    yield from rows(2, "loss", "omp", 1000, 1000, 9)


def recorded():
    for _ in range(10):
        for size in (100, 10**6):
            yield row("axpy", "seq", size, size)
            yield row("axpy", "omp", size, 2000 + size // 2)


def by_feature():
    """Threads gain on heavy patches, whose times say nothing of light ones."""
    for _ in range(20):
        for patch, seq, omp in (("light", 1000, 3000), ("heavy", 100000, 52000)):
            yield row("flux", "seq", 1000, seq, **{"text.patch": patch})
            yield row("flux", "omp", 1000, omp, **{"text.patch": patch})


def situations():
    for _ in range(2):
        for body, context, omp in (("b1", "top_level", 500), ("b1", "in_parallel", 3000),
                                   ("b2", "top_level", 4000)):
            yield row("axpy", "seq", 1000, 1000, body_hash=body, context=context)
            yield row("axpy", "omp", 1000, omp, body_hash=body, context=context)
    for instance in ("k1", "k2"):
        yield row(instance, "omp", 1000, 1000, location="template.hpp:7")


def hostile():
    names = {name: HOSTILE for name in ("machine", "func", "default_variant")}
    for _ in range(20):
        for patch, costs in ((HOSTILE, (1000, 9000)), ("plain", (9000, 1000))):
            for variant, cost in zip((HOSTILE, "é" * 2000), costs):
                yield row("k", variant, 1000, cost, location="a<b>&\n.cpp:1",
                          **names, **{"text.<i>": patch})


def extremes():
    for size, nanoseconds in ((0, 0), (1, 0), (2**63, 1), (1, 2**63)):
        for variant in ("seq", "omp", "omp"):
            yield row(f"k{size}-{nanoseconds}", variant, size, nanoseconds)
            yield row("all", variant, size, nanoseconds, 2**62, mode="tune")


def large():
    for kernel in range(1200):
        for variant in ("seq", "omp"):
            yield row(f"k{kernel}", variant, 100, 100 + kernel)
    for size in range(1, 10**6, 997):
        for variant in range(20):
            yield row("wide", f"v{variant}", size, size * (variant + 1), mode="tune")


def main():
    scenario, folder = sys.argv[1:]
    rows = [dict(cells, elapsed_ns=1000 * index)
            for index, cells in enumerate(globals()[scenario]())]
    os.makedirs(folder, exist_ok=True)
    with open(f"{folder}/samples-{scenario}.csv", "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


main()

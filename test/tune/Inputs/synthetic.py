"""Noisy samples of kernels whose true costs are known, and a judge of models.

    synthetic.py record FOLDER [--samples N] [--kernels N] [--runs N] [--seed N]
    synthetic.py judge MODEL.json [--kernels N] [--within SHARE] [--regret SHARE]
"""

import argparse
import csv
import json
import math
import pathlib
import random
import sys

VARIANTS = ["seq", "simd", "simd-avx2", "omp", "omp-avx2", "omp-avx2-dynamic-chunk256",
            "omp-guided-chunk64", "omp-avx2-guided-chunk64"]
PROBLEMS = ["sod", "sedov", "noh"]
CLOCK_NS = 30


class Kernel:
    """Every fifth cannot be vectorised, and every seventh is uneven in `sedov`."""

    def __init__(self, number):
        draw = random.Random(number)
        self.id = f"k{number:03}"
        self.size = round(math.exp(draw.uniform(math.log(4), math.log(120))))
        self.bytes = draw.choice([16, 24, 32, 48])
        self.instructions = {
            "op.func_size": self.size, "op.bytes_read": self.bytes, "op.loop_depth": 1,
            **{f"op.{name}": draw.randrange(self.size // 4 + 1)
               for name in ("add", "cmp", "divsd", "jb", "lea", "mov", "mulpd", "sub")}}
        self.scalar_ns = 0.1 * self.size * draw.lognormvariate(0, 0.25)
        self.vector_gain = draw.uniform(1.2, 1.9)
        self.variants = [name for name in VARIANTS
                         if number % 5 != 4 or not ("simd" in name or "avx2" in name)]
        self.is_uneven = number % 7 == 3

    def nanoseconds(self, variant, size, problem):
        each = self.scalar_ns
        if "avx2" in variant:
            each /= self.vector_gain * 1.3
        elif variant == "simd":
            each /= self.vector_gain
        if size * self.bytes > 8e6:
            each = math.hypot(each, self.bytes / 20)
        if not variant.startswith("omp"):
            return 10 + each * size
        if "chunk" in variant:
            return 2500 + (each / 1.9 + (0.12 if "dynamic" in variant else 0.06)) * size
        return 1500 + each * size / (1.2 if self.is_uneven and problem == "sedov" else 1.9)


def size_class(size):
    octave = size.bit_length() - 1
    return 2 * octave + ((size << 1) >> octave & 1)


def least_size(size):
    octave, upper = divmod(size_class(size), 2)
    return (2 + upper) << octave >> 1


def draw_size(draw):
    return int(10 ** draw.uniform(2, 7))


def rows_of_run(kernels, count, draw):
    slowness = draw.uniform(1, 1.5)
    turns = {}
    elapsed = 0
    for index in range(count):
        kernel = kernels[index % len(kernels)]
        size = draw_size(draw)
        problem = draw.choice(PROBLEMS)
        key = kernel.id, size_class(size)
        turn = turns[key] = turns.get(key, -1) + 1
        variant = kernel.variants[turn % len(kernel.variants)]
        time = kernel.nanoseconds(variant, size, problem) * slowness * draw.lognormvariate(0, 0.05)
        if turn == 0:
            time *= 20
        elif draw.random() < 0.03:
            time *= 10 ** draw.uniform(0, 2)
        elapsed += round(time)
        yield {"format": "apollo-samples-1", "machine": "synthetic, 2 threads", "mode": "record",
               "kernel": kernel.id, "body_hash": "b1", "location": f"{kernel.id}.cpp:1:1",
               "func": "step", "default_variant": "omp", "variant": variant, "num_indices": size,
               "nanoseconds": round(time) + CLOCK_NS, "launches": 1, "elapsed_ns": elapsed,
               "index_type": "range", "stride": 1, "num_segments": 1, "context": "top_level",
               **kernel.instructions, "app.timestep": 200 * index // count,
               "app.patch_id": draw.randrange(64), "text.problem_name": problem}


def record(folder, samples, kernels, runs=3, seed=1):
    draw = random.Random(seed)
    folder.mkdir(parents=True, exist_ok=True)
    subjects = [Kernel(number) for number in range(kernels)]
    for run in range(runs):
        with open(folder / f"samples-{run}.csv", "w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file, lineterminator="\n")
            for index, row in enumerate(rows_of_run(subjects, samples // runs, draw)):
                if index == 0:
                    writer.writerow(row)
                writer.writerow(row.values())


def choose(node, features, legal):
    while "ranking" not in node:
        value = features.get(node["feature"])
        if value is None:
            node = node[node["missing"]]
        else:
            holds = value <= node["at_most"] if "at_most" in node else value == node["equals"]
            node = node["yes" if holds else "no"]
    return next(name for name, _ in node["ranking"] if name in legal)


def true_score(kernels, chooser):
    """The share of fresh launches within 5% of the fastest, and the regret."""
    draw = random.Random(0)
    near = total = least_total = 0
    count = 500 * len(kernels)
    for index in range(count):
        kernel = kernels[index % len(kernels)]
        size = draw_size(draw)
        problem = draw.choice(PROBLEMS)
        features = {**kernel.instructions, "num_indices": size, "text.problem_name": problem,
                    "work": least_size(size) * kernel.size, "app.patch_id": draw.randrange(64),
                    "app.timestep": draw.randrange(200)}
        time = kernel.nanoseconds(chooser(kernel, features), size, problem)
        least = min(kernel.nanoseconds(name, size, problem) for name in kernel.variants)
        near += time <= 1.05 * least
        total += time
        least_total += least
    return near / count, total / least_total - 1


def follower_of(path):
    model = json.loads(pathlib.Path(path).read_text(encoding="utf-8"))
    trees = {entry["kernel"]: entry["tree"] for entry in model["kernels"]}
    return lambda kernel, features: choose(
        trees.get(kernel.id, model.get("general")), features, kernel.variants)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("action", choices=["record", "judge"])
    parser.add_argument("path", type=pathlib.Path)
    for name, default in {"samples": 30000, "kernels": 22, "runs": 3, "seed": 1,
                          "within": 0.0, "regret": math.inf}.items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    options = parser.parse_args()
    if options.action == "record":
        record(options.path, options.samples, options.kernels, options.runs, options.seed)
        return
    within, regret = true_score([Kernel(number) for number in range(options.kernels)],
                                follower_of(options.path))
    print(f"within 5%: {within:.2%}, regret: {regret:.2%}")
    if within < options.within or regret > options.regret:
        sys.exit("the model misses its goal")


if __name__ == "__main__":
    main()

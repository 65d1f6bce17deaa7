"""Stands in for the workloads, the runtime and apollo-tune, with costs that are known."""

import csv
import json
from pathlib import Path

from measure import models

# Nanoseconds a launch and an item.
VARIANTS = {"seq": (0, 1), "omp": (2000, 0.5), "offload": (30000, 1)}
LAUNCHES_BY_SIZE = {100: 2000, 1000000: 1}


def cost(variant, size):
    return VARIANTS[variant][0] + VARIANTS[variant][1] * size


def ranking_for(node, size):
    while "ranking" not in node:
        node = node["yes" if size <= node["at_most"] else "no"]
    return [variant for variant, _ in node["ranking"]]


class Simulation:
    def __init__(self):
        self.runs = []
        self.wrong_variant = ""
        self.tuning_overheads = [1.01]

    def run(self, command, settings={}):
        self.runs.append((command, settings))
        options = dict(str(word)[2:].split("=") for word in command if "=" in str(word))
        if command[0] == "apollo-tune":
            Path(f"{command[4]}.json").write_text(json.dumps(
                {"format": models.FORMAT, "kernels": [], "general": {"ranking": [["seq", 1]]}}))
            return ""
        if command[1] == "list":
            forms = ["serial", "openmp", "apollo", "target", "apollo-gpu"]
            return json.dumps({"kernels": [{"name": name, "forms": forms} for name in "ab"],
                               "unavailable": {}})
        return json.dumps(self.table(options) if command[1] == "table"
                          else self.mix(options, settings))

    def table(self, options):
        def rounds(size):
            times = {"serial": cost("seq", size), "openmp": cost("omp", size),
                     "target": cost("offload", size), "apollo-gpu": cost("offload", size)}
            times["apollo"] = min(times.values()) * (4 if options["kernels"] == "b" else 1)
            result = {}
            for form in options["forms"].split(","):
                result[form + "#2" * (form in result)] = [times[form]] * int(options["rounds"])
            return result

        return {"cells": [{"kernel": options["kernels"], "size": size, "rounds": rounds(size)}
                          for size in map(int, options["sizes"].split(","))]}

    def variants_for(self, launch, settings):
        if "APOLLO_VARIANT" in settings:
            return [settings["APOLLO_VARIANT"]]
        if "APOLLO_MODEL" in settings:
            model = json.loads(settings["APOLLO_MODEL"].read_text())
            trees = {entry["kernel"]: entry["tree"] for entry in model["kernels"]}
            tree = trees.get(launch["kernel"], model.get("general"))
            return ranking_for(tree, int(launch["num_indices"]))[:1]
        if settings.get("APOLLO_MODE") == "record":
            return list(VARIANTS)
        return [min(VARIANTS, key=lambda variant: cost(variant, int(launch["num_indices"])))]

    def mix(self, options, settings):
        samples = []
        for size, count in LAUNCHES_BY_SIZE.items():
            launch = {"format": "apollo-samples-1", "machine": "m", "kernel": "k", "func": "f",
                      "body_hash": "b", "location": "a.cpp:1", "default_variant": "omp",
                      "num_indices": str(size), "launches": count * int(options["steps"]),
                      "app.timestep": "0"}
            samples += [{**launch, "variant": variant, "nanoseconds": int(cost(variant, size))}
                        for variant in self.variants_for(launch, settings)]
        seconds = 1e-9 * sum(sample["launches"] * sample["nanoseconds"] for sample in samples)
        folder = Path(settings.get("APOLLO_DIR", ""))
        if settings.get("APOLLO_MODE") == "record":
            with open(folder / f"samples-{len(self.runs)}.csv", "w", newline="") as file:
                writer = csv.DictWriter(file, list(samples[0]))
                writer.writeheader()
                writer.writerows(samples)
        elif "APOLLO_DIR" in settings:
            # Only a second run is as fast as the oracle.
            earlier_runs = len(list(folder.iterdir()))
            seconds *= 1 if earlier_runs == 1 else 2
            (folder / f"history-{earlier_runs}").touch()
        elif not settings:
            seconds *= self.tuning_overheads[0]
            self.tuning_overheads = self.tuning_overheads[1:] or self.tuning_overheads
        error = 1e-8 if settings.get("APOLLO_VARIANT") == self.wrong_variant else 0
        return {"seconds": seconds, "checks": {"sum": int(options["steps"]) * (1 + error)}}

"""The hardware, and the settings that change its speed."""

import os
import platform
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Optional


@dataclass(frozen=True)
class Gpu:
    name: str
    target: str
    driver: str


def find_gpu() -> Optional[Gpu]:
    if shutil.which("nvidia-smi") is None or os.environ.get("CUDA_VISIBLE_DEVICES") == "":
        return None
    query = subprocess.run(
        ["nvidia-smi", "--query-gpu=name,compute_cap,driver_version", "--format=csv,noheader"],
        capture_output=True, text=True, check=False)
    fields = query.stdout.partition("\n")[0].rsplit(", ", 2)
    if query.returncode != 0 or len(fields) != 3:
        return None
    return Gpu(fields[0], "sm_" + fields[1].replace(".", ""), fields[2])


def describe_cpu() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = [line.partition(": ")[2] for line in lines if line.startswith("model name")]
    is_virtual = any(line.startswith("flags") and "hypervisor" in line for line in lines)
    return (f"{len(os.sched_getaffinity(0))} {'virtual ' * is_virtual}CPUs of "
            f"{names[0] if names else platform.machine()}")


def openmp_settings() -> str:
    return " ".join(f"{name}={value}" for name, value in sorted(os.environ.items())
                    if name.startswith(("OMP_", "KMP_", "LIBOMPTARGET_")))

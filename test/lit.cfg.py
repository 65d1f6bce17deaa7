import ctypes
import os
import subprocess
import sys

import lit.formats

config = globals()["config"]
build = config.apollo_build
tests = f"{config.apollo_source}/test"

config.name = "Apollo"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cpp", ".test"]
config.excludes = ["Inputs", "bench", "mpi", "parsers", "support", "unit"]
config.test_source_root = tests
config.test_exec_root = f"{build}/test"
config.environment["PATH"] = os.pathsep.join(
    [f"{build}/bin", config.llvm_bin, os.environ["PATH"]])
for name in ("APOLLO_CUDA_PATH", "CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

if config.host_triple.startswith("x86_64"):
    config.available_features.add("x86")
if ctypes.CDLL(None).pkey_alloc(0, 0) >= 0:
    config.available_features.add("protection-keys")
config.available_features.add(f"llvm-{config.llvm_major}")
if config.llvm_major == "19" and subprocess.run(
        [f"{build}/bin/apollo-c++", "--apollo-offload=sm_90", "--version"],
        capture_output=True, check=False).returncode == 0:
    config.available_features.add("cuda")
if config.llvm_major == "19" and subprocess.run(
        [f"{build}/bin/apollo-c++", "--apollo-offload=gfx90a", "-###", "-c", "-xc++", "/dev/null"],
        capture_output=True, check=False).returncode == 0:
    config.available_features.add("rocm")
emulator = f"{build}/test/emulated_gpu"
gpu = ""
if {"cuda", "x86"} <= config.available_features:
    config.available_features.add("emulated-gpu")
    gpu = f" --emulated-gpu {emulator}"

strict_device = f"{build}/lib/libapollo-check.so"
flags = f"-std=c++17 -I{tests}/support"
config.substitutions += [
    ("%{apollo}", f"apollo-c++ {flags} --apollo-offload=host"),
    ("%{verify}", f"apollo-c++ {flags} -fsyntax-only --offload-host-only -Xclang -verify"),
    ("%{sm_90}", f"apollo-c++ {flags} --apollo-offload=sm_90"),
    # The link leaves in the current folder what %{retarget} needs.
    ("%{for-emulator}", f"apollo-c++ {flags} --apollo-offload=sm_90 -Wl,--save-temps"),
    ("%{retarget}", f"{sys.executable} {tests}/support/emulated_gpu/retarget.py --clang clang++"),
    ("%{emulated}", f"env LD_LIBRARY_PATH={emulator}"),
    ("%{image}", f"{sys.executable} {tests}/gpu/Inputs/describe_image.py"),
    ("%{rewrite}", f"apollo-rewrite --extra-arg=-I{tests}/support"),
    # Only the plugin and the headers, as the command in docs/guides/compiling.md has them.
    ("%{plugin}", f"env LD_LIBRARY_PATH={build}/lib clang++ -fplugin=apollo -fopenmp "
                  f"{flags} -I{build}/include"),
    ("%{stock}", f"clang++ -fopenmp {flags} -I{build}/include"),
    ("%{reference}", f"clang++ -pthread {flags} -I{tests}/support/reference"),
    ("%{host-device}", f"-fopenmp-targets={config.host_triple}"),
    ("%{runtime}", f"-L{build}/lib -lapollo -Wl,-rpath,{build}/lib:{config.llvm_lib}"),
    # libomptarget reaches an OMPT tool only if it can dlopen the bare libomp.so.
    ("%{strict}", f"env LD_PRELOAD={strict_device} LD_LIBRARY_PATH={config.llvm_lib}"),
    ("%{case}", f"{sys.executable} {tests}/support/run_case.py --compiler apollo-c++ "
                f"--clang clang++ --strict-device {strict_device} --libdir {config.llvm_lib}"
                + gpu),
    ("%{launches}", f"{sys.executable} {tests}/support/launches.py"),
    ("%{inputs}", f"{tests}/Inputs"),
    ("%{check-scale}", f"FileCheck {tests}/Inputs/scale.check"),
    ("%{python}", sys.executable),
    # The distribution's interpreter is the one that has pandas and scikit-learn.
    ("%{science}", "/usr/bin/python3"),
    ("%{cmake}", config.cmake),
    ("%{source}", config.apollo_source),
    ("%{build}", build),
]

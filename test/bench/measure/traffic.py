"""What each kernel of the loop suite moves, as the emulated GPU or the strict device counts it."""

from .output import Result
from .programs import Settings, parse_json
from .session import Session
from .tools import tool

# Not a whole number of rows, and large enough for the strict device to guard every array.
SIZE = 30011


def measure_traffic(session: Session) -> Result:
    build = session.programs.build
    counts_calls = session.programs.target != "host"
    device: Settings = {"LD_LIBRARY_PATH": tool(build, "emulated_gpu")} if counts_calls else {
        "LD_PRELOAD": tool(build, "strict_device"),
        # libomptarget reaches an OMPT tool only if it can dlopen the bare libomp.so.
        "LD_LIBRARY_PATH": tool(build, "llvm_libraries")}
    output = session.programs.run(["apollo-suite", "traffic", f"--size={SIZE}"],
                                  {**device, "APOLLO_VARIANT": "offload", "KMP_BLOCKTIME": "0"})
    result, save = session.start_result("bytes", "bytes", size=SIZE, counts_calls=counts_calls,
                                        cells=parse_json(output, "apollo-suite traffic")["cells"])
    save()
    return result

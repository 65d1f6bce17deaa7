"""A run stops after each turn, and does not count the time for which it was stopped."""

import json
import os
import signal
import subprocess
import sys
import time

PAUSE = 0.3

start = time.monotonic()
run = subprocess.Popen([*sys.argv[1:], "cells=32", "max_steps=5"], stdout=subprocess.PIPE,
                       env={**os.environ, "BENCH_STEPS_IN_TURN": "2"})
stops = 0
while os.waitid(os.P_PID, run.pid, os.WEXITED | os.WSTOPPED | os.WNOWAIT).si_code == os.CLD_STOPPED:
    stops += 1
    time.sleep(PAUSE)
    run.send_signal(signal.SIGCONT)
result = json.loads(run.communicate()[0].splitlines()[-1])

assert (stops, result["checks"]["steps"]) == (2, 5), (stops, result)
assert 0 < result["seconds"] < time.monotonic() - start - stops * PAUSE, result

"""Runs that take turns of a few steps, so that all meet the machine in the same state.

A program that heeds STEPS_IN_TURN stops itself, and its clock, after that many steps. Any
other has one turn, which is its whole run.
"""

import os
import signal
import subprocess
import tempfile
import threading
from typing import Callable, Generic, Mapping, Optional, Sequence, TypeVar

STEPS_IN_TURN = "BENCH_STEPS_IN_TURN"

Outcome = TypeVar("Outcome")


class Cancelled(Exception):
    pass


class Player(threading.Thread, Generic[Outcome]):
    """An arm that runs only during `play_turn`."""

    outcome: Outcome

    def __init__(self, arm: Callable[[], Outcome], steps_in_turn: int) -> None:
        super().__init__(daemon=True)
        self.arm = arm
        self.steps_in_turn = steps_in_turn
        self.turn_begins = threading.Semaphore(0)
        self.turn_ends = threading.Semaphore(0)
        self.is_done = False
        self.is_cancelled = False
        self.error: Optional[Exception] = None
        self.start()

    def run(self) -> None:
        try:
            self.await_turn()
            self.outcome = self.arm()
        except Exception as error:
            self.error = error
        self.is_done = True
        self.turn_ends.release()

    def await_turn(self) -> None:
        self.turn_begins.acquire()
        if self.is_cancelled:
            raise Cancelled()

    def hand_on(self) -> None:
        self.turn_ends.release()
        self.await_turn()

    def play_turn(self) -> None:
        self.turn_begins.release()
        self.turn_ends.acquire()
        if self.error:
            raise self.error

    def cancel(self) -> None:
        self.is_cancelled = True
        self.turn_begins.release()
        self.join()


def has_stopped(process: "subprocess.Popen[bytes]") -> bool:
    """Waits until it stops or ends."""
    event = os.waitid(os.P_PID, process.pid, os.WEXITED | os.WSTOPPED | os.WNOWAIT)
    return event is not None and event.si_code == os.CLD_STOPPED


def run_process(words: Sequence[str],
                environment: Mapping[str, str]) -> "subprocess.CompletedProcess[str]":
    """In turns, if a Player calls it."""
    thread = threading.current_thread()
    player = thread if isinstance(thread, Player) else None
    environment = {**environment, STEPS_IN_TURN: str(player.steps_in_turn if player else 0)}
    with tempfile.TemporaryFile("w+", errors="replace") as output, \
            tempfile.TemporaryFile("w+", errors="replace") as errors:
        process = subprocess.Popen(words, env=environment, stdin=subprocess.DEVNULL,
                                   stdout=output, stderr=errors)
        try:
            while player and has_stopped(process):
                player.hand_on()
                process.send_signal(signal.SIGCONT)
            status = process.wait()
        finally:
            process.kill()
            process.wait()
        output.seek(0)
        errors.seek(0)
        return subprocess.CompletedProcess(words, status, output.read(), errors.read())

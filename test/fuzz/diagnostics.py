"""Reads what the compiler, the runtime and the device print about each kernel.

`kernel_at` maps places, written as NAME:LINE with no folder, to what the caller calls a kernel.
"""

import re
import signal
from collections import Counter, defaultdict

LOCATION = r"\b(\w+\.[ch]pp:\d+)(?::\d+)?"


def generic(reason):
    """A reason without its fix and its names, so that equal ones can be counted."""
    return re.sub(r"'(?:guard variable for )?[^' ]*'|`[^`]*`", "X", reason.split("; ")[0])


def compile_time_refusals(stderr, kernel_at):
    reasons = defaultdict(set)
    # A refusal inside a header reaches its kernel through the notes after it.
    for diagnostic in re.split(r"^(?=\S+ (?:remark|warning): )", stderr, flags=re.M):
        refusal = re.match(r"\S+ \w+: this loop [\w ']+: (.*)", diagnostic)
        places = [place for place in re.findall(rf"{LOCATION}: ", diagnostic) if place in kernel_at]
        if refusal and places:
            reasons[kernel_at[places[-1]]].add(generic(refusal[1]))
    return reasons


def run_time_refusals(stderr, kernel_at):
    warnings = re.findall(rf"^apollo: warning: \S*{LOCATION}: (?:the kernel [^:]*: )?(.*)",
                          stderr, re.M)
    return {kernel_at[place]: "at launch: " + generic(reason) for place, reason in warnings}


def launches_by_variant(loops, kernel_at):
    launches = defaultdict(Counter)
    for loop in loops:
        for name, use in loop["variants"].items():
            if name != "as written":
                place = re.search(LOCATION, loop["location"])[1]
                launches[kernel_at[place]][name.split("-")[0]] += use["launches"]
    return launches


def device_launches(stderr):
    report = re.search(r"^(?:strict-device|emulated-gpu): launches=(\d+)", stderr, re.M)
    return int(report[1]) if report else None


def errors(stderr):
    """Each error of the compiler or the linker with its notes, and each stack dump."""
    messages = re.split(r"^(?=.*(?:remark|warning|error): |Stack dump)", stderr, flags=re.M)
    return [message for message in messages
            if message and not re.match(r".*(?:remark|warning): ", message)
            and not message.startswith("In file included")]


def cause_of_failure(result):
    lines = [line for line in result.stderr.replace("':\n", "': ").strip().splitlines()
             if not re.match(r"apollo: warning: (?!.*error)", line)]
    telling = [line for line in lines
               if re.search(r"error|Assertion|Stack dump|\bld: (?!warning)", line, re.I)]
    status = result.returncode
    ending = signal.strsignal(-status) if status < 0 else f"status {status}"
    return ": ".join([ending, *(telling[:1] or lines[-1:])])

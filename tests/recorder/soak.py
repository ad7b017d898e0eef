"""Kills a threaded program at a random moment, and checks its log against what it acknowledged.

Usage: soak.py [RUNS]. The runs take turns among the modes, each with a signal that it survives.
"""

import os
import random
import resource
import signal
import sys
import tempfile
import time
from pathlib import Path

import harness

FAULTS = [signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGFPE, signal.SIGABRT]
SIGNALS = {"recorder": [signal.SIGKILL], "async": FAULTS, "sync": [signal.SIGKILL]}


def one_run(mode, chance):
    """Gives the number of lines that were acknowledged."""
    threads, fatal = chance.randint(1, 8), chance.choice(SIGNALS[mode])
    process = harness.start(threads, -1, mode=mode)
    try:
        harness.wait_for_lines(process, threads, 1)
        time.sleep(chance.uniform(0, 0.03))
        process.send_signal(fatal)
        assert process.wait(60) == -fatal
    finally:
        process.kill()
    acks = harness.acknowledged(threads)
    if mode == "recorder":
        text, messages = harness.recover("app.rec")
        found = harness.last_counts(text, threads)
        recovered, overwritten, dropped = harness.counts(messages)
        assert (recovered + overwritten, dropped) == (sum(found), 0), messages
    else:
        text = Path("app.rec").read_text()
        # SIGKILL can stop a write between two pages. That call had not returned.
        text = text[:text.rfind("\n") + 1] if mode == "sync" else text
        found = harness.last_counts(text, threads, complete=True, timed=False)
    assert all(0 <= have - ack <= 1 for have, ack in zip(found, acks)), (mode, found, acks)
    os.remove("app.rec")
    return sum(acks)


def main(runs):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    chance = random.Random(1)
    totals = {mode: [] for mode in SIGNALS}
    for run in range(runs):
        mode = list(SIGNALS)[run % len(SIGNALS)]
        totals[mode].append(one_run(mode, chance))
    for mode, lines in totals.items():
        print(f"{mode}: {len(lines)} runs passed, with {sum(lines)} lines acknowledged")


with tempfile.TemporaryDirectory() as directory:
    os.chdir(directory)
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 15)

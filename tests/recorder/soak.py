"""Kills a threaded program at a random moment, and checks its log against what it acknowledged.

Usage: soak.py [RUNS]. The runs take turns among the rows of KINDS: a mode, and signals that it
survives. One run in CROWD_EVERY has 1,000 threads.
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
from support import skip_part

FAULTS = [signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGFPE, signal.SIGABRT]
REQUESTS = [signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT, signal.SIGPIPE,
            signal.SIGALRM, signal.SIGUSR1, signal.SIGXCPU, signal.SIGRTMIN]
EMULATED = bool(os.environ.get("EMULATOR"))
if EMULATED:
    skip_part("SIGRTMIN and 1,000 threads", "no emulator, which renumbers that signal and has too little room")
    REQUESTS.remove(signal.SIGRTMIN)
KINDS = [("recorder", "SIGKILL", [signal.SIGKILL]), ("async", "a fault", FAULTS),
         ("async", "a request to end", REQUESTS), ("", "any signal", [signal.SIGKILL] * 9 + FAULTS + REQUESTS)]
CROWD_EVERY = 9


def one_run(mode, signals, crowd, chance):
    """Gives the number of lines that were acknowledged."""
    threads, fatal = 1000 if crowd else chance.randint(1, 8), chance.choice(signals)
    process = harness.start(threads, -1, mode=mode, recorder_size="80M" if crowd else "1M")
    try:
        harness.wait_for_lines(process, threads, 1)
        while crowd and not all(harness.acknowledged(threads)):
            assert process.poll() is None
            time.sleep(0.001)
        time.sleep(chance.uniform(0, 0.03))
        process.send_signal(fatal)
        assert process.wait(60) == -fatal, (mode, fatal, process.returncode)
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
        # In sync mode, death can stop a write between two pages. That call had not returned.
        text = text[:text.rfind("\n") + 1] if mode != "async" else text
        found = harness.last_counts(text, threads, complete=True, timed=False)
    assert all(0 <= have - ack <= 1 for have, ack in zip(found, acks)), (mode, found, acks)
    os.remove("app.rec")
    return sum(acks)


def main(runs):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    chance = random.Random(1)
    for number in REQUESTS:
        signal.signal(number, signal.SIG_DFL)  # a worker would inherit one that is ignored
    totals = [[] for _ in KINDS]
    for run in range(runs):
        mode, _, signals = KINDS[run % len(KINDS)]
        crowd = run % CROWD_EVERY == 2 and not EMULATED
        totals[run % len(KINDS)].append(one_run(mode, signals, crowd, chance))
    for (mode, killer, _), lines in zip(KINDS, totals):
        print(f"{mode or 'no mode'}, {killer}: {len(lines)} runs passed, with {sum(lines)} lines acknowledged")


with tempfile.TemporaryDirectory() as directory:
    os.chdir(directory)
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 12)

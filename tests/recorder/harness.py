"""Runs the worker and `paramlog recover`, and checks lines against what was acknowledged."""

import os
import re
import struct
import subprocess
import time
from pathlib import Path

BUILD = Path(os.environ["top_builddir"]).resolve()
FILLER = "abcdefghijklmnopqrstuvwxyz" * 2
LINE = re.compile(r"ts=(\S+) level=info pid=\d+ tid=\d+ func=work caller=worker.c:\d+ "
                  r"(?:phase=1 )?thread=(\d+) n=(\d+) text=(\w+)")
NOTICE = re.compile(r"ts=.* tid=\d+ func=paramlog .* dropped=(\d+)")


def start(threads, lines, ending="exit", stderr=None, **settings):
    settings = {"mode": "recorder", "output": "app.rec", "recorder_size": "1M"} | settings
    Path("acks").unlink(missing_ok=True)
    return subprocess.Popen(
        [BUILD / "tests/recorder/worker", "acks", str(threads), str(lines), ending], stderr=stderr,
        env=os.environ | {f"PARAMLOG_{key.upper()}": value for key, value in settings.items()})


def acknowledged(threads):
    data = Path("acks").read_bytes() if Path("acks").exists() else b""
    return list(struct.unpack_from(f"{threads}q", data.ljust(8 * threads, b"\0")))


def wait_for_lines(process, threads, lines):
    while sum(acknowledged(threads)) < lines:
        assert process.poll() is None
        time.sleep(0.001)


def recover(*arguments, status=0):
    """The output, and the messages."""
    done = subprocess.run([BUILD / "paramlog", "recover", *arguments], capture_output=True, text=True)
    assert done.returncode == status, (done.returncode, done.stderr)
    return done.stdout, done.stderr


def counts(messages):
    found = re.search(r"(\d+) recovered, (\d+) overwritten, (\d+) dropped", messages)
    return tuple(map(int, found.groups()))


def last_counts(text, threads, complete=False, timed=True):
    """Checks that lines are whole and in order, with each gap announced. Gives each thread's count."""
    following, gap, latest = [0] * threads, 0, ""
    for line in text.splitlines():
        match = LINE.fullmatch(line)
        if not match:
            assert not complete and NOTICE.fullmatch(line), line
            gap = int(NOTICE.fullmatch(line)[1])
            continue
        thread, n = int(match[2]), int(match[3])
        assert match[4] == FILLER[n % 52:], line
        assert n == following[thread] + gap or (not complete and following[thread] == 0), line
        assert match[1] >= latest or not timed, line
        following[thread], gap, latest = n + 1, 0, match[1]
    return following

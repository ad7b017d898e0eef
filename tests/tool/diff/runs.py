"""Writes made-up runs as logs, and compares them."""
import hashlib
import itertools
import os
import random
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

TOOL = os.environ["top_builddir"] + "/paramlog"


def scope(call, *inner):
    func, _, arguments = call.partition(" ")
    return [f"{func} > {arguments}", *inner, f"{func} <"]


def dump(name, values, more="", func="f", key="t", files=itertools.count()):
    """Saves the values, and returns the call that dumped them."""
    import numpy as np
    values, path = np.asarray(values), f"dump{next(files)}.npy"
    np.save(path, values)
    named = f" {key}.name={name}" if name else ""
    return (f"{func} {key}.shape={'x'.join(map(str, values.shape))}{named} {more} "
            f"{key}.hash=xxh3:{hashlib.sha1(values.tobytes()).hexdigest()[:16]} {key}.file={path}").replace("  ", " ")


def log_of(*threads, seed=0):
    """Each thread is a list of "func arguments". The seed picks all that must not count."""
    chance = random.Random(seed)
    turns = [t for t, calls in enumerate(threads) for _ in calls]
    chance.shuffle(turns)
    ids = chance.sample(range(100, 99999), len(threads))
    calls, stacks, lines = [iter(t) for t in threads], [[] for _ in threads], []
    for n, t in enumerate(turns):
        func, _, rest = next(calls[t]).partition(" ")
        if rest.startswith(">"):
            rest = f"event=enter span_id={n + seed} span_depth={len(stacks[t])}{rest[1:]}"
            stacks[t].append(n + seed)
        elif rest.startswith("<"):
            rest = (f"event=exit span_id={stacks[t].pop()} span_depth={len(stacks[t])}{rest[1:]}"
                    f" duration_ns={chance.randrange(9999)}")
        lines.append(f"ts=2026-01-0{seed % 9 + 1}T00:00:00.{n:09}Z level=info pid={seed + t // 2 + 1} "
                     f"tid={ids[t]} func={func} caller=a.c:{seed + 1} {rest}".rstrip() + "\n")
    return "".join(lines)


class DiffTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        os.chdir(scratch.name)

    def tool(self, *arguments, **more):
        self.result = subprocess.run([TOOL, "diff", *arguments], capture_output=True, text=True, **more)
        self.out, self.err = self.result.stdout, self.result.stderr
        self.assertNotRegex(self.err, "Sanitizer|runtime error")
        return self.result.returncode

    def threads(self, good, bad, *options):
        """Returns how many lines are changed, missing and added."""
        Path("good.log").write_text(log_of(*good, seed=1))
        Path("bad.log").write_text(log_of(*bad, seed=2))
        status = self.tool(*options, "good.log", "bad.log")
        found = re.search(r"(\d+) changed, (\d+) missing, (\d+) added", self.out)
        self.assertEqual(status, 1 if found else 0, self.err)
        return tuple(map(int, found.groups())) if found else SAME

    def diff(self, good, bad, *options):
        return self.threads([good], [bad], *options)


SAME, CHANGED = (0, 0, 0), (1, 0, 0)

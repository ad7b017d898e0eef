"""paramlog diff pairs a decoder's dumps by their values about as quickly as by their names."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

try:
    import numpy as np
except ImportError:
    sys.exit(77)

TOOL = os.environ["top_builddir"] + "/paramlog"
ROUNDS = int(os.environ.get("ROUNDS") or 3)
TOKENS, MOST_RATIO, MOST_GROWTH = 10, 3, 15


def write_runs(scratch: Path, arrays: int, width: int) -> None:
    """One batch as arrays, and the same a token at a time, in a log with its names and in one without."""
    chance = np.random.default_rng(1)
    (scratch / "batch").mkdir()
    for n in range(arrays):
        batch = chance.standard_normal((TOKENS, width), dtype="f4")
        np.save(scratch / f"batch/layer{n}", batch)
        noise = np.roll(batch, 1, axis=1) / np.float32(100)
        for token, row in enumerate(batch + noise):
            np.save(scratch / f"{n}-{token}", row)
    for log, name in ("named", "layer{}"), ("nameless", "xout"):
        (scratch / log).write_text(
            "".join(
                "ts=2026-01-01T00:00:00.000000000Z level=info pid=1 tid=1 func=f caller=a.c:1 "
                f"t.name={name.format(n)} t.hash=xxh3:01 t.file={n}-{token}.npy\n"
                for token in range(TOKENS)
                for n in range(arrays)
            )
        )


def measure(scratch: Path, log: str, arrays: int) -> tuple[float, float]:
    """The least seconds of CPU, and the peak memory in MB."""
    rounds = []
    for _ in range(ROUNDS):
        command = ["/usr/bin/time", "-qf%U %S %M", TOOL, "diff", "--format=json", "batch", log]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)
        if [pair["nmse"] < 1e-3 for pair in json.loads(done.stdout)["tensors"]] != [True] * arrays * TOKENS:
            sys.exit(f"{log}: not every dump found its row")
        user, system, memory = map(float, done.stderr.split())
        rounds.append((user + system, memory / 1024))
    return min(rounds)


def main() -> None:
    print(f"paramlog diff, {TOKENS} dumps for each array: CPU time, best of {ROUNDS}.")
    print(f"{'Dumps':>7} {'In all':>8} {'By name':>8} {'By value':>8}  Ratio  Memory")
    times = []
    for arrays, width in (1000, 13_400), (1000, 1340), (10_000, 1340):
        with tempfile.TemporaryDirectory() as name:
            write_runs(Path(name), arrays, width)
            (named, _), (nameless, memory) = (measure(Path(name), log, arrays) for log in ("named", "nameless"))
        times.append(nameless)
        print(
            f"{arrays * TOKENS:7,} {8 * arrays * TOKENS * width >> 20:5} MB {named:6.2f} s {nameless:6.2f} s "
            f"{nameless / named:6.1f} {memory:4.0f} MB  {'met' if nameless <= MOST_RATIO * named else 'MISSED'}",
            flush=True,
        )
    growth = times[2] / times[1]
    print(f"Ten times as many take {growth:.1f} times as long: {'met' if growth < MOST_GROWTH else 'MISSED'}")


if __name__ == "__main__":
    main()

"""paramlog diff on 1 GB of tensors a side, against NumPy getting the same figures."""
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

try:
    import numpy as np
except ImportError:
    sys.exit(77)

TOOL = os.environ["top_builddir"] + "/paramlog"
ROUNDS = int(os.environ.get("ROUNDS") or 3)
TOTAL, LEAST_RATIO = 1 << 30, 3

Figures = dict[str, list[float]]


def write_tensors(scratch: Path, count: int) -> None:
    chance = np.random.default_rng(1)
    size = TOTAL // 4 // count
    good, noise = chance.standard_normal((2, size), dtype="f4")
    for side in "good", "bad":
        (scratch / side).mkdir()
    for n in range(count):
        np.save(scratch / f"good/t{n}", good)
        np.save(scratch / f"bad/t{n}", good + noise * np.float32(0.01 + n / count / 100))


def with_numpy(scratch: Path) -> Figures:
    """With its fastest calls: mapped files, sums by BLAS in float32, and one temporary array."""
    figures = {}
    for path in (scratch / "good").iterdir():
        good, bad = (np.load(scratch / side / path.name, mmap_mode="r") for side in ("good", "bad"))
        error, squares = bad - good, good @ good
        figures[path.stem] = [error @ error / squares, good @ bad / np.sqrt(squares * (bad @ bad)),
                              max(error.max(), -error.min())]
    return figures


def with_paramlog(scratch: Path) -> tuple[Figures, float]:
    """Also gives the peak memory in MB."""
    done = subprocess.run(["/usr/bin/time", "-qf%M", TOOL, "diff", "good", "bad"], cwd=scratch,
                          capture_output=True, text=True)
    if done.returncode != 1:
        sys.exit(done.stderr)
    rows = re.findall(r"^  (t\d+) +\|.*\|(.*?)(?:<-.*)?$", done.stdout, re.M)
    return {name: list(map(float, numbers.split())) for name, numbers in rows}, int(done.stderr) / 1024


def measure(count: int) -> tuple[float, float, float]:
    """The best seconds of paramlog and of NumPy, and paramlog's memory."""
    with tempfile.TemporaryDirectory() as name:
        scratch, rounds = Path(name), []
        write_tensors(scratch, count)
        for _ in range(ROUNDS):
            start = time.perf_counter()
            ours, memory = with_paramlog(scratch)
            middle = time.perf_counter()
            theirs = with_numpy(scratch)
            rounds.append((middle - start, time.perf_counter() - middle, memory))
    assert ours, "the chart has rows"
    for name, figures in ours.items():
        np.testing.assert_allclose(figures, theirs[name], rtol=0.05, err_msg=name)
    return tuple(np.min(rounds, axis=0))


def main() -> None:
    print(f"paramlog diff on 1 GB of f32 a side, in the page cache: wall time, best of {ROUNDS}. "
          f"The aim is {LEAST_RATIO} times NumPy's speed.")
    print(f"{'Tensors':16} {'paramlog':>8} {'NumPy':>8}  Ratio  Memory")
    for count in 16, 256:
        ours, numpy, memory = measure(count)
        print(f"{f'{count} of {TOTAL // count >> 20} MiB':16} {ours:6.2f} s {numpy:6.2f} s {numpy / ours:6.1f} "
              f"{memory:4.0f} MB  {'met' if numpy / ours >= LEAST_RATIO else 'MISSED'}", flush=True)


if __name__ == "__main__":
    main()

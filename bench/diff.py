"""The time of paramlog diff grows in proportion to the length of the runs."""
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator

TOOL = os.environ["top_builddir"] + "/paramlog"
ROUNDS = int(os.environ.get("ROUNDS") or 3)
SHORT, LONG = 100_000, 1_000_000
MOST_GROWTH = 15
FIELDS = "input.shape=1x56x56x64 input.dtype=f32 input.layout=nhwc conv_info.stride_x=1 data=0x7f10"

# Given a count and whether the run is the bad one, yields each call's thread and arguments.
Workload = Callable[[int, bool], Iterator[tuple[int, str]]]


def edited(count: int, bad: bool) -> Iterator[tuple[int, str]]:
    """A repeating network, 1 call in 1,000 missing"""
    return ((1, f"layer={n % 53}") for n in range(count) if not bad or n % 1000 != 500)


def rounded(count: int, bad: bool) -> Iterator[tuple[int, str]]:
    """Every call distinct, and off by a little"""
    return ((1, f"step={n} loss={n}.50{1 + bad}") for n in range(count))


def pooled(count: int, bad: bool) -> Iterator[tuple[int, str]]:
    """Distinct tasks on a pool of 8 threads"""
    chance = random.Random(bad)
    return ((chance.randrange(8), f"task={n}") for n in range(count))


def unrelated(count: int, bad: bool) -> Iterator[tuple[int, str]]:
    """Random arguments"""
    chance = random.Random(bad)
    return ((1, f"size={chance.randrange(count)}") for _ in range(count))


def measure(workload: Workload, count: int, status: int) -> tuple[float, float]:
    """The least seconds of CPU, and the peak memory in MB."""
    with tempfile.TemporaryDirectory() as scratch:
        logs = [f"{scratch}/good", f"{scratch}/bad"]
        for bad, path in enumerate(logs):
            with open(path, "w") as log:
                log.writelines(f"ts=2026-01-01T00:00:00.{n:09}Z level=info pid=1 tid={thread} "
                               f"func=conv caller=conv.c:7 {FIELDS} {arguments}\n"
                               for n, (thread, arguments) in enumerate(workload(count, bool(bad))))
        rounds = []
        for _ in range(ROUNDS):
            child = subprocess.Popen([TOOL, "diff", "--atol=0.01", *logs], stdout=subprocess.DEVNULL)
            _, ending, usage = os.wait4(child.pid, 0)
            if os.waitstatus_to_exitcode(ending) != status:
                sys.exit(f"{workload.__name__}: diff did not exit with status {status}")
            rounds.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
        return min(rounds)


def main() -> None:
    print(f"paramlog diff: CPU time, best of {ROUNDS}. Ten times the calls should take under "
          f"{MOST_GROWTH} times as long.")
    print(f"{'Runs':46} {SHORT:>9,} {LONG:>10,}  Ratio  Memory")
    for workload, status in (edited, 1), (rounded, 0), (pooled, 0), (unrelated, 1):
        (short, _), (long, memory) = (measure(workload, count, status) for count in (SHORT, LONG))
        print(f"{workload.__doc__:46} {short:7.2f} s {long:8.2f} s {long / short:6.1f} {memory:4.0f} MB"
              f"  {'met' if long / short < MOST_GROWTH else 'MISSED'}", flush=True)


if __name__ == "__main__":
    main()

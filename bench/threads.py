"""The writer's processor time for a line among 2,000 threads, as a ratio to that among 10."""

import os
import statistics
import subprocess
import tempfile
from pathlib import Path

PROGRAM = Path(os.environ["top_builddir"]).resolve() / "bench/threads"
ROUNDS = int(os.environ.get("ROUNDS") or 3)
LOADS = {"all": "Every thread logs", "one": "One logs, the rest are idle",
         "rare": "The same, 100 lines a second"}


def nanoseconds(threads: int, load: str) -> float:
    with tempfile.TemporaryDirectory() as directory:
        settings = {"PARAMLOG_MODE": "async", "PARAMLOG_OUTPUT": f"{directory}/app.log"}
        return float(subprocess.check_output([PROGRAM, str(threads), load], env=os.environ | settings))


def main() -> None:
    print("| The writer's time for a line | 10 threads | 2,000 threads | Ratio | Range |")
    print("|---|---|---|---|---|")
    for load, title in LOADS.items():
        pairs = [(nanoseconds(10, load), nanoseconds(2000, load)) for _ in range(ROUNDS)]
        few, many = (statistics.median(column) for column in zip(*pairs))
        ratios = [second / first for first, second in pairs]
        print(f"| {title} | {few:,.0f} ns | {many:,.0f} ns | {statistics.median(ratios):.2f} "
              f"| {min(ratios):.2f}–{max(ratios):.2f} |", flush=True)


main()

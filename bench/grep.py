"""paramlog grep against Miller's filter, and its memory as the log grows tenfold.

make bench BENCHES=bench/grep.py LOG_MB=100 ROUNDS=1
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from trials import clean_environment

BUILD = Path(os.environ["top_builddir"])
MEGABYTES = int(os.environ.get("LOG_MB") or 1000)
ROUNDS = int(os.environ.get("ROUNDS") or 3)
OURS = [str(BUILD / "paramlog"), "grep", "func=conv*", "conv_info.stride_x>1"]
MILLER = ["mlr", "--dkvp", "--fs", " ", "filter",
          '$func =~ "^conv" && is_present(${conv_info.stride_x}) && ${conv_info.stride_x} > 1']


def write_log(path: Path, megabytes: float) -> None:
    """Repeats a run of the example network."""
    environment = clean_environment()
    run = subprocess.run([BUILD / "bench/network-on"], env=environment, capture_output=True,
                         check=True).stderr
    with path.open("wb") as log:
        while log.tell() < megabytes * 1e6:
            log.write(run)


def measure(command: list[str], log: Path) -> tuple[float, float, int]:
    """Seconds, peak megabytes and lines printed. Python's own memory would hide a child's, so GNU
    time starts it."""
    with tempfile.TemporaryFile(dir=log.parent) as output:
        start = time.monotonic()
        kilobytes = subprocess.run(["time", "-f", "%M", *command, str(log)], stdout=output,
                                   stderr=subprocess.PIPE, check=True).stderr.split()[-1]
        seconds = time.monotonic() - start
        output.seek(0)
        return seconds, int(kilobytes) / 1000, sum(1 for _ in output)


def main() -> int:
    if not shutil.which("mlr") or not shutil.which("time"):
        print("needs Miller and GNU time")
        return 77
    with tempfile.TemporaryDirectory(dir=BUILD) as directory:
        large, small = Path(directory, "large.log"), Path(directory, "small.log")
        write_log(large, MEGABYTES)
        write_log(small, MEGABYTES / 10)
        rounds = [(measure(OURS, large), measure(MILLER, large)) for _ in range(ROUNDS)]
        small_memory = measure(OURS, small)[1]

    if any(ours[2] != miller[2] or not ours[2] for ours, miller in rounds):
        sys.exit(f"the two selected different numbers of lines: {rounds}")
    print(f"Selecting {rounds[0][0][2]} lines by field from {MEGABYTES} MB, median of {ROUNDS}:")
    for name, results in zip(["paramlog grep", "mlr filter"], zip(*rounds)):
        print(f"  {name:14}{median(r[0] for r in results):7.2f} s{results[0][1]:8.1f} MB")
    ratios = [miller[0] / ours[0] for ours, miller in rounds]
    growth = rounds[0][0][1] / small_memory
    print(f"  {median(ratios):.1f} times as fast ({min(ratios):.1f}-{max(ratios):.1f}); "
          f"target >= 5 {'met' if median(ratios) >= 5 else 'MISSED'}")
    print(f"  {growth:.2f} times the memory for 10 times the log; "
          f"target <= 1.25 {'met' if growth <= 1.25 else 'MISSED'}")
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""What a call costs under paramlog run, ltrace and uftrace, each with its arguments and result.

make bench BENCHES=bench/run.py ROUNDS=3
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from trials import clean_environment

BUILD = Path(os.environ["top_builddir"])
SOURCES = Path(__file__).resolve().parent / "traced"
ROUNDS = int(os.environ.get("ROUNDS") or 7)
PARAMLOG = str(BUILD / "paramlog")
RUN = [PARAMLOG, "run", "-H", str(SOURCES / "library.h"), "-o", "trace", "--"]


@dataclass
class Tracer:
    name: str
    command: list[str]
    calls: int
    replay: list[str]  # prints the trace as text
    line: str  # matches a call there, with its arguments
    settings: dict[str, str] = field(default_factory=dict)


OUR_LINE = r"width=224 height=\d+ stride=2 scale=0.5 name=conv1"
THEIR_LINE = r'224, \d+, 2, 0.50*, "conv1"'
TEXT = Tracer("paramlog run", RUN, 50_000, ["cat", "trace"], OUR_LINE)
LTRACE = Tracer("ltrace", ["ltrace", "-F", "ltrace.conf", "-e", "convolve", "-o", "trace"], 2_000,
                ["cat", "trace"], THEIR_LINE)
# The recorder's file holds the whole run, as uftrace's do.
BINARY = Tracer("paramlog run, recorder", RUN, 200_000, [PARAMLOG, "recover", "trace"], OUR_LINE,
                {"PARAMLOG_MODE": "recorder", "PARAMLOG_POINTERS": "trust",
                 "PARAMLOG_RECORDER_SIZE": "32M"})
UFTRACE = Tracer("uftrace record",
                 ["uftrace", "record", "--force", "--no-event", "-d", "trace", "-F", "convolve",
                  "-A", "convolve@arg1/p,arg2/i32,arg3/i32,arg4/i32,fparg1/32,arg5/s",
                  "-R", "convolve@retval/i32"], 200_000,
                 ["uftrace", "replay", "--no-pager", "-d", "trace"], THEIR_LINE)
TARGETS = [(TEXT, LTRACE, 0.05), (BINARY, UFTRACE, 0.5)]


def build(directory: Path) -> None:
    compiler = shlex.split(os.environ["CC"])
    subprocess.run([*compiler, "-O2", "-shared", "-fPIC", SOURCES / "library.c", "-o",
                    "libtraced.so"], cwd=directory, check=True)
    subprocess.run([*compiler, "-O2", SOURCES / "program.c", "-o", "program", "-L.", "-ltraced",
                    f"-Wl,-rpath,{directory}", "-Wl,-z,lazy"], cwd=directory, check=True)
    (directory / "ltrace.conf").write_text("int convolve(addr, int, int, int, float, string);\n")


def measure(tracer: Tracer, directory: Path, check: bool) -> float:
    """Nanoseconds a call, as the traced program measures them."""
    environment = {**clean_environment(), **tracer.settings, "XDG_CACHE_HOME": str(directory)}
    with tempfile.TemporaryDirectory(dir=directory) as place:
        shutil.copy(directory / "ltrace.conf", place)
        result = subprocess.run([*tracer.command, directory / "program", str(tracer.calls)],
                                cwd=place, env=environment, capture_output=True, text=True)
        if result.returncode != 0:
            sys.exit(f"{tracer.name} failed: {result.stderr}")
        if check:
            text = subprocess.run(tracer.replay, cwd=place, capture_output=True, text=True).stdout
            found = len(re.findall(tracer.line, text))
            if found != tracer.calls + 1:
                sys.exit(f"{tracer.name} recorded {found} of {tracer.calls + 1} calls")
    return float(result.stdout)


def main() -> int:
    if os.environ["with_libclang"] != "yes" or not all(map(shutil.which, ["ltrace", "uftrace"])):
        print("needs libclang, ltrace and uftrace")
        return 77
    print(f"A traced call with six arguments and a result, median of {ROUNDS}:")
    with tempfile.TemporaryDirectory(dir=BUILD) as name:
        directory = Path(name)
        build(directory)
        for ours, theirs, target in TARGETS:
            rounds = [[measure(tracer, directory, check=number == 0) for tracer in (ours, theirs)]
                      for number in range(ROUNDS)]
            for tracer, times in zip((ours, theirs), zip(*rounds)):
                print(f"  {tracer.name:24}{median(times):10.0f} ns")
            ratios = [mine / other for mine, other in rounds]
            print(f"  {median(ratios):.3f} of {theirs.name}'s ({min(ratios):.3f}-{max(ratios):.3f}); "
                  f"target <= {target} {'met' if median(ratios) <= target else 'MISSED'}")
    return 0


if __name__ == "__main__":
    sys.exit(main())

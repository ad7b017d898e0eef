#!/usr/bin/env python3
"""paramlog beside its peers: one table and one chart from one interleaved run.

`make bench` runs this, and passes on FIGURE (patterns for the names of figures), ROUNDS and PUBLISH.
A missed target shows in the table. Only a lost or wrong line makes the run fail.
"""

import os
import sys
import tempfile
from fnmatch import fnmatch
from pathlib import Path

from figures import FIGURES, Figure
from report import Rounds, draw_chart, table, update_page
from trials import Skipped

DEFAULT_ROUNDS = 15


def chosen_figures(patterns: list[str]) -> list[Figure]:
    names = [figure.name for figure in FIGURES]
    for pattern in patterns:
        if not any(fnmatch(name, pattern) for name in names):
            sys.exit(f"FIGURE={pattern} matches none of: {' '.join(names)}")
    return [f for f in FIGURES if any(fnmatch(f.name, pattern) for pattern in patterns)]


def run_rounds(figures: list[Figure], count: int, skipped: dict[str, str]) -> Rounds:
    """Each round runs the trials that are due once, in the opposite order to the round before."""
    rounds: Rounds = {trial: [] for figure in figures for trial in figure.trials}
    order = list(rounds)
    periods = {trial: figure.period for figure in figures for trial in figure.trials}
    with tempfile.TemporaryDirectory(prefix="paramlog-bench-") as scratch:
        for number in range(count):
            print(f"round {number + 1} of {count}", file=sys.stderr, flush=True)
            for trial in (trial for trial in order if number % periods[trial] == 0):
                try:
                    rounds[trial].append(trial.measure(Path(scratch)))
                except Skipped as reason:
                    skipped[trial.name] = str(reason)
            order.reverse()
    return rounds


def main() -> None:
    if "CONTENDERS" not in os.environ:
        sys.exit("run this through make bench")
    count = os.environ["ROUNDS"] or str(DEFAULT_ROUNDS)
    if not count.isdecimal() or int(count) < 1:
        sys.exit(f"ROUNDS={count} is not a whole number above 0")
    figures = chosen_figures(os.environ["FIGURE"].split() or ["*"])
    if os.environ["PUBLISH"] and figures != FIGURES:
        sys.exit("PUBLISH needs every figure")
    load = os.getloadavg()[0]
    skipped: dict[str, str] = {}
    rounds = run_rounds(figures, int(count), skipped)

    print("\nBuilt with {CC} {CFLAGS} and {CXX} {CXXFLAGS}.".format_map(os.environ))
    print(f"Rounds: {count}. Processors: {os.cpu_count()}. Load before the run: {load:.1f}.\n")
    print(table(rounds, figures), end="\n\n")
    chart = Path(os.environ["top_builddir"], "bench", "compare.svg")
    if os.environ["PUBLISH"]:
        page = Path(os.environ["top_srcdir"], "docs", "performance.md")
        update_page(rounds, figures, page)
        chart = page.with_suffix(".svg")
    try:
        draw_chart(rounds, figures, chart)
        print(f"chart: {chart}")
    except Skipped as reason:
        skipped["the chart"] = str(reason)
    for name, why in skipped.items():
        print(f"skipped {name}: {why}")


if __name__ == "__main__":
    main()

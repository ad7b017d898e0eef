"""The table and the chart of bench/compare.py."""

import re
import sys
from itertools import groupby
from math import ceil
from pathlib import Path
from statistics import median, quantiles

from figures import GROUP_MEDIAN, Figure, Target
from trials import Results, Skipped, Trial

# A trial's results, round by round. A skipped trial has none.
Rounds = dict[Trial, list[Results]]

HEADINGS = ["Figure", "paramlog", "Beside", "Theirs", "Ratio", "Middle half", "Target"]


def samples(rounds: Rounds, figure: Figure, trial: Trial) -> list[float]:
    return [results[figure.result] for results in rounds[trial]]


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def middle_half(values: list[float]) -> tuple[float, float]:
    first, _, third = quantiles(values, method="inclusive") if len(values) > 1 else values * 3
    return first, third


def verdict(target: Target | None, values: list[float]) -> str:
    if not target:
        return ""
    if not values:
        return f"{target} not measured"
    return f"{target} {'met' if target.met_by(median(values)) else 'MISSED'}"


def rows(rounds: Rounds, figure: Figure) -> list[list[str]]:
    def measured(values: list[float]) -> str:
        return f"{number(median(values))} {figure.unit}".strip() if values else "skipped"

    ours = samples(rounds, figure, figure.ours)
    body = []
    for trial, target in figure.others.items():
        theirs = samples(rounds, figure, trial)
        # Within a round, so that a slow spell of the machine falls on both sides.
        ratios = [a / b for a, b in zip(ours, theirs)]
        ratio = f"{median(ratios):.2f}" if ratios else ""
        spread = "{:.2f}–{:.2f}".format(*middle_half(ratios)) if len(ratios) > 1 else ""
        body.append(["", "", trial.name, measured(theirs), ratio, spread, verdict(target, ratios)])
    body = body or [[""] * len(HEADINGS)]
    body[0][:2] = figure.title, measured(ours)
    body[0][-1] = body[0][-1] or verdict(figure.target, ours)
    return body


def group_rows(rounds: Rounds, group: list[Figure]) -> list[list[str]]:
    """The figures with the median and the worst ratio. Each figure is set beside one trial."""
    each = sorted((rows(rounds, figure)[0] for figure in group), key=lambda row: float(row[4] or 0))
    middle, worst = list(each[len(each) // 2]), list(each[-1])
    middle[0], worst[0] = f"{group[0].group}: the median", "The worst of them"
    middle[-1] = verdict(GROUP_MEDIAN, [float(middle[4])] if middle[4] else [])
    return [middle, worst]


def summed_up(rounds: Rounds, figures: list[Figure]) -> list[list[str]]:
    body = []
    for name, members in groupby(figures, lambda figure: figure.group):
        group = list(members)
        body += group_rows(rounds, group) if name else [row for f in group for row in rows(rounds, f)]
    return body


def table(rounds: Rounds, figures: list[Figure]) -> str:
    """As Markdown in columns, with the targets. Each figure of a group has a row, before the sums."""
    body = [row for figure in figures if figure.group for row in rows(rounds, figure)]
    body += summed_up(rounds, figures)
    widths = [max(map(len, column)) for column in zip(HEADINGS, *body)]
    lines = [HEADINGS, ["-" * width for width in widths], *body]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def update_page(rounds: Rounds, figures: list[Figure], page: Path) -> None:
    """Replaces the page's table that starts with our headings. It shows no targets."""
    body = summed_up(rounds, figures)
    head, *lines = (f"| {' | '.join(row[:-1])} |\n" for row in [HEADINGS, *body])
    new = head + "|---" * (len(HEADINGS) - 1) + "|\n" + "".join(lines)
    old = re.escape(f"| {' | '.join(HEADINGS[:4])} |") + r".*\n(\|.*\n)+"
    text, count = re.subn(old, lambda _: new, page.read_text("utf-8"))
    if count != 1:
        sys.exit(f"{page} has {count} tables that start with {head}")
    page.write_text(text, "utf-8")


def draw_chart(rounds: Rounds, figures: list[Figure], path: Path) -> None:
    """A panel for each figure, with a bar for each median and a line over its middle half."""
    try:
        from matplotlib import figure as drawing
        from matplotlib import rcParams
    except ImportError as error:
        raise Skipped("needs Python's matplotlib") from error

    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "paramlog", "font.size": 8})
    shown = [figure for figure in figures if rounds[figure.ours] and not figure.group]
    if not shown:
        raise Skipped("nothing was measured")
    columns = min(3, len(shown))
    lines = ceil(len(shown) / columns)
    chart = drawing.Figure(figsize=(3.6 * columns, 1.3 * lines), layout="constrained")
    for place, figure in enumerate(shown, 1):
        panel = chart.add_subplot(lines, columns, place)
        trials = [trial for trial in figure.trials if rounds[trial]]
        for row, trial in enumerate(trials):
            values = samples(rounds, figure, trial)
            panel.barh(row, median(values), color="#2a6fb0" if row == 0 else "#b4b9bf")
            panel.plot(middle_half(values), [row, row], color="black", linewidth=0.8)
            label, end = number(median(values)), (middle_half(values)[1], row)
            panel.annotate(label, end, (4, 0), textcoords="offset points", va="center")
        better = "more" if figure.unit.endswith("/s") else "less"
        panel.set_title(f"{figure.name} ({better} {figure.unit or figure.result} is better)", loc="left", size=8)
        panel.set_yticks(range(len(trials)), ["paramlog"] + [trial.name.replace("`", "") for trial in trials[1:]])
        panel.set_xticks([])
        panel.margins(x=0.2)
        panel.invert_yaxis()
        panel.spines[["top", "right", "bottom"]].set_visible(False)
    chart.savefig(path, metadata={"Date": None, "Creator": None})

"""The table and the chart of bench/compare.py."""

from collections.abc import Iterator
from math import ceil
from pathlib import Path
from statistics import median

from figures import Figure, Target
from trials import Results, Skipped, Trial

# A trial's results, round by round. A skipped trial has none.
Rounds = dict[Trial, list[Results]]

HEADINGS = ["Figure", "Logger", "Median", "Range", "Ours / it", "Range", "Target"]


def samples(rounds: Rounds, figure: Figure, trial: Trial) -> list[float]:
    return [results[figure.result] for results in rounds[trial]]


def number(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def summary(values: list[float]) -> list[str]:
    if not values:
        return ["", ""]
    return [number(median(values)), f"{number(min(values))}-{number(max(values))}"]


def verdict(target: Target | None, values: list[float]) -> str:
    if not target:
        return ""
    if not values:
        return f"{target} not measured"
    return f"{target} {'met' if target.met_by(median(values)) else 'MISSED'}"


def rows(rounds: Rounds, figure: Figure) -> Iterator[list[str]]:
    def measured(values: list[float]) -> list[str]:
        return summary(values) if values else ["skipped", ""]

    ours = samples(rounds, figure, figure.ours)
    title = f"{figure.name}, {figure.unit}"
    yield [title, figure.ours.name, *measured(ours), "", "", verdict(figure.target, ours)]
    for trial, target in figure.others.items():
        theirs = samples(rounds, figure, trial)
        # Within a round, so that a slow spell of the machine falls on both sides.
        ratios = [a / b for a, b in zip(ours, theirs)]
        yield ["", trial.name, *measured(theirs), *summary(ratios), verdict(target, ratios)]


def table(rounds: Rounds, figures: list[Figure]) -> str:
    """As Markdown."""
    body = [row for figure in figures for row in rows(rounds, figure)]
    widths = [max(map(len, column)) for column in zip(HEADINGS, *body)]
    lines = [HEADINGS, ["-" * width for width in widths], *body]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def draw_chart(rounds: Rounds, figures: list[Figure], path: Path) -> None:
    """A panel for each figure, with a bar for each median and a line over its range."""
    try:
        from matplotlib import figure as drawing, rcParams
    except ImportError as error:
        raise Skipped("needs Python's matplotlib") from error

    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "paramlog", "font.size": 8})
    shown = [figure for figure in figures if rounds[figure.ours]]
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
            panel.plot([min(values), max(values)], [row, row], color="black", linewidth=0.8)
            label, end = number(median(values)), (max(values), row)
            panel.annotate(label, end, (4, 0), textcoords="offset points", va="center")
        better = "more" if figure.unit.endswith("/s") else "less"
        panel.set_title(f"{figure.name}, {figure.unit} ({better} is better)", loc="left", size=8)
        panel.set_yticks(range(len(trials)), [trial.name for trial in trials])
        panel.set_xticks([])
        panel.margins(x=0.2)
        panel.invert_yaxis()
        panel.spines[["top", "right", "bottom"]].set_visible(False)
    chart.savefig(path, metadata={"Date": None, "Creator": None})

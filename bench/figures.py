"""The figures of bench/compare.py: what is measured, beside what, and the targets."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from trials import Compilation, Logger, Network, Run, SiteSize, Trial

ASYNC = Logger("paramlog", "paramlog", ("mode", "async"))
JSON = Logger("paramlog json", "paramlog", ("mode", "async", "format", "json"), "json")
SYNC = Logger("paramlog sync", "paramlog", ("mode", "sync"))
TRUSTING = Logger("paramlog sync, trust", "paramlog", ("mode", "sync", "pointers", "trust"))
CHECKING = Logger("paramlog async, check", "paramlog", ("mode", "async", "pointers", "check"))
RECORDER = Logger("paramlog recorder", "paramlog", ("mode", "recorder"), "records")
QUILL = Logger("Quill", "quill")
SPDLOG = Logger("spdlog", "spdlog")
FPRINTF = Logger("fprintf", "fprintf")
WRITE = Logger("snprintf+write", "write")
FLOOR = Logger("bare ring", "floor", writes="no text")

# For each workload: the bursts, and the nanoseconds between them.
CALLER_PACE = {"scalars": (2000, 50_000), "conv": (1000, 150_000), "lstm": (200, 1_000_000)}
THROUGHPUT_BURSTS = {"scalars": 40_000, "conv": 8000, "lstm": 1000}


@dataclass(frozen=True)
class Target:
    limit: float
    at_most: bool

    def met_by(self, value: float) -> bool:
        return value <= self.limit if self.at_most else value >= self.limit

    def __str__(self) -> str:
        return f"{'<=' if self.at_most else '>='} {self.limit:g}"


at_most = partial(Target, at_most=True)
at_least = partial(Target, at_most=False)


@dataclass(frozen=True)
class Figure:
    name: str
    unit: str
    result: str  # which of a trial's results
    ours: Trial
    others: dict[Trial, Target | None]  # each with the target for ours divided by it
    target: Target | None = None  # for ours itself

    @property
    def trials(self) -> list[Trial]:
        return [self.ours, *self.others]


def caller(logger: Logger, workload: str) -> Run:
    return Run(logger, workload, "caller", *CALLER_PACE[workload])


def throughput(logger: Logger, workload: str, threads: int = 1) -> Run:
    return Run(logger, workload, "throughput", THROUGHPUT_BURSTS[workload] // threads, threads)


def caller_figures() -> Iterator[Figure]:
    for load in ("scalars", "conv"):
        ours, quill = caller(ASYNC, load), caller(QUILL, load)
        rest = dict.fromkeys(caller(logger, load) for logger in (FLOOR, SPDLOG, FPRINTF))
        yield Figure(f"caller-p50-{load}", "ns", "p50", ours, {quill: at_most(0.85), **rest})
        yield Figure(f"caller-p99-{load}", "ns", "p99", ours, {quill: at_most(1)})
        shared, peer = (Run(who, load, "shared", *CALLER_PACE[load]) for who in (ASYNC, QUILL))
        yield Figure(f"caller-threads-{load}", "ns", "p50", shared, {peer: None})
        yield Figure(f"recorder-{load}", "ns", "p50", caller(RECORDER, load), {ours: at_most(1)})
    rest = dict.fromkeys(caller(logger, "lstm") for logger in (QUILL, FLOOR, SPDLOG))
    yield Figure("caller-p50-lstm", "ns", "p50", caller(ASYNC, "lstm"), rest)
    write = caller(WRITE, "conv")
    yield Figure("sync-conv", "ns", "p50", caller(SYNC, "conv"), {write: at_most(0.5)})
    unchecked = {caller(TRUSTING, "conv"): None, write: None}
    yield Figure("pointers-sync-conv", "ns", "p50", caller(SYNC, "conv"), unchecked)
    unchecked = {caller(ASYNC, "conv"): None, write: None}
    yield Figure("pointers-async-conv", "ns", "p50", caller(CHECKING, "conv"), unchecked)


def throughput_figures() -> Iterator[Figure]:
    def rate(name: str, ours: Trial, others: dict[Trial, Target | None]) -> Figure:
        return Figure(name, "M lines/s", "million_per_s", ours, others)

    targets: dict[str, dict[Logger, Target | None]] = {
        "scalars": {QUILL: at_least(3), SPDLOG: None, FPRINTF: None},
        "conv": {QUILL: at_least(4), SPDLOG: at_least(2.5), FPRINTF: None},
        "lstm": {QUILL: None, SPDLOG: None},
    }
    for load, peers in targets.items():
        ours = throughput(ASYNC, load)
        yield rate(f"throughput-{load}", ours, {throughput(p, load): t for p, t in peers.items()})
        if load != "lstm":
            yield rate(f"json-{load}", throughput(JSON, load), {ours: at_least(0.8)})
            eight = Logger("paramlog, 8 threads", ASYNC.program, ASYNC.settings)
            yield rate(f"producers-{load}", throughput(eight, load, 8), {ours: at_least(0.8)})


def new_thread_figures() -> Iterator[Figure]:
    ours, quill = (Run(logger, "conv", "first", 1, 16) for logger in (ASYNC, QUILL))
    yield Figure("thread-first-call", "us", "us", ours, {quill: at_most(0.25)})
    yield Figure("thread-memory", "KiB", "kib", ours, {quill: None}, at_most(128))


def compile_figures() -> Iterator[Figure]:
    ours, quill = ("paramlog", "paramlog", 1), ("Quill", "quill", 0)
    peer = Compilation(*quill)
    yield Figure("compile-on", "s", "seconds", Compilation(*ours), {peer: at_most(0.25)})
    off = Compilation("paramlog off", "paramlog", 0)
    without = Compilation("no calls", "paramlog", 0, sites=0)
    yield Figure("compile-off", "s", "seconds", off, {without: at_most(1.5)})
    size = SiteSize(*ours)
    yield Figure("site-size", "bytes", "bytes", size, {SiteSize(*quill): None}, at_most(512))


def network_figures() -> Iterator[Figure]:
    off = Network("compiled out", "off")
    yield Figure("network-async", "ms", "ms", Network("paramlog", "on", "async"), {off: None})
    yield Figure("network-sync", "ms", "ms", Network("paramlog sync", "on", "sync"), {off: None})


FIGURES = [
    *caller_figures(),
    *throughput_figures(),
    *new_thread_figures(),
    *network_figures(),
    *compile_figures(),
]

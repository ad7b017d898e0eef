"""The figures of bench/compare.py: what is measured, beside what, and the targets."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from commands import COMMANDS, Command
from sites import DRAWN
from trials import Compilation, Instructions, Logger, Network, Run, SiteSize, Trial

ASYNC = Logger("`async`", "paramlog", ("mode", "async"))
JSON = Logger("paramlog json", "paramlog", ("mode", "async", "format", "json"), "json")
SYNC = Logger("`sync`", "paramlog", ("mode", "sync"))
TRUSTING = Logger("`pointers=trust`", "paramlog", ("mode", "sync", "pointers", "trust"))
CHECKING = Logger("paramlog async, check", "paramlog", ("mode", "async", "pointers", "check"))
RECORDER = Logger("paramlog recorder", "paramlog", ("mode", "recorder"), "records")
QUILL = Logger("Quill", "quill")
QUILL_OBJECTS = Logger("Quill, from objects", "quill", ("from", "objects"))
IN_LIBRARY = Logger("paramlog", "paramlog-so", ASYNC.settings)
QUILL_IN_LIBRARY = Logger("Quill", "quill-so")
SPDLOG = Logger("spdlog", "spdlog")
FLUSHING = Logger("spdlog, flushing each line", "spdlog", ("flush", "always"))
IN_C = Logger("C", "paramlog", ASYNC.settings, generated=("c",))
IN_CXX = Logger("C++", "paramlog", ASYNC.settings, generated=("c++",))
QUILL_SITES = Logger("Quill", "quill", generated=("quill",))
UNOPTIMISED = Logger("paramlog", "paramlog", ASYNC.settings, generated=("c", "-O0"))
QUILL_UNOPTIMISED = Logger("Quill", "quill", generated=("quill", "-O0"))
FPRINTF = Logger("`fprintf`", "fprintf")
WRITE = Logger("`snprintf` and `write`", "write")
FLOOR = Logger("A bare ring", "floor", writes="no text")

# For each workload: the bursts, and the nanoseconds between them.
CALLER_PACE = {
    "scalars": (1000, 40_000),
    "structs": (600, 80_000),
    "conv": (400, 150_000),
    "lstm": (100, 1_000_000),
}
GENERATED_PACE = (200, 200_000)
THROUGHPUT_BURSTS = {"scalars": 20_000, "conv": 4000, "lstm": 500}

# How often a figure is measured: a slow trial is steadier, and a count never varies.
SELDOM, RARELY, ONCE = 3, 5, 1_000_000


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

GROUP_MEDIAN = at_most(0.85)

# What a figure is set beside, each with the target for ours divided by it.
Others = dict[Trial, Target | None]


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    unit: str
    result: str  # which of a trial's results
    ours: Trial
    others: Others
    target: Target | None = None  # for ours itself
    period: int = 1  # it is measured in one of so many rounds
    group: str = ""  # the title of one row that sums up the ratios of several figures

    @property
    def trials(self) -> list[Trial]:
        return [self.ours, *self.others]


def caller(logger: Logger, workload: str) -> Run:
    return Run(logger, workload, "caller", *CALLER_PACE.get(workload, GENERATED_PACE))


def throughput(logger: Logger, workload: str, threads: int = 1) -> Run:
    return Run(logger, workload, "throughput", THROUGHPUT_BURSTS[workload] // threads, threads)


def caller_figures() -> Iterator[Figure]:
    def p50(name: str, title: str, ours: Trial, others: Others) -> Figure:
        return Figure(name, title, "ns", "p50", ours, others)

    targets: dict[str, dict[Logger, Target | None]] = {
        "scalars": {QUILL: at_most(0.85), FLOOR: None, SPDLOG: None, FPRINTF: None},
        "structs": {QUILL: at_most(0.85)},
        "conv": {QUILL: at_most(1.2), QUILL_OBJECTS: at_most(0.7), FLOOR: None, FPRINTF: None},
        "lstm": {QUILL: at_most(1.2), QUILL_OBJECTS: at_most(0.7), FLOOR: None},
    }
    for load, peers in targets.items():
        others: Others = {caller(peer, load): target for peer, target in peers.items()}
        yield p50(f"caller-p50-{load}", f"Caller p50, {load}", caller(ASYNC, load), others)
    for load in ("scalars", "conv"):
        ours, others = caller(ASYNC, load), {caller(QUILL, load): at_most(1)}
        yield Figure(f"caller-p99-{load}", f"Caller p99, {load}", "ns", "p99", ours, others)
        others = {ours: at_most(1.1)}
        yield p50(f"recorder-{load}", f"Recorder p50, {load}", caller(RECORDER, load), others)
        for how, title in (("shared", "has logged"), ("crowded", "keeps logging")):
            ours, peer = (Run(who, load, how, *CALLER_PACE[load]) for who in (ASYNC, QUILL))
            title = f"Caller p50 if a second thread {title}, {load}"
            yield p50(f"caller-{how}-{load}", title, ours, {peer: at_most(1)})
        ours, peer = caller(IN_LIBRARY, load), caller(QUILL_IN_LIBRARY, load)
        title = f"Caller p50 in a shared library, {load}"
        yield p50(f"caller-library-{load}", title, ours, {peer: at_most(1)})
    for load in ("scalars", "conv"):
        others = {caller(WRITE, load): at_most(1)}
        others |= {caller(peer, load): None for peer in (FLUSHING, TRUSTING)}
        title = f"The default mode, `sync`, p50, {load}"
        yield p50(f"sync-{load}", title, caller(SYNC, load), others)
    title = "`async` p50 with `pointers=check`, conv"
    yield p50("pointers-async-conv", title, caller(CHECKING, "conv"), {caller(ASYNC, "conv"): None})


def generated_figures() -> Iterator[Figure]:
    def beside_quill(ours: Logger, load: str, title: str, target: Target | None) -> Figure:
        others: Others = {caller(QUILL_SITES, load): target}
        name, title = f"{load}-{ours.generated[0]}", f"Caller p50, {title}"
        return Figure(name, title, "ns", "p50", caller(ours, load), others)

    for ours in (IN_C, IN_CXX):
        for site in DRAWN:
            figure = beside_quill(ours, site.name, f"{site.name} in {ours.name}", at_most(1))
            yield replace(figure, group=f"Caller p50, {len(DRAWN)} drawn sites in {ours.name}")
        yield beside_quill(ours, "operators", f"the 57 operators in {ours.name}", None)
    yield beside_quill(IN_CXX, "containers", "a string, a vector and a number", at_most(1.2))
    yield beside_quill(IN_CXX, "printer", "a class with `operator<<`", None)
    yield beside_quill(IN_C, "scope", "a scope, beside two lines", at_most(1.2))
    yield beside_quill(IN_C, "output", "a scope with an output, beside two lines", None)
    for load in ("scalars", "conv"):
        trial, peer = (caller(logger, load) for logger in (UNOPTIMISED, QUILL_UNOPTIMISED))
        title = f"Caller p50 with `-O0`, {load}"
        yield Figure(f"unoptimised-{load}", title, "ns", "p50", trial, {peer: None})


def command_figures() -> Iterator[Figure]:
    for command, (_, _, size) in COMMANDS.items():
        large, small = Command(command, size), Command(command, size // 100)
        title = f"`paramlog {command}`, {large.name}"
        yield Figure(f"tool-{command}", title, "ms", "ms", large, {small: None}, None, RARELY)


def instruction_figures() -> Iterator[Figure]:
    for load in CALLER_PACE:
        peers = (QUILL, QUILL_OBJECTS) if load in ("conv", "lstm") else (QUILL,)
        others: Others = {Instructions(peer, load): None for peer in peers}
        name, title = f"instructions-{load}", f"Instructions a call, {load}"
        yield Figure(name, title, "", "instructions", Instructions(ASYNC, load), others, period=ONCE)


def throughput_figures() -> Iterator[Figure]:
    def rate(name: str, title: str, ours: Trial, others: Others) -> Figure:
        return Figure(name, title, "million/s", "million_per_s", ours, others, period=SELDOM)

    targets: dict[str, dict[Logger, Target | None]] = {
        "scalars": {QUILL: at_least(3), SPDLOG: None, FPRINTF: None},
        "conv": {QUILL: at_least(6), SPDLOG: at_least(2.5), FPRINTF: None},
        "lstm": {QUILL: None, SPDLOG: None},
    }
    for load, peers in targets.items():
        ours = throughput(ASYNC, load)
        others: Others = {throughput(peer, load): target for peer, target in peers.items()}
        yield rate(f"throughput-{load}", f"Lines to a file, {load}", ours, others)
        if load != "lstm":
            others = {ours: at_least(0.8)}
            yield rate(f"json-{load}", f"The same in JSON, {load}", throughput(JSON, load), others)
            eight = throughput(ASYNC, load, 8)
            yield rate(f"producers-{load}", f"The same from 8 threads, {load}", eight, others)


def new_thread_figures() -> Iterator[Figure]:
    ours, quill = (Run(logger, "conv", "first", 1, 16) for logger in (ASYNC, QUILL))
    title = "A thread's first call"
    yield Figure("thread-first-call", title, "µs", "us", ours, {quill: at_most(0.25)}, None, SELDOM)
    title = "Resident, for a thread that logs little"
    yield Figure("thread-memory", title, "KiB", "kib", ours, {quill: None}, at_most(128), SELDOM)


def compile_figures() -> Iterator[Figure]:
    ours = Compilation("paramlog", "paramlog", 1)
    released = Compilation("Release 0.1", "paramlog", 1, released="0.1")
    quill = Compilation("Quill", "quill", 0)
    others: Others = {released: at_most(1), quill: None}
    yield Figure("compile-on", "Compiling 100 conv sites", "s", "seconds", ours, others, None, RARELY)
    off = Compilation("paramlog", "paramlog", 0)
    others = {Compilation("No calls", "paramlog", 0, sites=0): at_most(1.5)}
    title = "The same with logging off"
    yield Figure("compile-off", title, "s", "seconds", off, others, None, RARELY)
    others = {SiteSize(released): at_most(1), SiteSize(quill): None}
    title = "Code and data of a conv site"
    yield Figure("site-size", title, "bytes", "bytes", SiteSize(ours), others, None, ONCE)
    small = SiteSize(Compilation("paramlog", "paramlog", 1, optimisation="-Os"))
    yield Figure("site-size-os", "The same with `-Os`", "bytes", "bytes", small, {}, at_most(512), ONCE)


def network_figures() -> Iterator[Figure]:
    others: Others = {Network("Logging off", "off"): None}
    for mode in ("async", "sync"):
        title, ours = f"The example network at `level=trace`, `{mode}`", Network(mode, "on", mode)
        yield Figure(f"network-{mode}", title, "ms", "ms", ours, others, None, RARELY)


FIGURES = [
    *caller_figures(),
    *generated_figures(),
    *instruction_figures(),
    *throughput_figures(),
    *new_thread_figures(),
    *network_figures(),
    *compile_figures(),
    *command_figures(),
]

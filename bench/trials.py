"""The trials of bench/compare.py. Each takes one measurement of one logger in a new process."""

import json
import os
import re
import resource
import shlex
import subprocess
import sys
import tarfile
import time
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice
from pathlib import Path
from shutil import which
from typing import Protocol

from sites import SITES as GENERATED_SITES
from sites import source

EXIT_SKIP = 77
COMPARED_LINES = 60  # CALLS in workloads.h
BURST = 20  # in workloads.h
COUNTED_BURSTS = 120
SITES = 100
NETWORK_FRAMES = 1000

Results = dict[str, float]


class Skipped(Exception):
    """The trial cannot run here, for the reason given."""


def need(program: str) -> None:
    if f"bench/{program}" not in os.environ["CONTENDERS"].split():
        raise Skipped(f"configure found no pkg-config module {program.partition('-')[0]}")


@dataclass(frozen=True)
class Logger:
    name: str
    program: str
    settings: tuple[str, ...] = ()
    writes: str = "logfmt"  # or "json", "records" or "no text"
    generated: tuple[str, ...] = ()  # a language of sites.py, and any flags, to build the program


@cache
def program_of(program: str, generated: tuple[str, ...]) -> Path:
    build, root = Path(os.environ["top_builddir"]).resolve(), os.environ["top_srcdir"]
    if not generated:
        return build / "bench" / program
    language, *flags = generated
    target = build / "bench" / "generated" / "".join(generated)
    target.parent.mkdir(exist_ok=True)
    file = target.with_suffix(".c" if language == "c" else ".cc")
    file.write_text(source(language))
    compiler = "{CC} {CFLAGS}" if language == "c" else "{CXX} -std=c++17 {CXXFLAGS} {QUILL_INCLUDES}"
    command = [*shlex.split(compiler.format_map(os.environ)), *flags, "-pthread"]
    options = ["-DNDEBUG", f"-DPARAMLOG_ENABLED={int(language != 'quill')}"]
    options += [f"-I{root}/include", f"-I{root}/bench"]
    subprocess.run([*command, *options, "-c", file, "-o", f"{target}.o"], check=True)
    libtool = [f"{build}/libtool", "--quiet", "--tag=CC", "--mode=link"]
    inputs = [f"{target}.o", f"{build}/bench/libharness.la", f"{build}/libparamlog.la"]
    subprocess.run([*libtool, *command, "-no-install", *inputs, "-o", target], check=True)
    return target


LINES_A_CALL = {site.name: site.lines for site in GENERATED_SITES}


# For each workload, the first logger that ran it and the fields that it wrote.
first_written: dict[str, tuple[str, list[bytes]]] = {}


def check_lines(logger: Logger, workload: str, log: Path, calls: float) -> None:
    """Stops the run unless each call gave a line, with the fields that the other loggers give."""
    with log.open("rb") as file:
        lines = sum(block.count(b"\n") for block in iter(partial(file.read, 1 << 20), b""))
        file.seek(0)
        head = list(islice(file, COMPARED_LINES))
    if lines != calls * LINES_A_CALL.get(workload, 1):
        sys.exit(f"{logger.name} wrote {lines} lines for {calls} {workload} calls")
    if workload in LINES_A_CALL:
        return
    if logger.writes == "json":
        for line in head:
            json.loads(line)
        return
    fields = [
        line.split(b" caller=")[1].split(b" ", 1)[1] if line.startswith(b"ts=") else line
        for line in head
    ]
    other, expected = first_written.setdefault(workload, (logger.name, fields))
    for ours, theirs in zip(fields, expected):
        if ours != theirs:
            sys.exit(f"the lines differ:\n{logger.name}: {ours!r}\n{other}: {theirs!r}")


def check_records(log: Path, calls: float) -> None:
    """Stops the run unless each call's record is in the file or counted as overwritten."""
    tool = Path(os.environ["top_builddir"], "paramlog")
    account = subprocess.run(
        [tool, "recover", log], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True
    ).stderr.decode()
    if sum(map(int, re.findall(r"(\d+) (?:recovered|overwritten)", account))) != calls:
        sys.exit(f"{calls} calls, but {account}")


def clean_environment() -> dict[str, str]:
    return {key: value for key, value in os.environ.items() if not key.startswith("PARAMLOG_")}


@dataclass(frozen=True)
class Run:
    """A measurement by bench/harness.c, which explains the arguments."""

    logger: Logger
    workload: str
    measurement: str
    bursts: int
    parameter: int

    @property
    def name(self) -> str:
        return self.logger.name

    def measure(self, scratch: Path, wrapper: tuple[str, ...] = ()) -> Results:
        need(self.logger.program)
        log = scratch / "log"
        log.unlink(missing_ok=True)
        program = program_of(self.logger.program, self.logger.generated)
        arguments = [log, self.workload, self.measurement, self.bursts, self.parameter]
        done = subprocess.run(
            [*wrapper, program, *map(str, arguments), *self.logger.settings],
            env=clean_environment(),
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode == EXIT_SKIP:
            raise Skipped(done.stderr.strip().rpartition("\n")[2])
        if done.returncode != 0:
            sys.exit(f"{self} ended with status {done.returncode}:\n{done.stderr}")
        results: Results = json.loads(done.stdout)
        if self.logger.writes == "records":
            check_records(log, results["calls"])
        elif self.logger.writes != "no text":
            check_lines(self.logger, self.workload, log, results["calls"])
        log.unlink(missing_ok=True)
        return results


@dataclass(frozen=True)
class Instructions:
    """What the caller's thread runs for one call, as Callgrind counts it: in the best burst, since under
    Callgrind a thread leaves the steady state far more often than it would."""

    logger: Logger
    workload: str

    @property
    def name(self) -> str:
        return self.logger.name

    def measure(self, scratch: Path) -> Results:
        if not which("valgrind"):
            raise Skipped("needs valgrind")
        counts = scratch / "counts"
        callgrind = ["valgrind", "--tool=callgrind", "--fair-sched=yes", "--combine-dumps=yes"]
        callgrind += ["--toggle-collect=log_burst", "--dump-after=log_burst"]
        Run(self.logger, self.workload, "caller", COUNTED_BURSTS, 500_000).measure(
            scratch, (*callgrind, f"--callgrind-out-file={counts}")
        )
        bursts = [int(n) for n in re.findall(r"^totals: (\d+)", counts.read_text(), re.MULTILINE)]
        counts.unlink()
        return {"instructions": min(filter(None, bursts)) / BURST}


@dataclass(frozen=True)
class Network:
    """A whole run of the example network, with every line that it has."""

    name: str
    gate: str
    mode: str = ""

    def measure(self, scratch: Path) -> Results:
        program = Path(os.environ["top_builddir"], "bench", f"network-{self.gate}")
        log = scratch / "log"
        settings = {"LEVEL": "trace", "MODE": self.mode, "OUTPUT": str(log)}
        start = time.perf_counter()
        subprocess.run(
            [program, "--frames", str(NETWORK_FRAMES)],
            env=clean_environment() | {f"PARAMLOG_{key}": settings[key] for key in settings},
            stdout=subprocess.DEVNULL,
            check=True,
        )
        elapsed = time.perf_counter() - start
        if self.gate == "on" and log.read_bytes().count(b"\n") < 2 * NETWORK_FRAMES:
            sys.exit("the network logged no layers")
        log.unlink(missing_ok=True)
        return {"ms": elapsed * 1e3}


ARGUMENTS = """input, weights, biases, output, conv_info, dilation, act_info,
    enable_fast_math, num_groups"""
PARAMETERS = """const tensor *input, const tensor *weights, const tensor *biases,
    const tensor *output, paramlog_pad_stride_info conv_info, paramlog_size2d dilation,
    paramlog_activation_layer_info act_info, bool enable_fast_math, unsigned num_groups"""
PARAMLOG_HEAD = """#include <paramlog.h>
#include <paramlog/nn.h>
typedef paramlog_tensor_info tensor;
"""
PARAMLOG_SITE = f"PARAMLOG({ARGUMENTS});"
QUILL_HEAD = """#include "quill_types.h"
typedef flat_tensor tensor;
extern quill::Logger *logger;
"""
QUILL_SITE = """LOG_INFO(logger, CONV_FORMAT, *input, *weights, *biases, *output, conv_info,
    dilation, act_info, enable_fast_math, num_groups);"""


@dataclass(frozen=True)
class Compilation:
    """Compiles a file of SITES small functions, of which the first `sites` log."""

    name: str
    program: str
    gate: int
    sites: int = SITES
    optimisation: str = "-O2"
    released: str = ""  # a release whose headers to use

    def measure(self, scratch: Path) -> Results:
        need(self.program)
        root = os.environ["top_srcdir"]
        if self.program == "quill":
            head, site, file = QUILL_HEAD, QUILL_SITE, scratch / "sites.cc"
            compiler = f"{os.environ['CXX']} -std=c++17 {os.environ['QUILL_INCLUDES']}"
        else:
            head, site, file = PARAMLOG_HEAD, PARAMLOG_SITE, scratch / "sites.c"
            compiler = f"{os.environ['CC']} -std=c11"
        if self.released:
            with tarfile.open(f"{root}/tests/release/{self.released}/include.tar.gz") as archive:
                archive.extractall(scratch)
            compiler += f" -I{scratch}/include"
        functions = (
            f"int configure_{i}({PARAMETERS})\n{{\n    {site if i < self.sites else ''}\n"
            f"    return prepare({i}, {ARGUMENTS});\n}}\n"
            for i in range(SITES)
        )
        file.write_text(f"{head}int prepare(int layer, {PARAMETERS});\n{''.join(functions)}")
        target = scratch / "sites.o"
        flags = [self.optimisation, "-DNDEBUG", f"-DPARAMLOG_ENABLED={self.gate}"]
        flags += [f"-I{root}/include", f"-I{root}/bench"]
        before = children_cpu_seconds()
        subprocess.run(
            [*shlex.split(compiler), *flags, "-c", file, "-o", target],
            env=os.environ | {"CCACHE_DISABLE": "1"},
            check=True,
        )
        seconds = children_cpu_seconds() - before
        sizes = subprocess.check_output(["size", target], text=True).splitlines()[1].split()
        return {"seconds": seconds, "bytes": sum(map(int, sizes[:3]))}


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass(frozen=True)
class SiteSize:
    """The code and data of each site after a file's first."""

    every: Compilation

    @property
    def name(self) -> str:
        return self.every.name

    def measure(self, scratch: Path) -> Results:
        one = replace(self.every, sites=1).measure(scratch)["bytes"]
        return {"bytes": (self.every.measure(scratch)["bytes"] - one) / (SITES - 1)}


class Trial(Protocol):
    @property
    def name(self) -> str: ...

    def measure(self, scratch: Path) -> Results: ...

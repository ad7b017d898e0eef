"""Builds and runs the program of a release. record.py does so with that release, and the tests with
today's library."""

import os
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from support import BUILD, SOURCE, Scratch, skip

FORMATS = ["logfmt", "json", "pretty"]
# The stored logs, each with the language and the part of the program that made it. The languages'
# lines differ where their types do: a comparison is an int in C.
LOGS = {"calls": ("c", "calls"), "dlpack": ("c", "dlpack"), "calls_in_cxx": ("c++", "calls"),
        "dlpack_in_cxx": ("c++", "dlpack"), "cxx": ("c++", "cxx")}

# Each case is some settings. What they lead to is in the release's settings.txt.
CASES_OF_0_1 = [
    {},
    *({"level": level} for level in ["trace", "debug", "info", "warn", "error", "off"]),
    {"filter": "func:under*=error"},
    {"filter": "file:program.?=off,logger:graph=warn"},
    *({"level": "error", **case} for case in [
        *({"output": name} for name in ["stderr", "stdout", "callback", "none", "%e{RANK}%%.log"]),
        *({"format": name} for name in FORMATS),
        *({"mode": mode, "output": "app.log"} for mode in ["sync", "async"]),
        {"mode": "recorder", "output": "app.rec", "recorder_size": "2MiB"},
        *({"overflow": word, "output": "app.log"} for word in ["wait", "drop"]),
        *({"crash_handler": word, "output": "app.log"} for word in ["on", "off"]),
        {"fields": 'model=resnet rank=3 note="two words" on=true id="7"', "format": "json"}]),
    {"level": "trace", "output_level": "error",
     "output2": "2.log", "output2_format": "json", "output2_level": "warn",
     "output3": "3.log", "output3_format": "pretty", "output3_level": "error",
     "output4": "4.log", "output4_format": "logfmt", "output4_level": "info"},
    *({"level": "info", **case} for case in [
        {"grid_precision": "1", "grid_size": "2", "grid_batch": "1", "grid_channel": "all"},
        {"grid_batch": "all", "grid_channel": "0"},
        {"dump_dir": "dumps", "dump_format": "npy"},
        {"dump_dir": "dumps", "dump_limit": "100"},
        {"dump_dir": "dumps", "dump_format": "text", "dump_batch": "1", "dump_channel": "all"},
        {"dump_dir": "dumps", "dump_format": "text", "dump_batch": "all", "dump_channel": "0"}]),
]
CASES_OF_0_2 = [
    {},
    {"filter": "tensor:*=off,tensor:ffn*=info"},
    {"filter": "class:*conv=off"},
    *({"level": "error", **case} for case in [
        *({"caller": word} for word in ["name", "path"]),
        *({"pointers": word} for word in ["check", "trust"]),
        *({"output_size": size, "output": "app.log"} for size in ["none", "1M"])]),
]
# Other spellings of a setting's word, which lead to the same.
SPELLINGS = {
    ("level", "off"): ["none", "quiet", "silent", "0", "no", "false"],
    ("output", "none"): ["off", "quiet", "silent", "0", "no", "false"],
    ("crash_handler", "on"): ["1", "yes", "true"],
    ("level", "trace"): ["all"],
    ("level", "debug"): ["verbose"],
    ("level", "info"): ["information"],
    ("level", "warn"): ["warning", " WARN "],
    ("level", "error"): ["err", "fatal", "critical"],
    ("format", "logfmt"): ["text"],
    ("format", "json"): ["jsonl", "ndjson"],
    ("mode", "sync"): ["synchronous"],
    ("mode", "async"): ["asynchronous"],
    ("overflow", "wait"): ["block"],
    ("overflow", "drop"): ["discard"],
}


@dataclass
class Release:
    """A folder here holds a program that uses what the release added, and what it made of that."""

    name: str
    commit: str
    cases: list

    @property
    def folder(self):
        return Path(__file__).resolve().parent / self.name

    @property
    def recorded_in(self):
        """The directory in which the stored logs were made, as their paths of dumps have it."""
        return f"/tmp/paramlog-{self.name}"

    def text(self, file):
        return (self.folder / file).read_text("utf-8")


RELEASES = [Release("0.1", "6ee6d3f", CASES_OF_0_1), Release("0.2", "aaed258", CASES_OF_0_2)]


def masked(text):
    """Without times, ids and addresses. Scopes are numbered as they come, so pairs stay pairs."""
    for release in RELEASES:
        text = text.replace(release.recorded_in, "HERE")
    text = text.replace(os.getcwd(), "HERE")
    text = re.sub(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{9}Z", "TIME", text)
    text = re.sub(r'\b((?:pid|tid|duration_ns)(?:=|":| += ))\d+', r"\1N", text)
    text = re.sub(r"\b0x[0-9a-f]{4,}\b", "ADDRESS", text)
    spans = {}
    return re.sub(r'\b(span_id(?:=|":))(\d+)',
                  lambda found: f"{found[1]}{spans.setdefault(found[2], len(spans))}", text)


def expect(actual, expected, what):
    actual, expected = actual.split("\n"), expected.split("\n")
    for number, (got, wanted) in enumerate(zip(actual, expected), 1):
        assert got == wanted, f"{what}, line {number}:\n  today  {got}\n  stored {wanted}"
    assert len(actual) == len(expected), f"{what}: {len(actual)} lines, not {len(expected)}"


def build(language, source):
    """Gives the path of the program, linked to the shared library."""
    library = BUILD / ".libs"
    if not (library / "libparamlog.so").exists():
        skip("the shared library")
    compiler = {"c": f"{os.environ['CC']} -std=c11", "c++": f"{os.environ['CXX']} -std=c++17"}
    # The library's sanitizer and target flags suit both languages; its other flags may not.
    flags = [flag for flag in shlex.split(os.environ["CFLAGS"]) if flag.startswith(("-f", "-m"))]
    subprocess.run([*shlex.split(f"{compiler[language]} {os.environ['LDFLAGS']}"), *flags,
                    "-Wall", "-Wextra", "-Werror", "-D_GNU_SOURCE", f"-I{SOURCE}/include",
                    f"-ffile-prefix-map={source.parent}=src",
                    "-x", language, source, "-o", language, "-pthread",
                    f"-L{library}", f"-Wl,-rpath,{library}", "-lparamlog"], check=True)
    return Path(language).resolve()


def variables(settings):
    return {f"PARAMLOG_{key.upper()}": value for key, value in settings.items()}


def tool(*arguments, status=0):
    done = subprocess.run([BUILD / "paramlog", *arguments], capture_output=True, encoding="utf-8",
                          check=False)
    assert done.returncode == status, (arguments, done.returncode, done.stdout, done.stderr)
    return done


def options_of(command):
    """The spellings that a command's help lists, such as `-m, --max-count`."""
    return re.findall(r"^ +((?:-\w, )?--[\w-]+)", tool(command, "--help").stdout, re.MULTILINE)


def log(program, part, **settings):
    """Logs one part to the file `log`. Returns False if the program lacks that part."""
    settings = {"level": "trace", "output": "log", "dump_dir": "npy", **settings}
    done = subprocess.run([program, part], env=os.environ | variables(settings), capture_output=True,
                          check=False)
    assert done.returncode in (0, 77) and not done.stdout + done.stderr, done
    return done.returncode == 0


def shown(path):
    if path.suffix == ".rec":
        return f"{path.stat().st_size} bytes\n{tool('recover', path).stdout}"
    return f"{path.read_bytes()}\n" if path.suffix == ".npy" else path.read_text("utf-8")


def outcome(program, settings, by_call=False):
    """All that the program writes, given these settings by paramlog_set or by its environment."""
    arguments = [word for pair in settings.items() for word in pair] if by_call else []
    environment = os.environ | {"RANK": "3"} | ({} if by_call else variables(settings))
    if any(key.startswith(("grid_", "dump_")) for key in settings):
        environment["WITH_TENSOR"] = "1"
    with Scratch():
        done = subprocess.run([program, "settings", *arguments], env=environment, check=True,
                              capture_output=True, encoding="utf-8")
        outputs = {"stdout": done.stdout, "stderr": done.stderr}
        outputs |= {path: shown(path) for path in sorted(Path().rglob("*")) if path.is_file()}
        return masked("".join(f"-- {name}\n{text}" for name, text in outputs.items() if text))


def every_outcome(release, program, by_call=False):
    return "".join(f"== {case}\n{outcome(program, case, by_call)}" for case in release.cases)

"""Builds and runs 0.1/program.c. record.py does so with release 0.1, and the tests with today's."""

import os
import re
import shlex
import subprocess
import tarfile
from pathlib import Path

from support import BUILD, Scratch, has_cxx, skip, skip_part

STORED = Path(__file__).resolve().parent / "0.1"
FORMATS = ["logfmt", "json", "pretty"]
# The stored logs, each with the language and the part of the program that made it. The languages'
# lines differ where their types do: a comparison is an int in C.
LOGS = {"calls": ("c", "calls"), "dlpack": ("c", "dlpack"), "calls_in_cxx": ("c++", "calls"),
        "dlpack_in_cxx": ("c++", "dlpack"), "cxx": ("c++", "cxx")}
COMMANDS = ["show", "grep", "trace", "diff", "stats", "describe", "recover"]
# The directory in which the stored logs were made, as their paths of dumps have it.
RECORDED_IN = "/tmp/paramlog-0.1"

# Each case is some settings. What they lead to is in 0.1/settings.txt.
CASES = [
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


def masked(text):
    """Without times, ids and addresses. Scopes are numbered as they come, so pairs stay pairs."""
    text = text.replace(os.getcwd(), RECORDED_IN)
    text = re.sub(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{9}Z", "TIME", text)
    text = re.sub(r'\b((?:pid|tid|duration_ns)(?:=|":| += ))\d+', r"\1N", text)
    text = re.sub(r"\b0x[0-9a-f]{4,}\b", "ADDRESS", text)
    spans = {}
    return re.sub(r'\b(span_id(?:=|":))(\d+)',
                  lambda found: f"{found[1]}{spans.setdefault(found[2], len(spans))}", text)


def expect(actual, expected, what):
    actual, expected = actual.split("\n"), expected.split("\n")
    for number, (got, wanted) in enumerate(zip(actual, expected), 1):
        assert got == wanted, f"{what}, line {number}:\n  today {got}\n  0.1   {wanted}"
    assert len(actual) == len(expected), f"{what}: {len(actual)} lines, not {len(expected)}"


def old_headers():
    """Unpacks the release's include/ here, and gives its path."""
    with tarfile.open(STORED / "include.tar.gz") as archive:
        archive.extractall()
    return Path("include").resolve()


def build(language, include, source=STORED / "program.c"):
    """Gives the path of the program, linked to the shared library."""
    library = BUILD / ".libs"
    if not (library / "libparamlog.so.0").exists():
        skip("the shared library")
    compiler = {"c": f"{os.environ['CC']} -std=c11", "c++": f"{os.environ['CXX']} -std=c++17"}
    # The library's sanitizer and target flags suit both languages; its other flags may not.
    flags = [flag for flag in shlex.split(os.environ["CFLAGS"]) if flag.startswith(("-f", "-m"))]
    subprocess.run([*shlex.split(f"{compiler[language]} {os.environ['LDFLAGS']}"), *flags,
                    "-Wall", "-Wextra", "-Werror", "-D_GNU_SOURCE", f"-I{include}",
                    "-x", language, source, "-o", language, "-pthread",
                    f"-L{library}", f"-Wl,-rpath,{library}", "-lparamlog"], check=True)
    return Path(language).resolve()


def variables(settings):
    return {f"PARAMLOG_{key.upper()}": value for key, value in settings.items()}


def tool(*arguments, status=0):
    done = subprocess.run([BUILD / "paramlog", *arguments], capture_output=True, encoding="utf-8")
    assert done.returncode == status, (arguments, done.returncode, done.stdout, done.stderr)
    return done


def options_of(command):
    """The spellings that a command's help lists, such as `-m, --max-count`."""
    return re.findall(r"^ +((?:-\w, )?--[\w-]+)", tool(command, "--help").stdout, re.M)


def log(program, part, **settings):
    """Logs one part to the file `log`. Returns False if the program lacks that part."""
    settings = {"level": "trace", "output": "log", "dump_dir": "npy", **settings}
    done = subprocess.run([program, part], env=os.environ | variables(settings), capture_output=True)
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


def every_outcome(program, by_call=False):
    return "".join(f"== {case}\n{outcome(program, case, by_call)}" for case in CASES)


def files_under(directory):
    return {path.relative_to(directory): path.read_bytes()
            for path in Path(directory).rglob("*") if path.is_file()}


def check_log(program, part, stored):
    for mode in ["sync", "async", "recorder"]:
        for name in FORMATS:
            with Scratch():
                if not log(program, part, mode=mode, format=name):
                    assert part == "dlpack"
                    return skip_part("the pin of DLPack's tensors", "dlpack/dlpack.h")
                text = (tool("recover", f"--format={name}", "log").stdout if mode == "recorder"
                        else Path("log").read_text("utf-8"))
                expect(masked(text), masked((STORED / f"{stored}.{name}").read_text("utf-8")),
                       f"{stored}.{name}, {mode}")


def check_logs(program):
    for stored, (language, part) in LOGS.items():
        if language == program.name:
            check_log(program, part, stored)


def check_dumps(program):
    for name in ["npy", "text"]:
        with Scratch():
            assert log(program, "calls", dump_dir=name, dump_format=name)
            assert files_under(name) == files_under(STORED / name) != {}, f"the {name} dumps differ"


def check_settings(program):
    for by_call in (False, True):
        expect(every_outcome(program, by_call), (STORED / "settings.txt").read_text("utf-8"),
               "settings.txt")
    for (key, word), others in SPELLINGS.items():
        case = next(case for case in CASES if case.get(key) == word)
        usual = outcome(program, case)
        for other in others:
            expect(outcome(program, case | {key: other}), usual, f"{key}={other}")


def check_against_release(include):
    """Built with these headers and today's library, the program does all that it did in 0.1."""
    program = build("c", include)
    check_logs(program)
    check_dumps(program)
    check_settings(program)
    if not has_cxx():
        return skip_part("the program as C++", "a C++ compiler")
    check_logs(build("c++", include))

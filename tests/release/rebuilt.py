"""The program of each release compiles with today's headers, and gives the lines that it gave."""

import re
from pathlib import Path

from program import (
    FORMATS,
    LOGS,
    RELEASES,
    SPELLINGS,
    build,
    every_outcome,
    expect,
    log,
    masked,
    outcome,
    tool,
)
from support import Scratch, has_cxx, skip_part


def files_under(directory):
    return {path.relative_to(directory): path.read_bytes()
            for path in Path(directory).rglob("*") if path.is_file()}


def stored_log(release, stored, name):
    """In C++, 0.2's PARAMLOG_ENTRY wrote nothing. It is due the line that it has in C, the first."""
    text = release.text(f"{stored}.{name}")
    if (release.name, stored) == ("0.2", "calls_in_cxx"):
        return re.match(r".*\n( .*\n)*", release.text(f"calls.{name}"))[0] + text
    return text


def check_log(release, program, part, stored):
    for mode in ["sync", "async", "recorder"]:
        for name in FORMATS:
            with Scratch():
                if not log(program, part, mode=mode, format=name):
                    assert part == "dlpack"
                    return skip_part("the pin of DLPack's tensors", "dlpack/dlpack.h")
                text = (tool("recover", f"--format={name}", "log").stdout if mode == "recorder"
                        else Path("log").read_text("utf-8"))
                expect(masked(text), masked(stored_log(release, stored, name)),
                       f"{release.name}/{stored}.{name}, {mode}")


def check_logs(release, program):
    for stored, (language, part) in LOGS.items():
        if language == program.name:
            check_log(release, program, part, stored)


def check_dumps(release, program):
    for name in ["npy", "text"]:
        with Scratch():
            assert log(program, "calls", dump_dir=name, dump_format=name)
            stored = files_under(release.folder / name)
            assert files_under(name) == stored != {}, f"the {name} dumps of {release.name} differ"


def check_settings(release, program):
    for by_call in (False, True):
        expect(every_outcome(release, program, by_call), masked(release.text("settings.txt")),
               f"{release.name}/settings.txt")


def check_spellings(release, program):
    for (key, word), others in SPELLINGS.items():
        case = next(case for case in release.cases if case.get(key) == word)
        usual = outcome(program, case)
        for other in others:
            expect(outcome(program, case | {key: other}), usual, f"{key}={other}")


for release in RELEASES:
    with Scratch():
        program = build("c", release.folder / "program.c")
        check_logs(release, program)
        check_dumps(release, program)
        check_settings(release, program)
        if release is RELEASES[0]:
            check_spellings(release, program)
        if has_cxx():
            check_logs(release, build("c++", release.folder / "program.c"))
        else:
            skip_part(f"the program of {release.name} as C++", "a C++ compiler")

"""Makes the files in a release's folder with that release itself. It is no test.

They must never be made with a later library. With a checkout of the release's commit, which
program.py names, built in OLD/build:

    top_srcdir=OLD top_builddir=OLD/build CC=gcc CXX=g++ CFLAGS= LDFLAGS= backend=linux \\
        PYTHONPATH=tests/support python3 tests/release/record.py

0.1/version1.rec.gz, which holds more kinds of value, is the sample that came with that release.
"""

import gzip
import os
import re
import shutil
import subprocess
from pathlib import Path

from program import FORMATS, LOGS, RELEASES, build, every_outcome, log, options_of, tool
from support import SOURCE, Scratch


def git(*arguments):
    return subprocess.run(["git", "-C", SOURCE, *arguments], check=True, capture_output=True).stdout


def public_names():
    """Macros and functions from the headers, and settings from the manual's table."""
    headers = "".join(path.read_text() for path in [SOURCE / "include/paramlog.h",
                                                    *SOURCE.glob("include/paramlog/*.h")])
    names = re.findall(r"^#(?:define|undef|ifdef) ((?:PARAMLOG|paramlog|ARM_)\w*)", headers, re.MULTILINE)
    names += re.findall(r"^(?:int|void|static inline \w+) (paramlog_\w+)\(", headers, re.MULTILINE)
    # The manual adds the macros that a user defines.
    for page in ["macros.md", "describing.md"]:
        names += re.findall(r"\bPARAMLOG_[A-Z_]+", (SOURCE / "docs" / page).read_text())
    table = (SOURCE / "docs/settings.md").read_text().split("\n\n")[2]
    for cell in re.findall(r"^\| (`.*?) \|", table, re.MULTILINE):
        keys = re.findall(r"`(\w+)`", cell)
        names += keys + [key.replace("2", "3") for key in keys]
    return sorted({name for name in names if not name.endswith(("_", "_H"))})


def logged(program, part, **settings):
    Path("log").unlink(missing_ok=True)
    assert log(program, part, **settings)
    return Path("log").read_bytes()


head = git("rev-parse", "HEAD").decode()
(release,) = [release for release in RELEASES if head.startswith(release.commit)]
assert not git("diff", "HEAD")
commands = re.findall(r"^  (\w+)  ", tool("--help").stdout, re.MULTILINE)
(release.folder / "names.txt").write_text("".join(f"{name}\n" for name in public_names()))
(release.folder / "options.txt").write_text("".join(
    f"{command} {option}\n" for command in commands for option in options_of(command)))
with Scratch():
    c, cxx = (build(language, release.folder / "program.c") for language in ["c", "c++"])
    (release.folder / "settings.txt").write_text(every_outcome(release, c), "utf-8")
    os.mkdir(release.recorded_in)
    os.chdir(release.recorded_in)
    for stored, (language, part) in LOGS.items():
        for name in FORMATS:
            lines = logged(cxx if language == "c++" else c, part, format=name)
            (release.folder / f"{stored}.{name}").write_bytes(lines)
    recording = logged(c, "calls", mode="recorder", recorder_size="1M")
    (release.folder / "calls.rec.gz").write_bytes(gzip.compress(recording, mtime=0))
    (release.folder / "calls.recovered").write_text(tool("recover", "log").stdout, "utf-8")
    logged(c, "calls", dump_dir="text", dump_format="text")
    for dumps in ["npy", "text"]:
        shutil.copytree(dumps, release.folder / dumps, dirs_exist_ok=True)
    shutil.rmtree(release.recorded_in)

"""The sources keep to the rows of docs/architecture.md, and only src/os knows the system."""
import graphlib
import os
import re
import sys
from pathlib import Path

# From the bottom. A folder may use those on lower rows, and none on its own.
ROWS = ["os", "text", "record", "plan capture render settings", "queue recorder sink", "runtime",
        "tensor", "bare", "tool/base", "tool/reader", "tool"]
ROW_OF = {folder: row for row, folders in enumerate(ROWS) for folder in folders.split()}
# These get memory, sizes and the spelling of paths from src/os, and nothing else.
NO_SYSTEM_CALLS = {"text", "record", "plan", "capture", "render", "settings"}
HARMLESS = {"os/hidden.h", "os/memory.h", "os/paths.h", "os/sizes.h"}

ISO_C = """assert complex ctype errno fenv float inttypes limits locale math setjmp stdalign stdarg
stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string time uchar wchar wctype""".split()
PROCESSORS = ["arm_neon", "cpuid", "immintrin"]
PACKAGES_OF_TOOL = re.compile(r"(yajl/.*|dwarf|elfutils/.*|libelf|gelf|zip|clang-c/.*)\.h")
SYSTEM_TEST = re.compile(r"^\s*#\s*(?:if|ifdef|ifndef|elif)\b(?:.*\\\n)*.*?\b(__linux__|__unix__|"
                         r"__APPLE__|__\w+BSD__|__ANDROID__|_WIN32|_WIN64|__MINGW\w+|__CYGWIN__|"
                         r"__GLIBC\w+|__NEWLIB__)\b", re.M)


def folder_of(path):
    parts = path.split("/")
    return "/".join(parts[:2]) if "/".join(parts[:2]) in ROW_OF else parts[0]


def module_of(path):
    """A module is a source file and the header of the same name."""
    return path.rsplit(".", 1)[0]


def command_of(path):
    parts = path.split("/")
    return parts[1] if folder_of(path) == "tool" and len(parts) > 2 else None


def is_portable(header, folder):
    return (header.startswith("paramlog") or module_of(header) in ISO_C + PROCESSORS
            or (folder.startswith("tool") and PACKAGES_OF_TOOL.fullmatch(header)))


def faults_of_file(path, text):
    folder = folder_of(path)
    for header in re.findall(r'^\s*#\s*include "(.*)"', text, re.M):
        other = folder_of(header)
        if other != folder and ROW_OF.get(other, len(ROWS)) >= ROW_OF[folder]:
            yield f"{path}: {header} is not on a lower row"
        if folder in NO_SYSTEM_CALLS and other == "os" and header not in HARMLESS:
            yield f"{path}: {header} makes system calls"
        if folder != "os" and other == "os" and header.count("/") > 1:
            yield f"{path}: {header} is a back end's own"
    if folder != "os":
        for header in re.findall(r"^\s*#\s*include <(.*)>", text, re.M):
            if not is_portable(header, folder):
                yield f"{path}: <{header}> is a system's header"
        for name in SYSTEM_TEST.findall(text):
            yield f"{path}: {name} tests the system"


def cycle_in(uses):
    try:
        graphlib.TopologicalSorter({user: used - {user} for user, used in uses.items()}).prepare()
    except graphlib.CycleError as error:
        yield "cycle: " + " <- ".join(error.args[1])


def faults_of(files):
    modules, commands = {}, {}
    for path, text in files.items():
        yield from faults_of_file(path, text)
        for header in re.findall(r'^\s*#\s*include "(.*)"', text, re.M):
            modules.setdefault(module_of(path), set()).add(module_of(header))
            if command_of(path) and command_of(header):
                commands.setdefault(command_of(path), set()).add(command_of(header))
    yield from cycle_in(modules)
    yield from cycle_in(commands)


PLANTED = [
    ("not on a lower row", {"queue/a.c": '#include "runtime/b.h"'}),
    ("not on a lower row", {"plan/a.c": '#include "render/b.h"'}),
    ("not on a lower row", {"tool/reader/a.c": '#include "tool/b.h"'}),
    ("makes system calls", {"render/a.c": '#include "os/os.h"'}),
    ("a back end's own", {"sink/a.c": '#include "os/unix/signals.h"'}),
    ("a system's header", {"tool/a.c": "#include <unistd.h>"}),
    ("a system's header", {"sink/a.c": "#include <zip.h>"}),
    ("tests the system", {"sink/a.c": "#if A && \\\n    defined(_WIN32)"}),
    ("cycle", {"runtime/a.c": '#include "runtime/b.h"', "runtime/b.c": '#include "runtime/a.h"'}),
    ("cycle", {"tool/x/a.c": '#include "tool/y/b.h"', "tool/y/c.c": '#include "tool/x/d.h"'}),
]
for expected, planted in PLANTED:
    assert [expected in fault for fault in faults_of(planted)] == [True], planted

root = Path(os.environ["top_srcdir"], "src")
sources = {path.relative_to(root).as_posix(): path.read_text() for path in root.rglob("*.[ch]")}
assert {folder_of(path) for path in sources} == set(ROW_OF), "every folder has a row"
sys.exit("\n".join(faults_of(sources)) or 0)

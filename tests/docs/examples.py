"""Compiles and runs the examples of the manual, and checks the output that it shows.

A block marked `c` or `cpp` is a whole program, built as ./app. A `text` block after it is its output.
A `console` block is a session: its `$ ` lines run in one directory for the page, with ./app and
paramlog at hand. In any output, `...` stands for any text within a line, or alone for any
lines. Each command must succeed; to show a failure, a page prints `$?`.

A session may use this build as if it were installed: `cc` is its compiler, `pkg-config` finds
paramlog-on, and `python3` is MODELS_PYTHON, with our package. `cd examples/NAME` goes to a copy.
"""

import os
import re
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

from support import BUILD, SOURCE, Scratch, has_cxx, skip_part

BLOCK = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.M | re.S)
ENVIRONMENT = os.environ | {"PATH": f"{BUILD}:{os.environ['PATH']}"}
AS_INSTALLED = """
cc() { command $CC $CFLAGS $LDFLAGS "$@"; }
pkg-config() { PKG_CONFIG_PATH=. command pkg-config "$@"; }
python3() { PYTHONPATH=$top_srcdir/python "$MODELS_PYTHON" "$@"; }
"""
PACKAGE = f"""Name: paramlog
Description: the build under test
Version: 0
Cflags: -I{SOURCE}/include -DPARAMLOG_ENABLED=1
Libs: {BUILD}/.libs/libinternal.a -pthread -lm
"""


def matches(shown, actual):
    pattern = "".join(r"(?:.*\n)*" if line.strip() == "..." else
                      ".*".join(map(re.escape, line.rstrip().split("..."))) + r" *\n"
                      for line in shown.splitlines())
    return re.fullmatch(pattern, actual) is not None


class Missing(Exception):
    """What a page needs and this build lacks."""


def check_output(command, shown, where):
    if "pkg-config" in command:
        Path("paramlog-on.pc").write_text(PACKAGE)
    actual = subprocess.run(["bash", "-o", "pipefail", "-c", f"ulimit -c 0{AS_INSTALLED}{command}"], text=True,
                            env=ENVIRONMENT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert matches(shown, actual.stdout), f"{where}: {command}\n{actual.stdout}is not\n{shown}"
    # The end of a pipeline may stop reading early, as `grep -m 1` does.
    statuses = [0, 128 + signal.SIGPIPE] if " | " in command else [0]
    assert actual.returncode in statuses, f"{where}: {command}\nexits with {actual.returncode}"


def build(language, code):
    if language == "cpp" and not has_cxx():
        raise Missing("a C++ compiler")
    compiler = f"{os.environ['CC']} -std=c11" if language == "c" else f"{os.environ['CXX']} -std=c++17"
    Path(f"app.{language}").write_text(code)
    subprocess.run([*shlex.split(f"{compiler} {os.environ['CFLAGS']} {os.environ['LDFLAGS']}"), "-O0",
                    "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-DPARAMLOG_ENABLED=1",
                    f"-I{SOURCE}/include", f"app.{language}", f"{BUILD}/.libs/libinternal.a",
                    "-pthread", "-lm", "-o", "app"], check=True)


def check_page(page):
    """Returns the number of outputs that were checked."""
    checked, previous = 0, None
    for language, body in BLOCK.findall(page.read_text()):
        if language in ("c", "cpp"):
            build(language, body)
        elif language == "text" and previous in ("c", "cpp"):
            check_output("./app", body, page.name)
            checked += 1
        elif language == "console":
            for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", body, re.M):
                if "paramlog instrument" in command and os.environ["with_libclang"] != "yes":
                    raise Missing("libclang")
                if re.search("(paramlog |--)describe", command) and os.environ["with_libdw"] != "yes":
                    raise Missing("libdw")
                if command.startswith("python3 ") and not os.environ.get("MODELS_PYTHON"):
                    raise Missing("PyTorch, in the Python that MODELS_PYTHON names")
                if ".npz" in command and os.environ["with_libzip"] != "yes":
                    raise Missing("libzip")
                if command.startswith("cd examples/"):
                    shutil.copytree(SOURCE / command.split()[1], ".", dirs_exist_ok=True)
                    continue
                check_output(command, shown, page.name)
                checked += 1
        previous = language
    return checked


assert matches("a ... c\n...\nd\n", "a b c\nx\ny\nd\n") and not matches("a ... c\n", "a b\nb c\n")
pages, total = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))], 0
for page in pages:
    for target in re.findall(r"\]\(([^)#:]+)[#)]", page.read_text()):
        assert (page.parent / target).exists(), f"{page.name} links to the missing {target}"
    assert page == pages[0] or f"(docs/{page.name})" in pages[0].read_text(), f"no link to {page.name}"
    with Scratch():
        try:
            total += check_page(page)
        except Missing as missing:
            skip_part(page.name, missing)
print(total, "outputs are as shown")
assert total > 0

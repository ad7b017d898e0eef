"""Compiles and runs the examples of the manual, and checks the output that it shows, and its links.

A block marked `c` or `cpp` is a whole program, built as ./app. A `text` block after it is its output.
A `console` block is a session: its `$ ` lines run in one directory for the page, with ./app and
paramlog at hand. The test in tests/arm_compute runs the blocks that are also marked `arm64`.

A session may use this build as if it were installed: `cc` is its compiler, `pkg-config` finds
its packages, and `python3` is MODELS_PYTHON, with our package. `cd examples/NAME` goes to a copy.
A program that uses BLAS is only saved, for its session to build and trace.
"""

import os
import re
import shlex
import subprocess
from pathlib import Path

from manual import BLOCK, COMMAND, check_command, matches, write_packages
from support import BUILD, SOURCE, Scratch, has_cxx, skip_part

AS_INSTALLED = """
export XDG_CACHE_HOME=$PWD/cache
cc() { command $CC $CFLAGS $LDFLAGS "$@"; }
python3() { PYTHONPATH=$top_srcdir/python "$MODELS_PYTHON" "$@"; }
"""


class Missing(Exception):
    """What a page needs and this build lacks."""


def need_blas_and_shims():
    if subprocess.run([*shlex.split(os.environ["CC"]), "-E", "app.c"], capture_output=True, check=False).returncode:
        raise Missing("BLAS")
    if (os.environ["with_libclang"] != "yes" or os.environ["with_libdw"] != "yes" or "-fsanitize" in os.environ["CFLAGS"]
            or not all((BUILD / name).exists() for name in ["libparamlog-shim.a", ".libs/libparamlog.so"])):
        raise Missing("paramlog run, with libdw and without sanitizers")


def build(language, code):
    if language == "cpp" and not has_cxx():
        raise Missing("a C++ compiler")
    compiler = f"{os.environ['CC']} -std=c11" if language == "c" else f"{os.environ['CXX']} -std=c++17"
    Path(f"app.{language}").write_text(code)
    if "<cblas.h>" in code:
        return need_blas_and_shims()
    subprocess.run([*shlex.split(f"{compiler} {os.environ['CFLAGS']} {os.environ['LDFLAGS']}"), "-O0",
                    "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-DPARAMLOG_ENABLED=1",
                    f"-I{SOURCE}/include", f"app.{language}", f"{BUILD}/.libs/libinternal.a",
                    "-pthread", "-lm", "-o", "app"], check=True)


def check_page(page):
    """Returns the number of outputs that were checked."""
    checked, previous = 0, None
    write_packages(BUILD / ".libs/libinternal.a")
    for language, body in BLOCK.findall(page.read_text()):
        if language in ("c", "cpp"):
            build(language, body)
        elif language == "text" and previous in ("c", "cpp"):
            check_command("./app", body, page.name, AS_INSTALLED)
            checked += 1
        elif language == "console":
            for command, shown in COMMAND.findall(body):
                if "paramlog instrument" in command and os.environ["with_libclang"] != "yes":
                    raise Missing("libclang")
                if re.search("(paramlog |--)describe", command) and os.environ["with_libdw"] != "yes":
                    raise Missing("libdw")
                if command.startswith("python3 ") and not os.environ.get("MODELS_PYTHON"):
                    raise Missing("PyTorch, in the Python that MODELS_PYTHON names")
                if "--libs paramlog)" in command and os.environ["gate"] != "on":
                    raise Missing("--enable-logging")
                if ".npz" in command and os.environ["with_libzip"] != "yes":
                    raise Missing("libzip")
                if command.startswith("cd examples/"):
                    # `make distcheck` makes the sources read-only.
                    subprocess.run(["cp", "-R", "--no-preserve=mode", f"{SOURCE / command.split()[1]}/.", "."],
                                   check=True)
                    continue
                check_command(command, shown, page.name, AS_INSTALLED)
                checked += 1
        previous = language
    return checked


def anchors(text):
    """The names that GitHub gives to the headings of a page."""
    headings = re.findall(r"^#+ +(.*)", BLOCK.sub("", text), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", BLOCK.sub("", page.read_text())):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target.read_text())):
            yield f"{page.name} links to the missing {path}{'#' if anchor else ''}{anchor}"


assert anchors("# A file's `size_of`?\n```sh\n# no\n```\n") == {"a-files-size_of"}
assert matches("a ... c\n...\nd\n", "a b c\nx\ny\nd\n") and not matches("a ... c\n", "a b\nb c\n")
pages, total = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))], 0
broken = [link for page in pages for link in broken_links(page)]
assert not broken, "\n".join(broken)
for page in pages:
    assert page == pages[0] or f"(docs/{page.name})" in pages[0].read_text(), f"no link to {page.name}"
    with Scratch():
        try:
            total += check_page(page)
        except Missing as missing:
            skip_part(page.name, missing)
print(total, "outputs are as shown")
assert total > 0

"""Runs the commands that the manual shows, and checks their output.

In an output, `...` stands for any text within a line, or alone for any lines. Each command must
succeed; to show a failure, a page prints `$?`.
"""

import os
import re
import signal
import subprocess
from pathlib import Path

from support import BUILD, SOURCE

BLOCK = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def matches(shown, actual):
    pattern = "".join(r"(?:.*\n)*" if line.strip() == "..." else
                      ".*".join(map(re.escape, line.rstrip().split("..."))) + r" *\n"
                      for line in shown.splitlines())
    return re.fullmatch(pattern, actual) is not None


def write_packages(library):
    """Copies the build's pkg-config files here, with the source's headers and this library."""
    for name in ["paramlog.pc", "paramlog-on.pc", "paramlog-off.pc"]:
        text = (BUILD / name).read_text().replace("-I${includedir}", f"-I{SOURCE}/include")
        Path(name).write_text(text.replace("-L${libdir} -lparamlog", f"{library} -pthread"))


def check_command(command, shown, where, functions):
    """`functions` defines shell functions that stand for the reader's programs."""
    environment = os.environ | {"PATH": f"{BUILD}:{os.environ['PATH']}", "PKG_CONFIG_PATH": "."}
    actual = subprocess.run(["bash", "-o", "pipefail", "-c", f"ulimit -c 0\n{functions}\n{command}"], text=True,
                            env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    assert matches(shown, actual.stdout), f"{where}: {command}\n{actual.stdout}is not\n{shown}"
    # The end of a pipeline may stop reading early, as `grep -m 1` does.
    statuses = [0, 128 + signal.SIGPIPE] if " | " in command else [0]
    assert actual.returncode in statuses, f"{where}: {command}\nexits with {actual.returncode}"

"""What the Python tests share. `make check` puts this folder on their path."""

import os
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

SOURCE, BUILD = Path(os.environ["top_srcdir"]), Path(os.environ["top_builddir"])
ON_WINDOWS = os.environ["backend"] == "windows"  # the programs run under Wine, the scripts outside it

# The caller's own settings are none of a test's.
for setting in [name for name in os.environ if name.startswith("PARAMLOG_")]:
    del os.environ[setting]


def skip_part(part, needs):
    """Says that a part did not run. It is counted as a skip, and the rest of the test goes on."""
    print(f"SKIP: {part} needs {needs}", flush=True)


def skip(needs):
    print(f"SKIP: needs {needs}")
    sys.exit(77)


def has_cxx():
    return shutil.which(shlex.split(os.environ["CXX"])[0]) is not None


class Scratch(tempfile.TemporaryDirectory):
    """`with Scratch():` works in a new directory, and then goes back."""

    def __enter__(self):
        self.before = os.getcwd()
        os.chdir(self.name)
        return Path.cwd()

    def __exit__(self, *exception):
        os.chdir(self.before)
        super().__exit__(*exception)

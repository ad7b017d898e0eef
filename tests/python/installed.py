"""What the tests of the Python package share. They use it as `make install` leaves it."""

import atexit
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
import warnings
from pathlib import Path

from support import BUILD, Scratch, skip, skip_part


def require(*packages):
    """Moves to the Python that MODELS_PYTHON names, if any, and installs our package for it.

    The test is skipped unless that Python has the packages.
    """
    if python := os.environ.pop("MODELS_PYTHON", None):
        os.execvp(python, [python, *sys.argv])
    missing = [name for name in packages if not importlib.util.find_spec(name)]
    if missing:
        skip(f"{', '.join(missing)} (MODELS_PYTHON may name another Python)")
    stage = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, stage)
    target = ["install-dist_pythonpackageDATA", f"pythondir={stage}"]
    subprocess.run(
        ["make", "-s", "-C", BUILD, *target], check=True, env=os.environ | {"MAKEFLAGS": ""}
    )
    sys.path.insert(0, stage)


class Case(unittest.TestCase):
    """Each test has a directory of its own, and fails on a NotSavedWarning that it did not expect."""

    def setUp(self):
        import paramlog

        self.enterContext(Scratch())
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("ignore")
        warnings.simplefilter("error", paramlog.NotSavedWarning)

    def assert_saved(self, expected):
        """NumPy finds exactly these names, in this order, with these shapes and values."""
        import numpy as np

        with np.load("ref.npz") as saved:
            self.assertEqual(saved.files, list(expected))
            for name, value in expected.items():
                self.assertEqual(saved[name].shape, np.shape(value), name)
                np.testing.assert_array_equal(saved[name], value, name)

    def assert_diff_blames(self, name):
        """diff finds a copy the same, and marks `name` in one that is spoiled from there on."""
        import numpy as np

        if os.environ["with_libzip"] != "yes":
            skip_part("reading a reference with paramlog diff", "libzip")
            return
        with np.load("ref.npz") as saved:
            spoiled = saved.files[saved.files.index(name) :]
            np.savez("bad.npz", **{key: saved[key] * (1 + (key in spoiled)) for key in saved.files})
        for other, status in ("ref.npz", 0), ("bad.npz", 1):
            Path("other.npz").write_bytes(Path(other).read_bytes())
            command = [BUILD / "paramlog", "diff", "ref.npz", "other.npz"]
            result = subprocess.run(command, capture_output=True, text=True, check=False)
            self.assertEqual((result.returncode, result.stderr), (status, ""), result.stdout)
        marked = [line.split()[0] for line in result.stdout.splitlines() if "<- largest" in line]
        self.assertEqual(marked, [name], result.stdout)

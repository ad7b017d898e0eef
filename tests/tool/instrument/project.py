"""A scratch folder of source files, to instrument, build and run."""
import os
import re
import shlex
import subprocess
import unittest
from pathlib import Path

from support import BUILD, SOURCE, Scratch, skip

if os.environ["with_libclang"] != "yes":
    skip("libclang")

MARK = "/* paramlog: generated */"
INCLUDE = f"#include <paramlog.h> {MARK}"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Wcast-qual", "-Werror"]
os.environ |= {"ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99"}


def compiler(name):
    return shlex.split(os.environ["CC"] + " -std=c11" if name.endswith(".c") else
                       os.environ["CXX"] + " -std=c++17")


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())


def read(name):
    return Path(name).read_bytes().decode("latin-1")


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def calls(name):
    return re.findall(r"(PARAMLOG\w*\(.*?\)); /\* paramlog: generated", read(name))


def logged(name, *flags):
    """Builds a program with logging on, and gives each line from its function's name on."""
    subprocess.run([*compiler(name), *STRICT, *flags, f"-I{SOURCE}/include", "-DPARAMLOG_ENABLED=1",
                    "-c", name, "-o", "app.o"], check=True)
    subprocess.run([*compiler(name), *shlex.split(os.environ["CFLAGS"] + " " + os.environ["LDFLAGS"]),
                    "app.o", f"{BUILD}/.libs/libinternal.a", "-pthread", "-lm", "-o", "app"], check=True)
    log = subprocess.check_output("./app", env=os.environ | {"PARAMLOG_OUTPUT": "stdout"}, text=True)
    os.remove("app.o")
    os.remove("app")
    log = re.sub(r"^.*? func=| (class|caller|span_\w+|duration_ns)=\S*", "", log, flags=re.M)
    return re.sub(r"0x[0-9a-f]{5,}", "ADDRESS", log).splitlines()


def instructions(name, *flags):
    """With logging off, and without the numbers of local labels."""
    text = subprocess.check_output([*compiler(name), *STRICT, *flags, f"-I{SOURCE}/include", "-O1",
                                    "-S", name, "-o", "-"], text=True)
    return re.sub(r"(\.L\w*?)\d+", r"\1", text)


class Project(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = Scratch()
        scratch.__enter__()
        self.addCleanup(scratch.__exit__, None, None, None)

    def instrument(self, arguments, status=0):
        done = subprocess.run([BUILD / "paramlog", "instrument", *shlex.split(arguments)],
                              capture_output=True)
        done.stderr = done.stderr.decode("latin-1")
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def round_trip(self, arguments):
        """The patch is the edit, a second run changes nothing, --check passes, and --remove restores
        the bytes. The files are left instrumented."""
        before = snapshot()
        patch = self.instrument("--diff " + arguments).stdout
        self.assertEqual(snapshot(), before)
        done = self.instrument(arguments)
        after = snapshot()
        self.assertIn("0 files changed", self.instrument(arguments).stderr)
        self.instrument("--check " + arguments)
        self.instrument("--remove " + arguments)
        self.assertEqual(snapshot(), before)
        subprocess.run(["patch", "-p1", "--binary", "--fuzz=0", "--quiet"], input=patch, check=True)
        self.assertEqual(snapshot(), after)
        return done

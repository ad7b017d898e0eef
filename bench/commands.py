"""A trial of bench/compare.py: the processor time of one command of the tool, on an input of a size."""

import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path
from shutil import rmtree

from trials import Results, Skipped, children_cpu_seconds, clean_environment

# For each command: its arguments, what its input's size counts, and the large size. The small one
# is a hundredth of that.
COMMANDS = {
    "show": ("net.log", "frames", 1000),
    "grep": ("func=conv* conv_info.stride_x>1 net.log", "frames", 1000),
    "trace": ("net.log", "frames", 1000),
    "stats": ("net.log", "frames", 1000),
    "diff": ("net.log net.log", "frames", 1000),
    "recover": ("net.rec", "frames", 1000),
    "describe": ("code.so params_*", "structs", 200),
    "instrument": ("-f layer_* copy.c", "functions", 200),
    "run": ("-H code.h -o run.log -- ./program", "functions", 200),
}
NEEDS = {"describe": "with_libdw", "instrument": "with_libclang", "run": "with_libclang"}


def write_logs(place: Path, frames: int) -> None:
    network = Path(os.environ["top_builddir"], "bench", "network-on").resolve()
    for output, mode in (("net.log", "async"), ("net.rec", "recorder")):
        settings = {"PARAMLOG_LEVEL": "trace", "PARAMLOG_MODE": mode, "PARAMLOG_OUTPUT": output}
        subprocess.run([network, "--frames", str(frames)], cwd=place, check=True,
                       env=clean_environment() | settings, stdout=subprocess.DEVNULL)


def write_code(place: Path, count: int) -> None:
    """A library with a struct and a function for each number, and a program that calls them all."""
    heads = [f"int layer_{n}(const struct params_{n} *params, int size)" for n in range(count)]
    (place / "code.h").write_text("".join(
        f"struct params_{n} {{ int stride; float scale; }};\n{head};\n" for n, head in enumerate(heads)))
    include = '#include "code.h"\n'
    (place / "code.c").write_text(include + "".join(
        f"{head}\n{{\n    return params->stride * size;\n}}\n" for head in heads))
    calls = "".join(f"    layer_{n}(&(struct params_{n}){{2, 1}}, 8);\n" for n in range(count))
    (place / "program.c").write_text(f"{include}int main(void)\n{{\n{calls}}}\n")
    for arguments in ("-g -shared -fPIC code.c -o code.so", "program.c ./code.so -o program"):
        subprocess.run(shlex.split(f"{os.environ['CC']} {arguments}"), cwd=place, check=True)


@dataclass(frozen=True)
class Command:
    command: str
    size: int

    @property
    def name(self) -> str:
        return f"{self.size} {COMMANDS[self.command][1]}"

    def measure(self, scratch: Path) -> Results:
        if self.command in NEEDS and os.environ[NEEDS[self.command]] != "yes":
            raise Skipped(f"the tool was built without {self.command}")
        arguments, unit, _ = COMMANDS[self.command]
        place = scratch / f"{unit}-{self.size}"
        if not place.exists():
            place.mkdir()
            (write_logs if unit == "frames" else write_code)(place, self.size)
        if self.command == "instrument":
            (place / "copy.c").write_text((place / "code.c").read_text())
        rmtree(place / "cache", ignore_errors=True)  # so that `run` builds its shim each time
        tool = Path(os.environ["top_builddir"], "paramlog").resolve()
        settings = {"XDG_CACHE_HOME": str(place / "cache"), "CCACHE_DISABLE": "1"}
        before = children_cpu_seconds()
        done = subprocess.run([tool, self.command, *arguments.split()], cwd=place, text=True,
                              env=clean_environment() | settings, stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE, check=False)
        if done.returncode != 0:
            raise SystemExit(f"{self} ended with status {done.returncode}:\n{done.stderr}")
        return {"ms": (children_cpu_seconds() - before) * 1e3}

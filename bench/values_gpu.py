"""PARAMLOG_STATS of a tensor on a GPU, with its hash and its line, against PyTorch."""
import ctypes
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial

try:
    import numpy as np
    import torch
except ImportError:
    sys.exit(77)

ROUNDS = int(os.environ.get("ROUNDS") or 31)
TYPES = {"f32": torch.float32, "f16": torch.float16, "bf16": torch.bfloat16}
KEYS = ("min", "max", "std", "mean", "nan", "inf", "zero")


def load_library(scratch: str) -> ctypes.CDLL:
    source, libraries = os.environ["top_srcdir"], os.environ["top_builddir"] + "/.libs"
    subprocess.check_call(
        ["nvcc", "-O2", "-arch=native", "-shared", "-Xcompiler=-fPIC", "-DPARAMLOG_ENABLED=1",
         f"-I{source}/include", f"{source}/bench/values_gpu.cu", "-o", f"{scratch}/stats.so",
         f"-L{libraries}", f"-Xlinker=-rpath,{libraries}", "-lparamlog"])
    for key in [key for key in os.environ if key.startswith("PARAMLOG_")]:
        del os.environ[key]
    os.environ.update(PARAMLOG_OUTPUT=f"{scratch}/log", PARAMLOG_FORMAT="json")
    library = ctypes.CDLL(f"{scratch}/stats.so")
    library.stats.argtypes = [ctypes.c_void_p, ctypes.c_int64, ctypes.c_int]
    return library


def torch_figures(x: torch.Tensor) -> list[torch.Tensor]:
    """They stay on the GPU, and are right only if all elements are finite. There is no hash."""
    figures = [*x.aminmax(), *torch.std_mean(x, correction=0), x.isnan().sum(), x.isinf().sum(), (x == 0).sum()]
    torch.cuda.synchronize()
    return figures


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(library: ctypes.CDLL, log: str, name: str, size: int) -> tuple[float, float]:
    """The median seconds of paramlog and of PyTorch, which take turns."""
    x = torch.randn(size // TYPES[name].itemsize, device="cuda", dtype=TYPES[name]).relu_()
    ours = partial(library.stats, x.data_ptr(), x.numel(), list(TYPES).index(name))
    rounds = [(seconds(ours), seconds(partial(torch_figures, x))) for _ in range(1 + ROUNDS)][1:]
    with open(log) as lines:
        line = json.loads(lines.readlines()[-1])["args"]["t"]
    np.testing.assert_allclose([line[key] for key in KEYS], [f.item() for f in torch_figures(x)], rtol=1e-2)
    return statistics.median(r[0] for r in rounds), statistics.median(r[1] for r in rounds)


def main() -> None:
    if not torch.cuda.is_available() or not shutil.which("nvcc"):
        sys.exit(77)
    torch.manual_seed(1)
    print(f"PARAMLOG_STATS on {torch.cuda.get_device_name()}: median of {ROUNDS} rounds. The aim is 0.7 or less.")
    print(f"{'dtype':6} {'MiB':>6} {'ours, us':>10} {'PyTorch, us':>12} {'ratio':>6}")
    with tempfile.TemporaryDirectory() as scratch:
        library = load_library(scratch)
        for name in TYPES:
            for mebibytes in (1, 4, 16, 64, 256, 1024):
                ours, theirs = measure(library, f"{scratch}/log", name, mebibytes << 20)
                print(f"{name:6} {mebibytes:6} {ours * 1e6:10.0f} {theirs * 1e6:12.0f} {ours / theirs:6.2f}",
                      flush=True)


if __name__ == "__main__":
    main()

"""PARAMLOG_STATS, with its hash and its line, against NumPy, memcpy and pointers=trust on the same tensor."""
import json
import os
import subprocess
import sys
import tempfile
import timeit

from trials import clean_environment

try:
    import numpy as np
except ImportError:
    sys.exit(77)

PROGRAM = os.environ["top_builddir"] + "/bench/values"
ROUNDS = int(os.environ.get("ROUNDS") or 3)
MILLION = 1 << 20


def numpy_figures(x: np.ndarray) -> dict[str, float]:
    """With its fastest calls: sums in the tensor's own type, and no copy if all is finite."""
    nan, inf = np.count_nonzero(np.isnan(x)), np.count_nonzero(np.isinf(x))
    finite = x[np.isfinite(x)] if nan or inf else x
    return {"min": finite.min(), "max": finite.max(), "mean": finite.mean(), "std": finite.std(),
            "nan": nan, "inf": inf, "zero": np.count_nonzero(x == 0)}


def make_tensor(dtype: str, count: int) -> np.ndarray:
    x = np.maximum(np.random.default_rng(1).standard_normal(count, dtype="f4"), 0)
    if dtype == "bf16":
        return (x.view("u4") >> 16).astype("u2")
    return x.astype({"f32": "f4", "f16": "f2"}[dtype]) if dtype in ("f32", "f16") else (x * 16).astype("i1")


def measure(dtype: str, count: int) -> tuple[float, ...]:
    """The best seconds of paramlog, of it with pointers=trust, of memcpy, and for f32 of NumPy."""
    x = make_tensor(dtype, count)
    repeats = min(max(3, 32 * MILLION // count), 2000)
    environment = clean_environment()
    rounds = []
    with tempfile.TemporaryDirectory() as scratch:
        x.tofile(f"{scratch}/data")
        environment.update(PARAMLOG_OUTPUT=f"{scratch}/log", PARAMLOG_FORMAT="json")
        for _ in range(ROUNDS):
            output = subprocess.check_output(
                [PROGRAM, f"{scratch}/data", dtype, str(count), str(repeats)], env=environment)
            numpy = (min(timeit.repeat(lambda: numpy_figures(x), number=1, repeat=repeats))
                     if dtype == "f32" else 0)
            rounds.append([*(int(word) / 1e9 for word in output.split()), numpy])
        with open(f"{scratch}/log") as log:
            line = json.loads(log.readline())["args"]["t"]
    if dtype == "f32":
        for key, value in numpy_figures(x).items():
            np.testing.assert_allclose(line[key], value, rtol=1e-4, err_msg=key)
    return tuple(np.min(rounds, axis=0))


def main() -> None:
    print(f"PARAMLOG_STATS: best of {ROUNDS} rounds. The aims are 4 or more and 2 or less for f32, "
          "and 1.1 or less from 4 MiB.")
    print(f"{'dtype':10} {'elements':>10} {'us':>9} {'GB/s':>6} {'NumPy / ours':>13} {'ours / memcpy':>14} "
          f"{'ours / trust':>13}")
    cases = [("f32", count) for count in (64, 4096, MILLION // 16, MILLION, 8 * MILLION, 32 * MILLION)]
    cases += [(dtype, count * MILLION) for dtype, smallest in (("f16", 2), ("bf16", 2), ("s8", 4), ("f8_e4m3fn", 4))
              for count in (smallest, 32)]
    for dtype, count in cases:
        ours, trusting, memcpy, numpy = measure(dtype, count)
        speed = count * make_tensor(dtype, 1).itemsize / ours / 1e9
        against_numpy = f"{numpy / ours:.1f}" if numpy else "-"
        print(f"{dtype:10} {count:10} {ours * 1e6:9.1f} {speed:6.1f} {against_numpy:>13} {ours / memcpy:14.2f} "
              f"{ours / trusting:13.2f}", flush=True)


if __name__ == "__main__":
    main()

"""diff names the layer of a bug that is planted in a quantized network, and none without a bug.

FIRST_SEED and SEEDS choose other networks, or more."""
import os
import re
import subprocess

from runs import TOOL
from support import Scratch, skip

os.environ["OPENBLAS_NUM_THREADS"] = "1"
try:
    import numpy as np
except ImportError:
    skip("numpy")
if os.environ["with_libzip"] != "yes":
    skip("libzip")
from networks import BUGS, Convolutional, Transformer

FIRST, COUNT = int(os.environ.get("FIRST_SEED", 0)), int(os.environ.get("SEEDS", 100))


def trials(kind, seed):
    """Yields the bug, its layer, the float run and the quantized run: without a bug, then with one."""
    chance = np.random.default_rng(seed)
    network, bug = kind(chance), BUGS[seed % len(BUGS)]
    image, target = network.input(), chance.choice(network.targets(bug))
    good = network.run(image)
    yield None, None, good, network.run(image, True)
    yield bug, target, good, network.run(image, True, bug, target)


def marked_layer(good, bad):
    np.savez("good.npz", **good)
    np.savez("bad.npz", **bad)
    done = subprocess.run([TOOL, "diff", "good.npz", "bad.npz"], capture_output=True, text=True)
    assert done.returncode == 1, done
    marks = re.findall(r"^  (\S+) .*<- largest jump$", done.stdout, re.M)
    return marks[0] if marks else None


def score(kind):
    found = claimed = 0
    for seed in range(FIRST, FIRST + COUNT):
        for bug, target, good, bad in trials(kind, seed):
            marked = marked_layer(good, bad)
            found += bool(bug) and marked == target
            claimed += not bug and marked is not None
            if marked != target:
                print(f"  seed {seed}: {bug or 'no bug'} in {target}, and the mark is on {marked}")
    print(f"{kind.__name__}: {found} of {COUNT} bugs found; {claimed} claimed in {COUNT} runs with none")
    return found >= 0.95 * COUNT and not claimed


if __name__ == "__main__":
    with Scratch():
        assert all([score(Convolutional), score(Transformer)])

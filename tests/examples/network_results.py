"""The example network computes what NumPy does, on any number of threads."""

import os
import subprocess
import sys

try:
    import numpy as np
except ImportError:
    print("SKIP: needs numpy")
    sys.exit(77)

PROGRAM = os.path.join(os.environ["top_builddir"], "examples/network/network")


class Sequence:
    """The example's seeded numbers."""

    def __init__(self, seed):
        self.state = seed

    def uniform(self, *shape):
        values = np.empty(shape)
        for i in range(values.size):
            self.state = (self.state * 1664525 + 1013904223) % 2**32
            values.flat[i] = (self.state >> 8) / 2**23 - 1
        return values

    def weights(self, fan_in, *shape):
        return self.uniform(*shape) * np.sqrt(6 / fan_in)


def windows(image, size, stride, pad=(0, 0), fill=0.0):
    padded = np.pad(image, (pad, pad, (0, 0)), constant_values=fill)
    return np.lib.stride_tricks.sliding_window_view(padded, (size, size), (0, 1))[::stride, ::stride]


def features(image, random):
    def conv(x, kernels, size, stride, pad, biased=True):
        fan_in = size * size * x.shape[2]
        weights = random.weights(fan_in, kernels, size, size, x.shape[2])
        biases = random.weights(fan_in, kernels) if biased else 0
        return np.einsum("yxcij,kijc->yxk", windows(x, size, stride, pad), weights) + biases

    x = conv(image, 8, 3, 2, (1, 1)).clip(0)
    x = conv(x, 16, 3, 1, (1, 1)).clip(0, 2)
    x = windows(x, 2, 2).max((3, 4))
    x = conv(x, 16, 3, 2, (0, 1)).clip(0)
    x = conv(x, 8, 1, 1, (0, 0), biased=False)
    return np.nanmean(windows(x, 3, 2, (1, 1), np.nan), (3, 4)).transpose(2, 0, 1).ravel()


def expected(stream, frames, size, units=6):
    def sigmoid(x):
        return 1 / (1 + np.exp(-x))

    camera = Sequence(1000 + stream)
    cell = hidden = np.zeros(units)
    for _ in range(frames):
        random = Sequence(1)
        x = features(camera.uniform(size, size, 3), random)
        i, f, g, o = [
            random.weights(x.size, units, x.size) @ x
            + random.weights(units, units, units) @ hidden
            + random.weights(units, units)
            for _ in range(4)
        ]
        cell = (sigmoid(f) * cell + sigmoid(i) * np.tanh(g)).clip(-1.5, 1.5)
        hidden = sigmoid(o) * np.tanh(cell)
    return hidden


for threads, frames, size in (3, 4, 32), (1, 1, 7), (2, 8, 21):
    result = subprocess.run(
        [PROGRAM, f"--threads={threads}", f"--frames={frames}", f"--size={size}"],
        env={**os.environ, "PARAMLOG_LEVEL": "off"},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    labels, rows = zip(*(line.split(":") for line in result.stdout.splitlines()))
    assert list(labels) == [f"stream {i}" for i in range(threads)], labels
    np.testing.assert_allclose(
        np.loadtxt(rows, ndmin=2), [expected(i, frames, size) for i in range(threads)], atol=2e-5
    )

"""Small random networks that run in float, or quantized and with a planted bug.

Each gives a dictionary of its layers' outputs, in order. `targets` lists the layers that each kind
of bug can go in."""
import numpy as np

BUGS = ["scale", "padding", "stride", "transposition", "tail"]


def wrong_scale(chance):
    """From 10% off to a factor of 2, either way."""
    return np.float32(2 ** (chance.uniform(0.14, 1) * chance.choice([-1, 1])))


def rounded(x, step, low, high):
    return (np.clip(np.round(x / step), low, high) * step).astype("f4")


class Convolutional:
    """Per-channel int8 weights and uint8 activations, with ranges calibrated on other images."""

    def __init__(self, chance):
        self.chance = chance
        self.size, channels = chance.choice([18, 22, 27]), 3
        self.layers, pooled = {}, False
        for n in range(chance.integers(6, 11)):
            residual = n > 1 and chance.random() < 0.3
            outputs = channels if residual else chance.choice([12, 18, 20, 28])
            k = chance.choice([1, 3, 3, 5]) if n else 3
            weights = chance.normal(0, (2 / (channels * k * k)) ** 0.5, (outputs, channels, k, k))
            stride = 2 if n > 1 and not residual and not pooled and chance.random() < 0.4 else 1
            pooled |= stride == 2
            self.layers[f"conv{n}"] = weights.astype("f4"), chance.normal(0, 0.1, outputs), stride, residual
            channels = outputs
        self.classifier = chance.normal(0, channels ** -0.5, (10, channels)).astype("f4")
        runs = [self.run(self.input()) for _ in range(3)]
        self.ranges = {name: (min(0, *(r[name].min() for r in runs)), max(r[name].max() for r in runs))
                       for name in runs[0]}

    def input(self):
        return self.chance.normal(0, 1, (3, self.size, self.size)).astype("f4")

    def targets(self, bug):
        return [name for name, (weights, *_) in self.layers.items()
                if weights.shape[-1] > 1 or bug not in ("padding", "transposition")]

    def convolve(self, x, weights, stride, bug):
        pad, chance = weights.shape[-1] // 2, self.chance
        margins = [(0, 0), (pad, pad), (pad, pad)]
        variant = chance.integers(3) if bug else None
        if bug == "stride":  # rows are read as if one element longer
            flat = np.append(x, np.zeros(x.shape[1], "f4"))
            x = np.lib.stride_tricks.as_strided(flat, x.shape, (x[0].nbytes, x[0, 0].nbytes + 4, 4))
        if bug == "transposition":
            weights = weights.swapaxes(2, 3)
        if bug == "tail" and variant == 0 and x.shape[0] > 8:  # input channels, 8 at a time
            x = x * (np.arange(x.shape[0]) < x.shape[0] // 8 * 8)[:, None, None]
            bug = None
        if bug == "padding" and variant == 0:  # all of it on one side
            margins[2] = (0, 2 * pad)
        x = np.pad(x, margins, ["constant", "edge", "wrap"][variant] if bug == "padding" else "constant")
        windows = np.lib.stride_tricks.sliding_window_view(x, weights.shape[2:], (1, 2))
        y = np.tensordot(weights, windows[:, ::stride, ::stride], ([1, 2, 3], [0, 3, 4]))
        if bug == "tail" and variant == 1:  # each row's columns, 4 at a time
            y[:, :, y.shape[2] // 4 * 4:] = 0
        elif bug == "tail":  # output channels, 8 at a time
            y[y.shape[0] // 8 * 8:] = 0
        return y * wrong_scale(chance) if bug == "scale" else y

    def run(self, x, quantized=False, bug=None, target=None):
        outputs = {}

        def keep(name, y):
            if quantized:
                low, high = self.ranges[name]
                step = (high - low) / 255
                y = rounded(y, step, round(low / step), round(low / step) + 255)
            outputs[name] = y.astype("f4")
            return outputs[name]

        def weights_of(w):
            steps = abs(w).max(axis=tuple(range(1, w.ndim)), keepdims=True) / 127
            return rounded(w, steps, -127, 127) if quantized else w

        x = keep("input", x)
        for name, (weights, bias, stride, residual) in self.layers.items():
            y = self.convolve(x, weights_of(weights), stride, bug if name == target else None)
            x = keep(name, np.maximum(y + bias[:, None, None] + (x if residual else 0), 0))
        keep("logits", weights_of(self.classifier) @ keep("pool", x.mean(axis=(1, 2))))
        return outputs


class Transformer:
    """Weights in blocks of 32 with 8 or 4 bits, and each product's input in blocks with 8."""
    WIDTH, HIDDEN, HEADS = 64, 160, 4

    def __init__(self, chance):
        self.chance = chance
        self.tokens, self.blocks = chance.choice([7, 13, 18]), chance.integers(2, 5)
        bits = [(8, 8), (4, 4), (8, 4)][chance.integers(3)]
        shapes = {name: (self.WIDTH, self.WIDTH, bits[0]) for name in "qkvo"} | {
            "gate": (self.HIDDEN, self.WIDTH, bits[1]), "up": (self.HIDDEN, self.WIDTH, bits[1]),
            "down": (self.WIDTH, self.HIDDEN, bits[1])}
        self.weights = {f"{name}{n}": (chance.normal(0, inputs ** -0.5, (outputs, inputs)).astype("f4"), bits)
                        for n in range(self.blocks) for name, (outputs, inputs, bits) in shapes.items()}

    def input(self):
        return self.chance.normal(0, 1, (self.tokens, self.WIDTH)).astype("f4")

    def targets(self, bug):
        return [name for name, (w, _) in self.weights.items() if bug != "transposition" or len(w) == len(w.T)]

    @staticmethod
    def in_blocks(x, bits):
        blocks, top = x.reshape(-1, 32), 2 ** (bits - 1)
        extreme = np.take_along_axis(blocks, abs(blocks).argmax(axis=1)[:, None], 1)
        return rounded(blocks, np.where(extreme == 0, 1, extreme / -top), -top, top - 1).reshape(x.shape)

    def multiply(self, x, w, bug):
        if bug in ("stride", "padding"):  # the rows of x or w are read as if padded by an element
            wrong = np.resize(x if bug == "stride" else w, (len(x if bug == "stride" else w), len(w.T) + 1))
            x, w = (wrong[:, :-1], w) if bug == "stride" else (x, wrong[:, :-1])
        y = x @ (w if bug == "transposition" else w.T)
        if bug == "tail" and self.chance.integers(2):  # tokens, 4 at a time
            y[len(y) // 4 * 4:] = 0
        elif bug == "tail":  # outputs, 6 at a time
            y[:, len(w) // 6 * 6:] = 0
        return y * wrong_scale(self.chance) if bug == "scale" else y

    def run(self, x, quantized=False, bug=None, target=None):
        outputs = {"input": x}

        def keep(name, y):
            outputs[name] = y.astype("f4")
            return outputs[name]

        def project(name, x):
            w, bits = self.weights[name]
            if quantized:
                x, w = self.in_blocks(x, 8), self.in_blocks(w, bits)
            return keep(name, self.multiply(x, w, bug if name == target else None))

        def norm(name, x):
            return keep(name, x / np.sqrt((x * x).mean(axis=1, keepdims=True)))

        for n in range(self.blocks):
            h = norm(f"attention_norm{n}", x)
            q, k, v = (project(f"{name}{n}", h).reshape(len(x), self.HEADS, -1).swapaxes(0, 1) for name in "qkv")
            scores = np.tril(np.exp(keep(f"scores{n}", q @ k.swapaxes(1, 2) / 4)))
            mixed = keep(f"softmax{n}", scores / scores.sum(axis=2, keepdims=True)) @ v
            x = keep(f"sum{n}", x + project(f"o{n}", keep(f"mixed{n}", mixed.swapaxes(0, 1).reshape(x.shape))))
            h = norm(f"ffn_norm{n}", x)
            gate, up = project(f"gate{n}", h), project(f"up{n}", h)
            x = keep(f"out{n}", x + project(f"down{n}", keep(f"glu{n}", gate / (1 + np.exp(-gate)) * up)))
        return outputs

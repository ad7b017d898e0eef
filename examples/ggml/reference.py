#!/usr/bin/env python3
"""The transformer of transformer.c in NumPy, with float weights.

It writes random tokens and weights to model.bin, and each node's value to reference.npz."""
import numpy as np

WORDS, TOKENS, WIDTH, HEADS, HIDDEN, LAYERS = 96, 12, 128, 4, 256, 4
HEAD = WIDTH // HEADS

random = np.random.default_rng(1)
model: list[np.ndarray] = []
nodes: dict[str, np.ndarray] = {}


def node(name: str, value: np.ndarray) -> np.ndarray:
    nodes[name] = value.astype(np.float32)
    return nodes[name]


def weight(rows: int, columns: int) -> np.ndarray:
    model.append(random.normal(0, columns**-0.5, (rows, columns)).astype(np.float32))
    return model[-1]


def linear(name: str, outputs: int, x: np.ndarray) -> np.ndarray:
    return node(name, x @ weight(outputs, x.shape[1]).T)


def rms_norm(name: str, x: np.ndarray) -> np.ndarray:
    return node(name, x / np.sqrt((x * x).mean(-1, keepdims=True) + 1e-5))


def heads_of(name: str, x: np.ndarray) -> np.ndarray:
    split = node(name + "_split", linear(name, WIDTH, x).reshape(TOKENS, HEADS, HEAD))
    return node(name + "_heads", split.swapaxes(0, 1))


def attention(layer: str, x: np.ndarray) -> np.ndarray:
    t = rms_norm(layer + "attn_norm", x)
    q, k, v = (heads_of(layer + name, t) for name in "qkv")
    t = node(layer + "scores", q @ k.swapaxes(1, 2))
    t = node(layer + "scaled", t / np.sqrt(HEAD))
    t = node(layer + "masked", np.where(np.tri(TOKENS), t, -np.inf))
    t = node(layer + "attention", np.exp(t) / np.exp(t).sum(-1, keepdims=True))
    node(layer + "v_copy", node(layer + "v_turned", v.swapaxes(1, 2)))
    t = node(layer + "by_token", node(layer + "mixed", t @ v).swapaxes(0, 1))
    t = node(layer + "merged", t.reshape(TOKENS, WIDTH))
    return node(layer + "attn_sum", x + linear(layer + "attn_out", WIDTH, t))


def feed_forward(layer: str, x: np.ndarray) -> np.ndarray:
    t = linear(layer + "ffn_up", HIDDEN, rms_norm(layer + "ffn_norm", x))
    t = node(layer + "ffn_act", t / (1 + np.exp(-t)))
    return node(layer + "ffn_sum", x + linear(layer + "ffn_down", WIDTH, t))


def main() -> None:
    tokens = random.integers(WORDS, size=TOKENS, dtype=np.int32)
    model.append(tokens)
    x = node("embedding", weight(WORDS, WIDTH)[tokens])
    for i in range(LAYERS):
        x = feed_forward(f"blk.{i}.", attention(f"blk.{i}.", x))
    logits = linear("logits", WORDS, rms_norm("norm", x))
    with open("model.bin", "wb") as file:
        file.writelines(array.tobytes() for array in model)
    np.savez("reference.npz", **nodes)
    print(f"{len(nodes)} nodes; the next word is {logits[-1].argmax()}")


main()

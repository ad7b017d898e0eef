"""A small decoder with random weights. Its odd layers attend to a sliding window of tokens.

Writes the weights for decoder.c, and the reference for `paramlog diff`.
"""

import paramlog.torch
import torch
from torch import Tensor, nn
from torch.nn import functional

VOCABULARY, DIM, HIDDEN, HEADS, LAYERS, WINDOW = 100, 64, 128, 4, 3, 4


class Attention(nn.Module):
    def __init__(self, window: int | None) -> None:
        super().__init__()
        self.window = window

    def forward(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        visible = torch.ones(len(q), len(q), dtype=torch.bool).tril()
        if self.window:
            visible = visible.triu(1 - self.window)
        q, k, v = (x.unflatten(1, (HEADS, -1)).transpose(0, 1) for x in (q, k, v))
        return functional.scaled_dot_product_attention(q, k, v, visible).transpose(0, 1).flatten(1)


class Layer(nn.Module):
    def __init__(self, window: int | None) -> None:
        super().__init__()
        self.norm1, self.norm2 = (nn.RMSNorm(DIM, 1e-5, elementwise_affine=False) for _ in range(2))
        self.q, self.k, self.v, self.o = (nn.Linear(DIM, DIM, bias=False) for _ in range(4))
        self.attention = Attention(window)
        self.up = nn.Linear(DIM, HIDDEN, bias=False)
        self.silu = nn.SiLU()
        self.down = nn.Linear(HIDDEN, DIM, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        h = self.norm1(x)
        x = x + self.o(self.attention(self.q(h), self.k(h), self.v(h)))
        return x + self.down(self.silu(self.up(self.norm2(x))))


class Decoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Embedding(VOCABULARY, DIM)
        self.layers = nn.Sequential(*(Layer(WINDOW if n % 2 else None) for n in range(LAYERS)))
        self.head = nn.Linear(DIM, VOCABULARY, bias=False)

    def forward(self, tokens: Tensor) -> Tensor:
        return self.head(self.layers(self.embed(tokens)))


torch.manual_seed(1)
model = Decoder()
nn.utils.parameters_to_vector(model.parameters()).detach().numpy().tofile("weights.bin")
tokens = torch.tensor([3, 14, 15, 92, 65, 35, 89, 79, 32, 38])
logits = paramlog.torch.save("ref.npz", model, tokens)
print("logits:", *(f"{logit:.2f}" for logit in logits[-1, :3]))

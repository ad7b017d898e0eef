"""Saves a model's tensors in their order, as the reference for `paramlog diff`.

`paramlog.torch` is for PyTorch, and `paramlog.onnx` for ONNX Runtime. Each imports only its own
framework. Both write an uncompressed .npz, which appears only when it is whole: after an
exception, an earlier file of that name remains. Its arrays have these names:

    layers.0.mlp              a module's or a node's output, or the only value in it
    lstm[1][0], head[logits]  a member of a tuple, list, mapping, dataclass or ONNX sequence
    layers.0.mlp-2            the third, of a name that came several times
    layers.0.mlp[input]       a module's first argument, where no module gave it
    input[tokens], return     a PyTorch model's argument, and its result
    q-1~                      q-1, where something else has that name
"""


class NotSavedWarning(UserWarning):
    """Names the values that a reference lacks, and why. The rest of the file is whole."""

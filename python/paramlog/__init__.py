"""Saves a model's tensors in their order, as the reference for `paramlog diff`.

`paramlog.torch` is for PyTorch, and `paramlog.onnx` for ONNX Runtime. Each imports only its own
framework.
"""


class NotSavedWarning(UserWarning):
    """Names the values that a reference lacks, and why. The rest of the file is whole."""

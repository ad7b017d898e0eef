"""Writes the samples beside it, with PyTorch, NumPy, ml_dtypes and safetensors themselves.

Each array in them is named for its type, and holds [[1, 2, 4], [0, 6, 3]] as near as that allows."""
import os

import ml_dtypes
import numpy as np
import torch
from safetensors.torch import save_file

os.chdir(os.path.dirname(os.path.abspath(__file__)))
values = torch.tensor([[1, 2, 4], [0, 6, 3]])
types = ("float64 float32 float16 bfloat16 float8_e4m3fn float8_e4m3fnuz float8_e5m2 float8_e5m2fnuz "
         "int64 int32 int16 int8 uint64 uint32 uint16 uint8 bool").split()
save_file({name: values.to(getattr(torch, name)) for name in types}, "torch.safetensors",
          metadata={"format": "pt"})
save_file({"complex64": values.to(torch.complex64), "né \"x\"": values.float()}, "odd.safetensors")
np.savez_compressed("ml_dtypes.npz", **{name: values.numpy().astype(getattr(ml_dtypes, name))
                                        for name in ("bfloat16", "float8_e5m2", "float8_e4m3fn")})
np.savez("numpy.npz", transposed=values.T.contiguous().numpy().T, big=values.numpy().astype(">f2"))

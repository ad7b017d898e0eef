"""The Python side of against_torch.sh."""
import ctypes
import json
import unittest

import numpy as np
import torch

LIBRARY = ctypes.CDLL("./log_dlpack.so")
open_capsule = ctypes.pythonapi.PyCapsule_GetPointer
open_capsule.restype, open_capsule.argtypes = ctypes.c_void_p, [ctypes.py_object, ctypes.c_char_p]
LOG = open("log", "a+")


def logged(function, tensor, *stream):
    capsule = torch.utils.dlpack.to_dlpack(tensor)
    getattr(LIBRARY, function)(ctypes.c_void_p(open_capsule(capsule, b"dltensor")),
                               *(ctypes.c_void_p(s.cuda_stream) for s in stream))
    return [json.loads(line)["args"]["t"] for line in LOG.readlines()]


def views(x):
    """Of a tensor with four dimensions, which is larger than the window."""
    yield x
    yield x.permute(0, 2, 1, 3)
    yield x.permute(3, 2, 1, 0)
    yield x.reshape(-1, x.shape[3]).T
    yield x[1:, ::3, 5:-7, ::2]
    yield x[..., 17]
    yield x[2, 3, :, :1].expand(5, -1, 9)
    yield x[1, 2, 3, 4]


class AgainstTorch(unittest.TestCase):
    def assert_figures(self, line, x):
        self.assertNotIn("error", line)
        wide = x.double()
        finite = wide[wide.isfinite()]
        self.assertEqual([line["nan"], line["inf"], line["zero"]],
                         [int(wide.isnan().sum()), int(wide.isinf().sum()), int((wide == 0).sum())])
        self.assertEqual(np.float32([line["min"], line["max"]]).tolist(),
                         [finite.min().item(), finite.max().item()])
        np.testing.assert_allclose([line["mean"], line["std"]],
                                   [finite.mean().item(), finite.std(correction=0).item()], rtol=1e-10)
        self.assertEqual(line.get("first_nan"), wide.isnan().nonzero()[0].tolist() if line["nan"] else None)

    def test_every_type_in_every_view(self):
        torch.manual_seed(1)
        values = torch.randn(5, 24, 300, 256, device="cuda") * 9 + 30
        odd = values.clone()
        odd[3, 6, 100, 18], odd[2, 3, 50, 0] = float("nan"), float("inf")
        tensors = [odd.to(t) for t in (torch.float32, torch.float16, torch.bfloat16, torch.float8_e5m2)]
        tensors += [values.to(t) for t in (torch.float8_e4m3fn, torch.int8, torch.int64)] + [values > 30]
        for x in (view for tensor in tensors for view in views(tensor)):
            with self.subTest(dtype=x.dtype, shape=x.shape, strides=x.stride()):
                line, = logged("stats", x)
                self.assert_figures(line, x)
                self.assertEqual(line["hash"], logged("stats", x.cpu())[0]["hash"])

    def test_grids_and_dumps_are_those_of_a_copy_on_the_host(self):
        for x in views(torch.randn(5, 24, 300, 256, device="cuda")):
            self.assertEqual(logged("grid", x)[1:], logged("grid", x.cpu())[1:])
            line, = logged("dump_after", x, torch.cuda.current_stream())
            np.testing.assert_array_equal(np.load(line["file"]), x.cpu().numpy())

    def test_the_work_on_a_side_stream_comes_first(self):
        x, stream = torch.zeros(1000, device="cuda"), torch.cuda.Stream()
        torch.cuda.synchronize()
        with torch.cuda.stream(stream):
            torch.cuda._sleep(300_000_000)
            x += 5
            self.assertEqual(logged("dump_after", x, stream)[0]["mean"], 5)

    def test_a_graph_is_captured_whole(self):
        x, graph = torch.ones(1000, device="cuda"), torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            y = x * 2
            self.assertIn("being captured", logged("dump_after", y, torch.cuda.current_stream())[0]["error"])
            self.assertEqual(logged("stats", x)[0]["mean"], 1)
            y += 1
        graph.replay()
        self.assertEqual(logged("stats", y)[0]["mean"], 3)


unittest.main()

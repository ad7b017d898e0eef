"""paramlog.onnx, with the real ONNX Runtime."""

import os
import unittest
from pathlib import Path

from installed import Case, require

require("numpy", "onnx", "onnxruntime")

import numpy as np
import onnx
import onnx.parser
import onnxruntime
from paramlog import NotSavedWarning
from paramlog.onnx import save

X = np.array([[-1, 2], [3, -4]], np.float32)
W = np.array([[1, 2], [3, 4]], np.float32)


def parse(body, inputs="float[2,2] x", outputs="float[2,2] y", functions=""):
    header = '<ir_version: 10, opset_import: ["": 21, "local": 1]>'
    return onnx.parser.parse_model(f"{header} g ({inputs}) => ({outputs}) {{ {body} }} {functions}")


def dense():
    """ONNX Runtime would fuse these three nodes into one."""
    model = parse('"/fc/z" = MatMul(x, w) "/fc/a:0" = Add("/fc/z", w) y = Relu("/fc/a:0")')
    model.graph.initializer.append(onnx.numpy_helper.from_array(W, "w"))
    return model


DENSE = {"x": X, "/fc/z": X @ W, "/fc/a:0": X @ W + W, "y": np.maximum(X @ W + W, 0)}


class Models(Case):
    def test_every_node_is_saved_and_the_model_is_unchanged(self):
        model = dense()
        np.testing.assert_array_equal(save("ref.npz", model, {"x": X}), [DENSE["y"]])
        self.assert_saved(DENSE)
        self.assertEqual(model, dense())

    def test_a_path_or_a_session_will_do(self):
        onnx.save(dense(), "m.onnx")
        sessions = map(onnxruntime.InferenceSession, ["m.onnx", dense().SerializeToString()])
        for model in "m.onnx", Path("m.onnx"), *sessions:
            save("ref.npz", model, {"x": X})
            self.assert_saved(DENSE)
            os.remove("ref.npz")

    def test_external_weights_are_found_beside_the_model(self):
        os.mkdir("far")
        onnx.save(dense(), "far/m.onnx", save_as_external_data=True, location="w", size_threshold=0)
        for model in "far/m.onnx", onnxruntime.InferenceSession("far/m.onnx"):
            save("ref.npz", model, {"x": X})
            self.assert_saved(DENSE)
            os.remove("ref.npz")
        self.assertEqual(sorted(os.listdir("far")), ["m.onnx", "w"])

    def test_nodes_out_of_order_come_after_their_inputs(self):
        save("ref.npz", parse("y = Add(a, b) b = Neg(x) a = Abs(x)"), {"x": X})
        self.assert_saved({"x": X, "b": -X, "a": abs(X), "y": abs(X) - X})

    def test_the_nodes_of_a_function_are_saved(self):
        function = (
            '<domain: "local", opset_import: ["": 21]> f (p) => (q) { t = Neg(p) q = Relu(t) }'
        )
        save("ref.npz", parse("y = local.f(x)", functions=function), {"x": X})
        np.testing.assert_array_equal(list(np.load("ref.npz").values()), [X, -X, (-X).clip(0)])

    def test_diff_reads_the_file_in_its_order(self):
        model = parse(
            '"/z" = Sin(x) "/m" = Exp("/z") "/a" = Cos("/m") y = Tanh("/a")', "float[N,M] x"
        )
        model.graph.output[0].ClearField("type")
        save("ref.npz", model, {"x": np.random.default_rng(1).random((8, 16), np.float32)})
        self.assert_diff_blames("/m")


class Values(Case):
    def test_types_that_numpy_lacks_become_floats(self):
        body = "b = Cast<to=16>(x) e = Cast<to=17>(x) h = Cast<to=10>(e) y = Cast<to=1>(b)"
        save("ref.npz", parse(body), {"x": X})
        self.assert_saved(dict.fromkeys("xbehy", X))

    def test_an_input_may_be_an_ort_value(self):
        bits = (X.view(np.uint32) >> 16).astype(np.uint16)
        x = onnxruntime.OrtValue.ortvalue_from_numpy_with_onnx_type(bits, onnx.TensorProto.BFLOAT16)
        save("ref.npz", parse("y = Cast<to=1>(x)", "bfloat16[2,2] x"), {"x": x})
        self.assert_saved({"x": X, "y": X})

    def test_a_sequence_is_saved_in_parts_and_constants_are_not(self):
        body = "n = Neg(x) s = SequenceConstruct(x, n) i = Constant<value_int=1>() y = SequenceAt(s, i)"
        save("ref.npz", parse(body), {"x": X})
        self.assert_saved({"x": X, "n": -X, "s[0]": X, "s[1]": -X, "y": -X})

    def test_subgraphs_and_strings_are_named_as_not_saved(self):
        body = """y = If(c) <then_branch = t () => (float[2,2] p) { p = Abs(n) },
                             else_branch = e () => (float[2,2] q) { q = Relu(n) }>
                  n = Neg(x) text = Cast<to=8>(x)"""
        model = parse(body, "float[2,2] x, bool c")
        with self.assertWarnsRegex(
            NotSavedWarning, "y: the nodes inside this If.*\n  text: its el"
        ):
            save("ref.npz", model, {"x": X, "c": np.array(True)})
        self.assert_saved({"x": X, "c": True, "n": -X, "y": abs(X)})

    def test_a_missing_input_is_an_error_and_leaves_no_file(self):
        self.assertRaisesRegex(ValueError, r"\['x'\]", save, "ref.npz", dense(), {"wrong": X})
        self.assertEqual(os.listdir(), [])


unittest.main(verbosity=0)

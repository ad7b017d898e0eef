"""paramlog.torch, with the real PyTorch."""

import collections
import copy
import dataclasses
import os
import re
import tracemalloc
import unittest
from pathlib import Path

from installed import Case, require
from support import SOURCE, skip_part

require("numpy", "torch")

import numpy as np
import torch
from paramlog import NotSavedWarning
from paramlog.torch import recording, save
from torch import nn

X = torch.tensor([[-1.0, 2.0], [3.0, -4.0]])


class Apply(nn.Module):
    """A module whose forward is `function(self, x)`."""

    def __init__(self, function, **children):
        super().__init__()
        self.function = function
        for name, child in children.items():
            self.add_module(name, child)

    def forward(self, x):
        return self.function(self, x)


def times(factor):
    return Apply(lambda _, x: x * factor)


def state(model):
    return [
        (m.training, vars(m).get("forward"), len(m._forward_hooks), len(m._forward_pre_hooks))
        for m in model.modules()
    ]


class Names(Case):
    def test_the_order_is_that_of_the_run(self):
        model = Apply(lambda m, x: m.a(m.z(x)) + 1, a=times(3), z=times(2))
        self.assertTrue(torch.equal(save("ref.npz", model, X), X * 6 + 1))
        self.assert_saved({"input[x]": X, "z": X * 2, "a": X * 6, "return": X * 6 + 1})
        self.assertEqual(os.listdir(), ["ref.npz"])

    def test_repeated_calls_are_numbered(self):
        model = Apply(lambda m, x: m.step(x), step=times(2))
        with recording("ref.npz", model):
            model(model(X))
        first = {"input[x]-0": X, "step-0": X * 2, "return-0": X * 2}
        self.assert_saved(first | {"input[x]-1": X * 2, "step-1": X * 4, "return-1": X * 4})

    def test_a_direct_call_of_forward_counts_once(self):
        model = Apply(lambda m, x: m.a.forward(m.a(m.a.forward(x))), a=times(2))
        save("ref.npz", model, X)
        self.assert_saved(
            {"input[x]": X, "a-0": X * 2, "a-1": X * 4, "a-2": X * 8, "return": X * 8}
        )

    def test_structures_are_taken_apart(self):
        output = dataclasses.make_dataclass("Output", ["logits", "loss", "more"])
        pair = collections.namedtuple("Pair", "h c")
        model = Apply(
            lambda m, x: output(
                m.one(x)[0], None, {"state": pair(x + 1, [x + 2, 7]), "ids": [4, 5]}
            ),
            one=Apply(lambda _, x: (-x, None)),
        )
        save("ref.npz", model, X)
        self.assert_saved(
            {
                "input[x]": X,
                "one": -X,
                "return[logits]": -X,
                "return[more][state][h]": X + 1,
                "return[more][state][c][0]": X + 2,
                "return[more][state][c][1]": 7,
                "return[more][ids]": [4, 5],
            }
        )

    def test_inputs_have_the_names_of_their_parameters(self):
        class Model(nn.Module):
            def forward(self, ids, *rest, path, model=None):
                return ids + path

        save("ref.npz", Model(), X, X * 2, path=X * 3, model=None)
        self.assert_saved(
            {"input[ids]": X, "input[1]": X * 2, "input[path]": X * 3, "return": X * 4}
        )

    def test_no_name_hides_another(self):
        odd = {"q": times(2), "q-1": times(3), "/é/b": times(5), "return": times(7)}
        model = Apply(lambda m, x: sum(c(x) for c in [m.q, *m.children()]) * 0, **odd)
        save("ref.npz", model, X)
        repeated = {"input[x]": X, "q-0": X * 2, "q-1~": X * 2, "q-1": X * 3, "/é/b": X * 5}
        self.assert_saved(repeated | {"return-0": X * 7, "return-1": X * 0})


class Inputs(Case):
    def test_what_is_computed_between_modules_is_saved_once(self):
        def forward(m, x):
            h = x + m.a(x)
            return m.b(x=h) + m.c(h)

        model = Apply(forward, a=times(2), b=times(5), c=times(7))
        saved = {"input[x]": X, "a": X * 2, "b[input]": X * 3, "b": X * 15, "c": X * 21}
        saved["return"] = X * 36
        save("ref.npz", model, X)
        self.assert_saved(saved)
        with recording("ref.npz", model):
            model(X), model(X)
        self.assert_saved({f"{name}-{n}": x for n in (0, 1) for name, x in saved.items()})

    def test_values_that_are_only_moved_are_not_saved_again(self):
        for move in torch.clone, torch.flatten, lambda x: x.T.contiguous(), lambda x: x[:, -1]:
            with torch.inference_mode():
                save(
                    "ref.npz", Apply(lambda m, x, f=move: m.b(f(m.a(x))), a=times(2), b=times(3)), X
                )
            self.assertEqual(np.load("ref.npz").files, ["input[x]", "a", "b", "return"])

    def test_a_change_in_place_makes_a_new_input(self):
        save("ref.npz", Apply(lambda m, x: m.b(m.a(x).relu_()[0]), a=times(2), b=times(3)), X)
        np.testing.assert_array_equal(np.load("ref.npz")["b[input]"], [0, 4])


class Values(Case):
    def test_later_operations_in_place_change_nothing(self):
        save("ref.npz", nn.Sequential(nn.Identity(), nn.ReLU(inplace=True)), X.clone())
        self.assert_saved({"input[input]": X, "0": X, "1": X.relu(), "return": X.relu()})

    def test_the_models_own_hooks_count(self):
        model = nn.Sequential(nn.Identity())
        model[0].register_forward_hook(lambda _, __, output: output + 1)
        save("ref.npz", model, X)
        self.assert_saved({"input[input]": X, "0": X + 1, "return": X + 1})

    def test_every_kind_of_tensor_keeps_its_values(self):
        kinds = {
            "bf16": ((X * 2.0**100).bfloat16(), X * 2.0**100),
            "f16": (X.half(), X),
            "f8": (X.to(torch.float8_e4m3fn), X),
            "f64": (X.double() / 3, X.double() / 3),
            "ids": (torch.tensor([2**60 + 1]), [2**60 + 1]),
            "bool": (X > 0, X > 0),
            "quantized": (torch.quantize_per_tensor(X, 0.5, 10, torch.quint8), X),
            "transposed": (X.T, [[-1, 3], [2, -4]]),
            "expanded": (X[0].expand(2, 2), [[-1, 2], [-1, 2]]),
            "sparse": (X.to_sparse(), X),
            "conjugate": ((X * 1j).conj(), X * -1j),
            "gradient": (X.clone().requires_grad_(), X),
            "scalar": (X.sum(), 0),
            "empty": (X[:0], X[:0]),
        }
        if torch.cuda.is_available():
            kinds["gpu"] = (X.cuda().bfloat16(), X)
        else:
            skip_part("saving a tensor from a GPU", "PyTorch with CUDA")
        save("ref.npz", Apply(lambda *_: {kind: pair[0] for kind, pair in kinds.items()}), None)
        self.assert_saved({f"return[{kind}]": pair[1] for kind, pair in kinds.items()})

    def test_a_nested_tensor_is_saved_in_parts(self):
        save("ref.npz", Apply(lambda *_: torch.nested.nested_tensor([X, X[:1]])), None)
        self.assert_saved({"return[0]": X, "return[1]": X[:1]})

    def test_a_transformer_layer_shows_its_parts(self):
        layer = nn.TransformerEncoderLayer(8, 2, 16, batch_first=True)
        x = torch.randn(1, 3, 8)
        result = save("ref.npz", layer, x)
        self.assertLessEqual({"self_attn", "linear1", "norm2"}, set(np.load("ref.npz").files))
        torch.testing.assert_close(result, layer.eval()(x))

    def test_a_model_that_was_compiled_and_run_is_seen_whole(self):
        model = torch.compile(nn.Sequential(times(2), times(3)), backend="eager")
        with torch.no_grad():
            model.eval()(X)
        save("ref.npz", model, X)
        self.assert_saved({"input[input]": X, "0": X * 2, "1": X * 6, "return": X * 6})

    def test_outputs_are_not_kept_in_memory(self):
        size = 1 << 22
        model = nn.Sequential(*[Apply(lambda *_: np.ones(size, np.uint8)) for _ in range(16)])
        save("ref.npz", model, None)  # The first call imports parts of PyTorch.
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        save("ref.npz", model, None)
        self.assertLess(tracemalloc.get_traced_memory()[1], 4 * size)
        self.assertGreater(os.path.getsize("ref.npz"), 16 * size)


class Trouble(Case):
    def test_a_model_in_training_is_evaluated_and_left_as_it_was(self):
        model = nn.Sequential(nn.Dropout(0.9), nn.BatchNorm1d(2), times(2).eval())
        model[2].forward = lambda x: x
        before, weights = state(model), copy.deepcopy(model.state_dict())
        save("ref.npz", model, X)
        np.testing.assert_array_equal(np.load("ref.npz")["0"], X)
        self.assertEqual(state(model), before)
        torch.testing.assert_close(model.state_dict(), weights)

    def test_an_exception_leaves_no_hook_and_no_file(self):
        model = nn.Sequential(times(2), Apply(lambda *_: 1 / 0))
        before = state(model)
        Path("ref.npz").write_text("earlier")
        self.assertRaises(ZeroDivisionError, save, "ref.npz", model, X)
        self.assertEqual(state(model), before)
        self.assertEqual((os.listdir(), Path("ref.npz").read_text()), (["ref.npz"], "earlier"))

    def test_what_is_not_saved_is_named(self):
        model = Apply(
            lambda m, x: {"y": m.script(x), "cache": object(), "meta": x.to("meta")},
            script=torch.jit.script(nn.ReLU()),
        )
        with self.assertWarns(NotSavedWarning) as caught:
            save("ref.npz", model, X)
        named = re.findall(r"^  (\S+): \S", str(caught.warning), re.MULTILINE)
        self.assertEqual(named, ["script", "return[cache]", "return[meta]"])
        self.assert_saved({"input[x]": X, "return[y]": X.relu()})

    def test_inputs_that_bypass_the_model_are_named_as_missing(self):
        model = nn.Sequential(times(2))
        with self.assertWarnsRegex(NotSavedWarning, "never called"), recording("ref.npz", model):
            model[0](X)
        self.assert_saved({"0[input]": X, "0": X * 2})

    def test_mistakes_are_explained(self):
        model = nn.ReLU()
        self.assertRaisesRegex(ValueError, "end in .npz", save, "ref.safetensors", model, X)
        self.assertRaisesRegex(TypeError, "eager", save, "ref.npz", torch.jit.script(model), X)
        self.assertRaisesRegex(TypeError, r"\.module", save, "ref.npz", nn.DataParallel(model), X)
        with self.assertRaisesRegex(ValueError, "did not run"), recording("ref.npz", model):
            pass
        self.assertEqual(os.listdir(), [])


class Manual(Case):
    def test_the_example_shows_its_names(self):
        page = (SOURCE / "docs/python.md").read_text()
        code, names = re.search(r"```python\n(.*?)```.*?```\n(.*?)```", page, re.DOTALL).groups()
        exec(code, {})  # noqa: S102 - The code is from our own manual.
        self.assertEqual(np.load("ref.npz").files, names.split())

    def test_diff_reads_the_file_in_its_order(self):
        torch.manual_seed(1)
        layers = collections.OrderedDict((name, nn.Linear(32, 32)) for name in "zyxwvu")
        save("ref.npz", nn.Sequential(layers), torch.randn(4, 32))
        self.assert_diff_blames("x")


unittest.main(verbosity=0)

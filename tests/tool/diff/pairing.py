"""Tensors pair by name and occurrence, and what has no partner never passes as the same."""
import os
import re
import unittest
from pathlib import Path

from runs import CHANGED, SAME, DiffTest, dump, log_of, scope
from support import skip

try:
    import numpy as np
except ImportError:
    skip("numpy")

Q, K, V = ([1.0, 2.0], [30.0, 40.0], [500.0, 600.0])


class Logs(DiffTest):
    def test_order_and_function_and_key_do_not_count(self):
        good = [dump("q", Q), dump("k", K), dump("v", V), dump("q", K)]
        bad = [dump(name, values, func="gpu", key="node") for name, values in [("v", V), ("q", Q), ("q", K), ("k", K)]]
        self.assertEqual(self.diff(good, bad), SAME)
        self.assertIn("Tensors that came in another order: 2", self.out)

    def test_the_order_of_one_name_counts(self):
        self.assertEqual(self.diff([dump("q", Q), dump("q", K)], [dump("q", K), dump("q", Q)]), (2, 0, 0))
        self.assertIn("q #2 ", self.out)

    def test_different_names_never_pair(self):
        self.assertEqual(self.diff([dump("q", Q)], [dump("k", Q)]), (0, 1, 1))

    def test_arguments_and_scopes_tell_occurrences_apart(self):
        layers = [dump("out", values, f"layer={n}") for n, values in enumerate([Q, K, V])]
        self.assertEqual(self.diff(layers, layers[::-1]), SAME)
        good, bad = ([scope(f"frame n={n}", dump("out", np.add(x, noise))) for n, x in enumerate([Q, K, V])]
                     for noise in (0, 1e-4))
        self.assertEqual(self.threads([good[0] + good[1], good[2]], [bad[2] + bad[0], bad[1]], "--nmse=1e-6"), SAME)

    def test_an_extra_occurrence_is_listed(self):
        self.assertEqual(self.diff([dump("q", K), dump("q", V)], [dump("q", Q), dump("q", K), dump("q", V)]), (0, 0, 1))
        self.assertIn("bad.log:1 ", self.out)
        self.assertEqual(self.diff([dump("q", Q)], [dump("q", K), dump("q", V)]), (1, 0, 1))
        self.assertIn("Ambiguous: the good run has 1 of 'q' and the bad run 2", self.out)

    def test_threads_that_nothing_tells_apart_are_not_guessed_at(self):
        Path("good.log").write_text(log_of([dump("t", Q)], [dump("t", K)]))
        Path("bad.log").write_text(log_of([dump("t", np.add(Q, 1e-4))], [dump("t", np.add(K, 1e-4))]))
        self.assertEqual(self.tool("--nmse=0.1", "good.log", "bad.log"), 2)
        self.assertIn("Ambiguous: several threads log 't'", self.out)

    def test_known_layouts_are_transposed(self):
        x = np.arange(24.0).reshape(1, 2, 3, 4)
        y = x.transpose(0, 2, 3, 1).copy()
        good = [dump("t", x, "t.layout=nchw")]
        self.assertEqual(self.diff(good, [dump("t", y, "t.layout=nhwc")]), SAME)
        self.assertIn("stored in another way: 1", self.out)
        y[0, 2, 3, 1] = 0
        self.assertEqual(self.diff(good, [dump("t", y, "t.layout=byxf")]), CHANGED)
        self.assertIn("1 of 24, most at [0,2,3,1]: 23 -> 0", self.out)

    def test_the_type_counts_unless_only_values_are_asked_about(self):
        runs = [dump("t", Q, "t.dtype=bf16")], [dump("t", Q, "t.dtype=q8_0")]
        self.assertEqual(self.diff(*runs), CHANGED)
        self.assertEqual(self.diff(*runs, "--nmse=0"), SAME)
        self.assertEqual(self.diff([dump("t", Q, "t.op=ADD")], [dump("t", Q, "t.op=MUL")], "--nmse=0"), CHANGED)

    def test_a_dump_that_is_gone_or_was_never_made_is_no_pass(self):
        for lose in lambda line: line.replace("t.file=", "t.file=gone"), lambda line: line.split(" t.file")[0]:
            Path("good.log").write_text(log_of([dump("t", [1.0, 7.0])]))
            Path("bad.log").write_text(log_of([lose(dump("t", [7.0, 1.0]))]))
            self.assertEqual(self.tool("-r", "1e-3", "good.log", "bad.log"), 2)
            self.assertIn("Cannot tell. Lines: 0 same, 1 not compared", self.out)

    def test_an_nmse_bounds_the_statistics(self):
        good = "f t.max=9 t.mean=3 t.std=4 t.hash=xxh3:01"
        for mean, expected in (3.4, SAME), (3.6, CHANGED):
            self.assertEqual(self.diff([good], [f"f t.max=8 t.mean={mean} t.std=4 t.hash=xxh3:02"], "--nmse=0.01"), expected)

    def test_values_that_the_logger_did_not_show_are_counted(self):
        line = 'f a="<16 bytes>" b="<1 byte>" c="<unreadable 0x7f10>" d=[1,2,...+9] e="<b>" p=0x7f10'
        self.assertEqual(self.diff([line], [line.replace("7f10", "55aa")]), SAME)
        self.assertIn("do not show, and so were not compared: 4\n", self.out)
        self.assertNotIn("No difference", self.out)


class Arrays(DiffTest):
    def against(self, arrays, lines, *options, names=None):
        folder = f"ref{len(os.listdir())}"
        os.mkdir(folder)
        for name, values in arrays.items():
            np.save(f"{folder}/{name}.npy", values)
        Path("app.log").write_text(log_of(["setup threads=4", *lines]))
        if names is not None:
            Path("names").write_bytes(names.encode())
            options += ("--names=names",)
        return self.tool(*options, folder, "app.log")

    def test_a_number_is_an_occurrence_or_part_of_the_name(self):
        self.assertEqual(self.against({"q-0": Q, "q-1": K}, [dump("q", Q), dump("q", K)]), 0)
        self.assertEqual(self.against({"q-0": Q, "q-1": K}, [dump("q-1", K), dump("q-0", Q)]), 0)
        self.assertEqual(self.against({"q-0": Q, "q-0-0": K, "a__b_-0": V},
                                      [dump("q", Q), dump("q-0", K), dump('"a (b)"', V)]), 0)
        self.assertEqual(self.against({"f-0": Q, "k": K}, [dump(None, Q), dump("k", K)]), 0)

    def test_one_array_for_several_occurrences_is_ambiguous(self):
        lines = [dump("q", K), dump("q", Q), dump("v", V)]
        self.assertEqual(self.against({"q": Q, "v": V}, lines), 2)
        self.assertIn("the array 'q' could be any of 2 tensors", self.out)
        self.assertEqual(self.against({"q": Q, "v": V}, lines, names="q q-1"), 2)
        self.assertIn("2 same", self.out)

    def test_what_has_no_partner_is_listed(self):
        self.assertEqual(self.against({"q": Q, "k": K}, [dump("q", Q), dump("v", V)]), 2)
        self.assertRegex(self.out, r"of ref\d with no partner: 1 \(k\)\n.*app.log with no partner: 1 \(v\)\n")
        self.assertEqual(self.against({"q": Q, "k": K}, [dump("q", Q), dump("v", V)], names="k -\n- v"), 0)
        self.assertEqual(self.against({"q": Q}, [dump("q", Q)], names="* -"), 2)

    def test_names_map_with_wildcards_however_the_file_was_saved(self):
        arrays = {"layers.0.mlp": Q, "layers.11.mlp": K, "my head-0": V, "extra": Q}
        lines = [dump("ffn-11.mlp", K), dump("ffn-0.mlp", Q), dump("out", V), dump("node_7", Q)]
        for separator, end in (" ", "\n"), ("\t", "\r\n"), (" -> ", "\r"), ("=", " # why\n\n"), (",", ",,\n"):
            rules = ["\ufeff# PyTorch, ours", f"layers.*.*{separator}ffn-*.*", f'"my head"{separator}out', "* -"]
            self.assertEqual(self.against(arrays, lines, names=end.join(rules)), 0, self.out)
            self.assertEqual((self.out.splitlines()[-1], self.err), ("No difference. Tensors: 3 same", ""))

    def test_faults_of_the_names_file_are_named(self):
        for names, part in [("a b c", "names:1: a line has two names"), ("\na *", "names:2: the bad name has more"),
                            ("x y", "names:1: 'x' is the rule for no good tensor"), ("a\0", "not UTF-8")]:
            self.assertEqual(self.against({"a": Q}, [dump("b", Q)], names=names), 2)
            self.assertIn(part, self.err)
        self.assertEqual(self.against({"a1": Q, "a2": K}, [dump("b", Q)], names="a? b"), 2)
        self.assertIn("Ambiguous: several good names go with 'b'", self.out)

    def test_a_layout_is_given_or_proved_but_never_guessed(self):
        for shape, hint in ((1, 2, 3, 4), "to transpose them, give"), ((1, 4, 4, 4), "channels first or last; give"):
            x, other = np.random.default_rng(1).normal(size=(2, *shape))
            lines = [dump("t", x.transpose(0, 2, 3, 1).copy(), "t.layout=nhwc")]
            self.assertEqual(self.against({"t": other}, lines), 2)
            self.assertIn(f"{hint} --good-layout\n", self.err)
            self.assertEqual(self.against({"t": x}, lines), 0)
            self.assertIn("Pairs made by their values (~): 1", self.out)
            self.assertEqual(self.against({"t": x}, lines, "--good-layout=nchw"), 0)
            self.assertEqual(self.against({"t": x[0]}, lines, "--good-layout=nchw"), 0)

    def test_a_log_may_be_the_good_side(self):
        np.save("q.npy", K)
        Path("app.log").write_text(log_of([dump("q", Q, "step=3"), dump("v", V)]))
        self.assertEqual(self.tool("app.log", "q.npy"), 1)
        self.assertTrue(re.match(r"First difference: changed f t.name=q step=3\n.*app.log:1 .*\n  bad   q.npy\n", self.out))


unittest.main()

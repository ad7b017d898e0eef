"""Steps and their causes, pairing by values, a decoder's positions, and the verdict as JSON."""
import json
import os
import unittest
from pathlib import Path

from runs import SAME, DiffTest, dump, log_of, scope
from support import skip

try:
    import numpy as np
except ImportError:
    skip("numpy")
if os.environ["with_libzip"] != "yes":
    skip("libzip")


class Verdict(DiffTest):
    def setUp(self):
        super().setUp()
        self.chance = np.random.default_rng(1)

    def normal(self, *shape):
        return self.chance.normal(size=shape).astype("f4")

    def noisy(self, x, nmse):
        return (x + self.normal(*x.shape) * np.sqrt(nmse * np.mean(x * x))).astype("f4")

    def judge(self, good, bad, *options):
        """A side is a dictionary of arrays, or a log's calls. Returns the steps that are not noise."""
        sides = []
        for name, side in ("good", good), ("bad", bad):
            sides.append(name + (".npz" if isinstance(side, dict) else ".log"))
            if isinstance(side, dict):
                np.savez(name, **side)
            else:
                Path(sides[-1]).write_text(log_of(side))
        self.status = self.tool("--format=json", *options, *sides)
        self.json = json.loads(self.out)
        self.partners = {tensor["name"]: tensor["partner"] for tensor in self.json["tensors"]}
        self.assertEqual(self.tool(*options, *sides), self.status)
        self.last = self.out.splitlines()[-1]
        return [step for step in self.json["steps"] if step["cause"] != "noise"]

    def chain(self, errors):
        good = {f"l{n}": self.normal(1024) for n in range(len(errors))}
        bad = {name: self.noisy(x, error) for (name, x), error in zip(good.items(), errors)}
        return [step["name"] for step in self.judge(good, bad)]


class Steps(Verdict):
    def test_a_step_is_named_wherever_it_comes(self):
        for at in 5, 15:
            for before, after in (2e-13, 7e-3), (8e-5, 0.029), (6e-15, 4e-10):
                self.assertEqual(self.chain([before] * at + [after] * (20 - at)), [f"l{at}"])
                self.assertIn(f"jumps at l{at}:", self.last)

    def test_the_first_after_equal_ones_comes_before_its_consequences(self):
        self.assertEqual(self.chain([0] * 5 + [1e-5, 2e-5, 1e-4, 1e-3, 0.1])[0], "l5")

    def test_float_rounding_is_said_to_be_that(self):
        self.assertEqual(self.chain([1e-14, 1e-13, 1e-12]), [])
        self.assertEqual((self.json["verdict"], self.json["steps"]), ("differs", []))
        self.assertIn("agree to float rounding", self.last)

    def test_float_rounding_is_pointed_at_only_on_request(self):
        self.chain([1e-14, 1e-13, 1e-12])
        self.assertNotRegex(self.out, "First difference|starts here")
        self.tool("-m", "1", "good.npz", "bad.npz")
        self.assertIn("First difference: changed l0", self.out)
        self.tool("--nmse=3e-14", "good.npz", "bad.npz")
        self.assertRegex(self.out, "(?s)First difference: changed l1.*starts here")

    def test_float_rounding_hides_no_other_difference(self):
        x = self.normal(256)
        self.judge([dump("t", x), "g n=1"], [dump("t", self.noisy(x, 1e-13)), "g n=2"])
        self.assertIn(": changed g", self.out.splitlines()[0])

    def test_a_label_has_the_function_where_the_name_does_not_tell(self):
        x = self.normal(4, 256)
        calls = [("gemm", "t", "h"), ("pool", "t", "h"), ("f", "t", "own"), ("add_bias", "output", "output")]
        good, bad = ([dump(name, row, func=func, key=key) for (func, key, name), row in zip(calls, rows)]
                     for rows in (x, x * [[1], [1], [1], [2]]))
        self.assertEqual(self.judge(good, bad)[0]["name"], "output")
        self.assertIn("jumps at add_bias output:", self.last)
        self.assertRegex(self.out, r"\n  gemm h +\|.*\n  pool h +\|.*\n  own +\|.*\n  add_bias output +\|")

    def test_long_names_keep_the_bars_in_line(self):
        self.judge({"a": [1.0], "b" * 99: [1.0]}, {"a": [2.0], "b" * 99: [2.0]})
        self.assertEqual(len({line.index("|") for line in self.out.splitlines() if "|" in line}), 1)

    def test_an_error_that_is_gone_takes_no_blame(self):
        names = [f"{kind}{n}" for n in range(3) for kind in ("norm", "q", "attention", "out")]
        good = {name: self.normal(8, 64) for name in names}
        order = self.chance.permutation(64)
        bad = {name: x[:, order] if name[0] == "q" else x for name, x in good.items()}
        self.assertEqual(self.judge(good, bad), [])
        self.assertRegex(self.last, "q0 does not last.*the same values in another order")
        bad |= {name: self.noisy(good[name], 0.05) for name in names[-2:]}
        self.assertEqual([step["name"] for step in self.judge(good, bad)], ["attention2"])

    def test_experts_in_another_order_take_no_blame(self):
        good = {f"{kind}{n}": self.normal(256) if kind == "x" else np.array([3, 7]) for n in range(6) for kind in "ex"}
        bad = {name: self.noisy(x, 0.1 if name == "x5" else 1e-4) if name[0] == "x" else x for name, x in good.items()}
        self.assertEqual([step["name"] for step in self.judge(good, bad | {"e3": np.array([7, 3])})], ["x5"])

    def test_masked_elements_agree_and_hide_nothing(self):
        scores, visible, lowest = self.normal(4, 8, 8), np.tri(8, dtype=bool), np.finfo("f4").min
        for fills in (lowest, -np.inf), (lowest, lowest), (-1e4, -1e4), (lowest, -1e4):
            for factor, status in (1, 0), (2, 1):
                good, bad = (np.where(visible, x, fill).astype("f4") for x, fill in zip((scores, scores * factor), fills))
                self.judge({"s": good}, {"s": bad}, "--nmse=1e-6")
                self.assertEqual(self.status, status, fills)
        self.judge({"s": [-2e4, -5e4, 1]}, {"s": [-3e4, -9e4, 1]}, "--nmse=1e-6")
        self.assertEqual(self.status, 1)

    def test_ids_are_equal_or_wrong(self):
        for option, status in ("--nmse=0.1", 1), ("--rtol=0.1", 1), ("--atol=1", 0):
            self.judge({"token": np.array([50256, 11])}, {"token": np.array([50255, 11], "i4")}, option)
            self.assertEqual(self.status, status)
        self.judge(*([f"f t.dtype=s32 t.max=50256 t.hash=xxh3:0{n}"] for n in (1, 2)), "--rtol=0.1")
        self.assertEqual(self.status, 1)

    def test_padded_logits_are_compared(self):
        logits = self.normal(4, 1003)
        for factor in 1, 2:
            for good in {"z": logits}, [dump("z", logits)]:
                self.judge(good, [dump("z", np.pad(logits * factor, ((0, 0), (0, 21))))], "--nmse=1e-6")
                self.assertEqual((self.status, self.json["unseen"]), (factor - 1, {"padded": 1}))

    def test_causes(self):
        x = self.normal(6, 20, 20)
        index, by_channel = np.arange(20), np.arange(1, 7).reshape(6, 1, 1)
        for cause, y in {
            "a factor of 1.2": x * 1.234, "an offset of 0.3": x + 0.345, "a factor for each channel": x * by_channel,
            "an offset for each channel": x + by_channel, "channels reversed": x[::-1],
            "channels reversed, with a factor": x[::-1] * by_channel + 1, "rows and columns transposed": x.swapaxes(1, 2),
            "the same values transposed": x.transpose(1, 2, 0).reshape(x.shape), "columns shifted by 1": np.roll(x, 1, 2),
            "the same values in another order": self.chance.permutation(x.ravel()).reshape(x.shape),
            "a border of 1": np.pad(x[:, 1:-1, 1:-1], ((0, 0), (1, 1), (1, 1))), "one channel (2)": x * (by_channel != 3),
            "a tail: the last 4 of 20 columns": x * (index < 16), "clamped to [-1": x.clip(-1.5, 1.5),
            "clamped to at least 0": x.clip(0), "clamped to at most 1": x.clip(None, 1),
            "overflow to infinity": np.where(x > 2, np.inf, x), "overflow that wraps around by 4": (x + 2) % 4 - 2,
            "unknown": self.noisy(x, 0.3),
        }.items():
            with self.subTest(cause):
                start = {f"x{n}": x for n in range(4)}
                good, bad = start | {"y": x}, {name: self.noisy(x, 1e-9) for name in start} | {"y": y.astype("f4")}
                self.assertEqual(self.judge(good, bad)[0]["cause"][:len(cause)], cause)

    def test_the_first_tensor_points_to_the_input(self):
        self.assertEqual(self.chain([0.1, 0.1]), ["l0"])
        self.assertIn("first tensor compared, so check the input", self.last)


class Unseen(Verdict):
    def test_what_was_not_seen_is_counted(self):
        for line, unseen in ("f p=0x7f10", {"addresses": 1}), ('f t.row=" 1.00 ...+112 2.00"', {"values": 1}):
            self.judge([line], [line])
            self.assertEqual((self.json["verdict"], self.json["unseen"]), ("same", unseen))
            self.assertIn("as far as the logs show", self.out)
        self.judge(*([f"f t.inf=1 t.hash=xxh3:0{n}"] for n in (1, 2)), "--rtol=0.1")
        self.assertEqual(self.json["unseen"], {"statistics_only": 1})

    def test_a_size_in_a_message_is_no_address(self):
        self.assertEqual(self.diff(['f msg="size 0x100000000"'], ['f msg="size 0x200000000"']), (1, 0, 0))

    def test_another_order_in_a_pool_is_counted(self):
        self.assertEqual(self.threads([["a", "b", "x", "y"], ["d", "e"]], [["y", "x", "d"], ["a", "b", "e"]]), SAME)
        self.assertIn("in threads that trade work: 1", self.out)

    def test_a_log_that_two_runs_appended_to(self):
        Path("once").write_text(log_of(["a", "b"]))
        Path("twice").write_text(log_of(["a", "b"]) + log_of(["a", "b"], seed=7).replace("a.c:8", "a.c:1"))
        self.assertEqual(self.tool("once", "twice"), 1)
        self.assertRegex(self.out, "twice may hold 2 runs.* line 3")

    def test_a_child_that_logs_last_is_not_said_to_be_a_second_run(self):
        Path("log").write_text(log_of(["a", "b"]) + log_of(["a"], seed=7).replace("a.c:8", "a.c:1"))
        self.assertEqual(self.tool("log", "log"), 0)
        self.assertRegex(self.out, "line 3 is either a second run or a child")
        self.assertNotIn("holds 2 runs", self.out)

    def test_a_warning_of_calls_that_are_not_logged_is_repeated_and_counted(self):
        warning = 'msg="some calls are not logged: a file has its own copy of functions" in=libm.so'
        Path("log").write_text(log_of([f"f {warning}", "g"]).replace("level=info", "level=warn", 1))
        self.assertEqual(self.tool("log", "log"), 0)
        self.assertIn("log says " + warning[4:], self.err)
        self.assertIn("as far as the logs show", self.out)
        self.tool("--format=json", "log", "log")
        self.assertEqual(json.loads(self.out)["unseen"], {"unlogged_calls": 2})
        self.judge([f"f {warning}"], [f"f {warning}"])
        self.assertEqual((self.json["unseen"], self.err), ({}, ""))

    def test_each_output_of_an_exit_is_a_tensor(self):
        q, k = self.normal(2, 64)
        call = scope("rope pos=3")
        call[1] += dump("q", q, key="q")[1:] + dump("k", 2 * k, key="k")[1:]
        self.assertEqual(self.judge({"q": q, "k": k}, call)[0]["name"], "k")
        self.assertRegex(self.out, r"\n  rope k pos=3 +\|")


class Values(Verdict):
    def test_across_names_order_layouts_reshapes_and_padding(self):
        good = {name: self.normal(1, 6, 9, 9) for name in ["fused", *"abcde"]}
        last = {name: x.transpose(0, 2, 3, 1) for name, x in good.items()}
        bad = {"B": good["b"], "A": good["a"].reshape(6, 81), "C": last["c"], "D": last["d"].ravel(),
               "E": np.pad(last["e"], [(0, 0)] * 3 + [(0, 2)], constant_values=9)}
        bad = {name: self.noisy(x, 1e-4) for name, x in bad.items()}
        self.assertEqual(self.judge(good, bad, "--write-names=names"), [])
        self.assertEqual(self.partners, {name: name.lower() for name in bad})
        self.assertEqual({tensor["by"] for tensor in self.json["tensors"]}, {"value"})
        self.judge(good, bad, "--names=names")
        self.assertEqual((self.partners, self.err), ({name: name.lower() for name in bad}, ""))
        self.assertEqual(self.json["tensors"][0]["by"], "name")

    def test_zeros_constants_ties_and_strangers_stay_unpaired(self):
        x = self.normal(256)
        same = [np.zeros(256), np.ones(256)]
        good, bad = same + [self.noisy(x, 1e-4), self.noisy(x, 1e-4), self.normal(256)], same + [x, self.normal(256)]
        self.judge(dict(zip("abcde", good)), dict(zip("ABCD", bad)))
        self.assertEqual((self.json["verdict"], self.partners), ("cannot tell", {}))

    def ruined(self, good, bad):
        """Both sides start alike, and end with a tensor that is wrong."""
        start, end = self.normal(5, 256), self.normal(256)
        good = {f"start{n}": x for n, x in enumerate(start)} | good | {"end": end}
        bad = [*(("in", x) for x in start), *bad, ("out", self.noisy(end, 0.05))]
        return self.judge(good, [dump(name, x, func=name) for name, x in bad])[0]

    def test_rows_that_a_later_tensor_repeats_are_no_tie(self):
        patches = self.normal(6, 64)
        good = {"patches": patches, "tokens": np.concatenate([self.normal(1, 64), patches])}
        self.judge(good, [dump("out", self.noisy(row, 1e-13)) for row in patches])
        self.assertEqual([tensor["partner"] for tensor in self.json["tensors"]], ["patches"] * 6)

    def test_the_input_of_a_wrong_norm_is_not_taken_for_its_output(self):
        for _ in range(8):
            x = self.normal(256)
            right, wrong = x * np.exp(self.normal(2, 256) / 4)
            step = self.ruined({"norm": right}, [("sum", x / 5), ("scaled", wrong)])
            self.assertEqual((step["name"], step["partner"]), ("scaled", "norm"))

    def test_a_layer_that_loses_its_residual_is_blamed_and_not_the_sum_before_it(self):
        good, bad = {}, []
        for n in range(3):
            x, branch = self.normal(256), self.normal(256) / 5
            good |= {f"mlp{n}": branch, f"layer{n}": x + branch}
            bad += [("sum", x), ("branch", branch), ("residual", branch if n == 2 else x + branch)]
        step = self.ruined(good, bad)
        self.assertEqual((step["name"], step["partner"]), ("residual", "layer2"))

    def embedded(self, embedding, errors):
        """The reference has two embeddings, and the port dumps one tensor that it makes of them."""
        tables = {"words": self.normal(1024), "places": self.normal(1024) * 0.7}
        layers = {name: self.normal(1024) for name in "abcdefgh"}
        port = [dump("port_" + name, self.noisy(x, error)) for (name, x), error in zip(layers.items(), errors)]
        return self.judge(tables | layers, [dump("embedding", embedding(*tables.values())), *port])[0]["name"]

    def test_a_sum_of_embeddings_is_not_taken_for_one_of_them(self):
        self.assertEqual(self.embedded(np.add, [0] * 5 + [0.1] * 3), "port_f")
        self.assertEqual(self.embedded(np.add, [0] * 4 + [1e-4] * 4), "port_e")
        self.assertNotIn("embedding", self.partners)

    def test_a_wrong_embedding_is_still_blamed(self):
        self.assertEqual(self.embedded(np.add, [0.2] * 8), "embedding")
        self.assertEqual(self.embedded(lambda words, _: 2 * words, [0] * 4 + [0.1] * 4), "embedding")

    def test_a_step_that_is_left_out_is_named(self):
        x = self.normal(256)
        step = self.ruined({"add": x, "relu": x.clip(0)}, [("shortcut", x)])
        self.assertRegex(self.last, "Unsure: .* earlier: at relu, which the run may lack")
        self.assertEqual((step["confidence"], step["suspects"]),
                         ("unsure", [{"name": "relu", "side": "good", "why": "skipped"}]))
        self.assertIn("whose steps the run may lack: 1 (relu)", self.out)
        self.ruined({"add": x, "relu": x.clip(0)}, [("shortcut", x.clip(0))])
        self.assertNotIn("may lack", self.out)

    def test_swapped_tensors_are_named(self):
        x, y = self.normal(2, 256)
        step = self.ruined({"w1": x, "w3": y}, [("gate", y), ("up", x)])
        self.assertRegex(self.last, "Unsure: .* earlier: at gate ~ w3 and up ~ w1, which may be swapped")
        self.assertEqual((step["confidence"], [(s["line"], s["why"]) for s in step["suspects"]]),
                         ("unsure", [(6, "swapped"), (7, "swapped")]))
        self.ruined({"w1": x, "w3": y}, [("gate", x), ("up", y)])
        self.assertNotIn("swapped", self.out)

    def stack(self, names, port, wrong_from):
        """Three layers, each with two tensors and an output. `port` gives a layer's dumps of those two."""
        good, bad = {f"start{n}": x for n, x in enumerate(self.normal(5, 256))}, []
        bad += [dump("in", x) for x in good.values()]
        for n in range(3):
            x, y, out = self.normal(3, 256)
            y = x.clip(0) if names[1] == "relu" else y
            good |= {f"l{n}.{names[0]}": x, f"l{n}.{names[1]}": y, f"l{n}.out": out}
            noise = 0.01 * (n > wrong_from)
            bad += [dump("h", self.noisy(t, noise)) for t in port(n, x, y)]
            bad += [dump("sum", self.noisy(out, 0.01 * (n >= wrong_from)))]
        step = self.judge(good, bad)[0]
        return step["partner"], step["cause"], [suspect["why"] for suspect in step["suspects"]]

    def test_the_other_layers_show_that_an_activation_is_left_out(self):
        for at in range(3):
            self.assertEqual(self.stack(("add", "relu"), lambda n, x, y, at=at: [x if n == at else y], at),
                             (f"l{at}.relu", "not clamped to at least 0", []))

    def test_the_other_layers_show_that_two_weights_are_swapped(self):
        for at in range(3):
            self.assertEqual(self.stack(("w1", "w3"), lambda n, x, y, at=at: [y, x] if n == at else [x, y], at),
                             (f"l{at}.w1", f"the values of l{at}.w3", []))

    def test_a_port_may_fuse_or_reorder_its_steps_in_every_layer(self):
        self.assertEqual(self.stack(("add", "relu"), lambda n, x, y: [x], 1), ("l1.out", "unknown", ["skipped"]))
        self.assertEqual(self.stack(("w1", "w3"), lambda n, x, y: [y, x], 1), ("l1.out", "unknown", []))
        self.assertEqual(self.stack(("w1", "w3"), lambda n, x, y: [y, x], 0), ("l0.out", "unknown", ["swapped"] * 2))

    def test_a_dump_just_before_the_mark_that_has_no_partner_is_named(self):
        x, y = self.normal(2, 256)
        step = self.judge({"x": x, "y": y}, [dump("x", x), dump("heads", self.normal(100)), dump("y", 2 * y)])[0]
        self.assertEqual((step["confidence"], [s["name"] for s in step["suspects"]]), ("likely", ["heads"]))
        self.assertRegex(self.last, "Likely: .* earlier: at heads, which could not be compared")

    def test_names_come_first(self):
        x, y = self.normal(2, 256)
        self.judge({"a": x, "b": y}, {"a": y, "b": x})
        self.assertEqual(self.partners, {"a": "a", "b": "b"})

    def test_a_ruined_tensor_is_where_partners_stop(self):
        good = {f"conv{n}": self.normal(256) for n in range(6)}
        steps = self.judge(good, {f"out{n}": x if n < 3 else self.normal(256) for n, x in enumerate(good.values())})
        self.assertEqual((steps[0]["name"], len(self.partners)), ("out3", 3))
        self.assertIn("Partners stop at out3", self.last)

    def test_a_ruined_tensor_is_blamed_though_the_branch_beside_it_is_right(self):
        good = {name: self.normal(256) for name in ["x", "norm", "q", "k", "v", "attention", "out"]}
        bad = {name.upper(): self.normal(256) if name in ("q", "attention", "out") else self.noisy(x, 1e-4)
               for name, x in good.items()}
        self.assertEqual(self.judge(good, bad)[0]["name"], "Q")


class Evidence(Verdict):
    """The verdict is "Sure" only if no other place is left, and names a cause only if it is proved."""

    def marked(self, at="l2.act", noise=1e-13, own=None, extra=(), lacks=(), only_good=()):
        """The port takes a row at a time, and is wrong from `at` on. It lacks the (name, row) of `lacks`,
        dumps strangers after the names in `extra`, and makes `at` with the function `own`."""
        good = {f"l{n}.{name}": self.normal(6, 128) for n in range(4) for name in ("norm", "up", "act", "down")}
        calls, wrong = [], False
        for name, x in good.items():
            wrong |= name == at
            rows = own(x) if own and name == at else self.noisy(x, 0.05 if wrong else noise)
            calls += [dump(name[3:] + "_out", row, func=name[3:]) for i, row in enumerate(rows)
                      if (name, i) not in lacks and name not in only_good]
            calls += [dump("stranger", self.normal(50)) for _ in range(extra.count(name))]
        return self.judge(good, calls)[0]

    def stretch(self, step):
        return step["confidence"], step["after"]["partner"], step["partner"], step["until"]["partner"]

    def test_sure_if_all_before_the_mark_agrees(self):
        self.assertEqual(self.stretch(self.marked()), ("sure", "l2.up", "l2.act", "l2.act"))
        self.assertRegex(self.last, r"Sure: every tensor .* between .*l2\.up and the mark\.$")

    def test_noise_may_hide_an_earlier_bug_though_the_cause_is_proved(self):
        step = self.marked(noise=1e-5, own=lambda x: 1.5 * x)
        self.assertEqual((step["confidence"], step["cause"]), ("likely", "a factor of 1.5"))

    def test_any_earlier_tensor_with_no_partner_may_feed_the_mark(self):
        self.assertEqual(self.stretch(self.marked(extra=["l2.norm"])), ("likely", "l2.up", "l2.act", "l2.act"))
        self.assertIn("Not compared before the mark: 1 of 61 tensors of bad.log.", self.last)
        self.assertEqual(self.marked(only_good=["l2.norm"])["confidence"], "likely")
        self.assertIn("Not compared before the mark: 1 of 10 tensors of good.npz.", self.last)

    def test_a_call_that_is_missing_for_one_token_widens_the_stretch(self):
        step = self.marked(own=lambda x: np.vstack([x[:5], self.noisy(x[5:], 0.05)]), lacks=[("l2.up", 5)])
        self.assertEqual(self.stretch(step), ("unsure", "l2.norm", "l2.act", "l2.act"))
        self.assertEqual([suspect["name"] for suspect in step["suspects"]], ["l2.up"])

    def test_tensors_that_agree_in_no_layer_may_be_a_step_apart(self):
        step = self.marked(at="l0.act", own=lambda x: 4 * x)
        self.assertEqual(self.stretch(step), ("unsure", "l0.up", "l0.act", "l0.down"))
        self.assertRegex(self.last, r"between .*l0\.up and .*l0\.down; the two marked tensors may be a step apart")

    def test_the_stretch_does_not_end_within_a_call(self):
        good = dict(zip(["a", "q", "k", "out", "end"], self.normal(5, 256)))
        bad = {name: self.noisy(x, 0.05 * (name != "a")) for name, x in good.items()}
        rope = dump("Q", bad["q"], key="q") + dump("K", bad["k"], key="k")[1:]
        step = self.judge(good, [dump("A", bad["a"]), rope, dump("O", bad["out"]), dump("E", bad["end"])])[0]
        self.assertEqual(self.stretch(step), ("unsure", "a", "q", "out"))

    def test_thin_pairing_is_in_the_verdict(self):
        self.assertEqual(self.marked(extra=["l0.norm"] * 70)["confidence"], "unsure")
        self.assertIn("Not compared before the mark: 70 of 130 tensors", self.last)
        x = self.normal(256)
        self.judge({"x": x}, [dump("y", self.noisy(x, 1e-13)), *(dump("z", self.normal(50)) for _ in range(3))])
        self.assertRegex(self.last, r"agree to float rounding.* Not compared: 3 of 4 tensors of bad\.log\.$")

    def test_an_earlier_call_that_differs_is_another_place(self):
        x, y = self.normal(2, 256)
        for call, confidence in (["f n=1"], "sure"), (["f n=2"], "likely"), ([], "likely"):
            step = self.judge([dump("x", x), "f n=1", dump("y", y)], [dump("x", x), *call, dump("y", 2 * y)])[0]
            self.assertEqual(step["confidence"], confidence)
            self.assertEqual("The runs also differ before the mark" in self.last, confidence != "sure")

    def test_an_error_at_an_earlier_position_is_another_place(self):
        good = {f"l{n}": self.normal(6, 256) for n in range(8)}
        calls = [dump(name, self.noisy(x[at], 0.05 * (name >= "l6" or (name == "l5" and at >= 3))))
                 for at in range(6) for name, x in good.items()]
        step = self.judge(good, calls)[0]
        self.assertEqual((step["name"], step["confidence"]), ("l5", "likely"))

    def test_a_pattern_that_leaves_more_than_noise_is_no_cause(self):
        for noise, own in (
            (1e-13, lambda x: np.where(x == x.max(), 1000, self.noisy(x, 0.01))),  # mostly "not clamped"
            (1e-13, lambda x: self.noisy(2 * x, 0.001)),  # a wrong weight, which is mostly a factor
            (1e-4, lambda x: self.noisy(1.5 * x, 0.01)),
            (1e-4, lambda x: np.floor(x * 16) / 16),  # rounding down, which is mostly an offset
        ):
            step = self.marked(noise=noise, own=own)
            self.assertEqual((step["partner"], step["cause"]), ("l2.act", "unknown"))

    def test_a_clamp_that_spares_the_first_position_is_no_onset(self):
        def clamp(x):
            x[0] /= 9
            return x.clip(-1, 1)
        self.assertEqual(self.marked(own=clamp)["cause"], "clamped to [-1, 1]")

    def test_an_onset_needs_every_position(self):
        def wrong_at(*rows):
            return lambda x: np.where(np.isin(np.arange(6), rows)[:, None], self.noisy(x, 0.05), x)
        self.assertEqual(self.marked(own=wrong_at(2, 3, 4, 5))["cause"], "from position 2")
        self.assertEqual(self.marked(own=wrong_at(2, 3, 5))["cause"], "unknown")
        self.assertEqual(self.marked(own=wrong_at(4))["cause"], "one position (4)")
        self.assertEqual(self.marked(own=wrong_at(4), lacks=[("l2.act", 1)])["cause"], "unknown")


class Loops(Verdict):
    """Ports whose kernels take one row at a time, in other orders than a decoder's."""

    def by_rows(self, x, func):
        return [dump("y", self.noisy(row, 1e-13), func=func) for row in x]

    def test_each_layer_may_loop_over_the_tokens(self):
        good = {f"l{n}.{name}": self.normal(9, 48) for n in range(2) for name in ("norm", "up", "act", "down")}
        for spoiled in None, "l1.act":
            at = list(good).index(spoiled) if spoiled else len(good)
            bad = [self.noisy(x, 0.05 * (i >= at)) for i, x in enumerate(good.values())]
            calls = []
            for norm, *mlp in bad[:4], bad[4:]:
                calls += self.by_rows(norm, "f") + self.by_rows(np.stack(mlp, 1).reshape(-1, 48), "f")
            steps = self.judge(good, calls)
            self.assertEqual([step["partner"] for step in steps[:1]], [spoiled] if spoiled else [])
            self.assertEqual(len(self.json["tensors"]), 9 * len(good))

    def test_each_token_may_go_to_other_experts(self):
        good = {f"expert{n}.{name}": self.normal(9, 48) for n in range(4) for name in ("up", "down")}
        routes = [(token, f"expert{n}.{name}") for token in range(9)
                  for n in self.chance.permutation(4)[:2] for name in ("up", "down")]
        self.assertEqual(self.judge(good, self.by_rows([good[name][token] for token, name in routes], "f")), [])
        self.assertEqual([(tensor["position"], tensor["partner"]) for tensor in self.json["tensors"]], routes)

    def test_a_batch_is_cut_though_both_sides_have_both_shapes(self):
        good = {"norm": self.normal(9, 48), "sum": self.normal(9, 48), "pooled": self.normal(48)}
        self.judge(good, self.by_rows(good["norm"], "f") + [dump("a", good["sum"]), dump("b", good["pooled"])])
        self.assertEqual([tensor["partner"] for tensor in self.json["tensors"]], ["norm"] * 9 + ["sum", "pooled"])

    def test_the_tokens_may_be_the_last_axis(self):
        conv = self.normal(48, 9)
        self.assertEqual(self.judge({"conv": conv}, self.by_rows(conv.T, "f")), [])
        self.assertEqual([tensor["position"] for tensor in self.json["tensors"]], list(range(9)))

    def test_the_rows_of_all_heads_pair(self):
        heads = self.normal(3, 17, 17)
        calls = [call for head in heads for call in [dump("c", self.normal(5))] + self.by_rows(head, "softmax")]
        self.assertEqual(self.judge({"attend": heads}, calls), [])
        self.assertEqual([tensor["position"] for tensor in self.json["tensors"]], list(range(51)))

    def test_a_whole_match_is_not_lost_to_worse_ones_by_rows(self):
        good = {name: self.normal(9, 48) for name in ("norm", "branch", "sum")}
        calls = self.by_rows(good["norm"], "f") + [dump("c", good["branch"])] + self.by_rows(2 * good["branch"], "f")
        step = self.judge(good, calls)[0]
        self.assertEqual((self.partners["c"], step["name"], step["partner"]), ("branch", "y", "sum"))

    def test_a_short_row_that_is_wrong_at_its_peak_is_not_taken_for_clipped(self):
        good = {f"l{n}": self.normal(9, 48) for n in range(8)}
        bad = {name: self.noisy(x, 2e-3 if name >= "l6" else 1e-5) for name, x in good.items()}
        bad["l6"][4, good["l6"][4].argmax()] = good["l6"][4].max() + 0.5
        good["l6"][4, good["l6"][4].argmax()] += 1
        steps = self.judge(good, [call for x in bad.values() for call in self.by_rows(x, "f")])
        self.assertEqual([step["partner"] for step in steps[:1]], ["l6"])

    def test_one_short_row_of_many_proves_no_cause(self):
        good = {"norm": self.normal(9, 48), "scores": self.normal(9, 14)}
        calls = self.by_rows(good["norm"], "f") + self.by_rows(np.tile(good["scores"][8, ::-1], (9, 1)), "g")
        self.assertEqual([(s["partner"], s["cause"]) for s in self.judge(good, calls)], [("scores", "unknown")])


class Recurrent(Verdict):
    """A port that dumps each elementwise step, and takes its branches in another order than the reference."""

    def forward(self, weights, x, order, noise=0, bug=None):
        """Gives the port's function, the reference's name if it has the tensor, and the values."""
        out = []

        def keep(func, name, x, spoil=None):
            out.append((func, name, (spoil or self.normal)(*x.shape) if name and name == bug else x))
            return out[-1][2]

        for n, layer in enumerate(weights):
            h, made = keep("norm", f"{n}.norm", x / x.std(1, keepdims=True) * (1 + layer["o"][0])), {}
            for name in order:
                term = keep("multiply", None, h * (1 + layer[name][0]))
                other = np.roll(h, 1, 0) * layer[name][1] * 4
                mixed = keep("add", f"{n}.{name}_mix", term + other, lambda *_, t=term, o=other: t - o)
                made[name] = keep("matmul", f"{n}.{name}", self.noisy(mixed @ layer[name], noise))
                if name == "r":
                    keep("sigmoid", None, 1 / (1 + np.exp(-9 * np.roll(made[name], 1, 1))))
            r, k, v = (made[name].reshape(8, 4, 12) for name in "rkv")
            y = keep("matmul", f"{n}.wkv", np.einsum("thi,shi,ts,shj->thj", r, k, np.tri(8), v).reshape(8, 48))
            y = y.reshape(8, 4, 12)
            y = keep("group_norm", f"{n}.heads", (y / np.sqrt(y.var(2, keepdims=True) + 1)).reshape(8, 48))
            x = keep("add", f"{n}.out", x + keep("matmul", f"{n}.o", self.noisy(y @ layer["o"], noise)))
        return out

    def marked(self, noise, bug=None):
        """Gives the reference's name for the dump that is marked, or the function if it has none."""
        weights = [{name: self.normal(48, 48) / 7 for name in "rkvo"} for _ in range(3)]
        x = self.normal(8, 48)
        good = {name: values for _, name, values in self.forward(weights, x, "vrk") if name}
        port = self.forward(weights, x, "krv", noise, bug)
        steps = self.judge(good, [dump(func + "_out", values[at], func=func)
                                  for at in range(8) for func, _, values in port])
        func, name, _ = port[(steps[0]["line"] - 1) % len(port)] if steps else [None] * 3
        return name or func

    def test_noise_that_grows_in_a_product_is_no_bug(self):
        self.assertEqual([self.marked(4e-5) for _ in range(8)], [None] * 8)

    def test_a_ruined_branch_is_placed_by_the_other_layers(self):
        for bug in "1.norm", "2.k", "1.r", "2.v", "1.o":
            self.assertEqual(self.marked(1e-14, bug), bug)

    def test_a_wrong_sum_is_blamed_and_not_its_term(self):
        for bug in "1.k_mix", "2.v_mix":
            self.assertEqual(self.marked(1e-14, bug), bug)


class ModuleInputs(Verdict):
    def blamed(self, change):
        """The port has `change` of the reference's b[input], then a right b, and then a bug in c."""
        good = {name: self.normal(256) for name in ("a", "b[input]", "b", "c", "d", "e")}
        bad = [change(x) if "[" in name else self.noisy(x, 0.05 * (name > "b")) for name, x in good.items()]
        return self.judge(good, [dump(port, x) for port, x in zip("uvwxyz", bad)])[0]["partner"]

    def test_a_dump_from_before_the_input_was_finished_takes_no_blame(self):
        self.assertEqual(self.blamed(lambda x: x * 5), "c")
        self.assertEqual(self.blamed(lambda x: self.normal(256)), "c")

    def test_a_stranger_is_not_held_against_an_input(self):
        good = {name: self.normal(size) for name, size in (("a", 256), ("b[input]", 128), ("b", 256), ("c", 256))}
        calls = [dump("u", good["a"]), dump("v", self.normal(128)),
                 dump("w", self.noisy(good["b"], 0.05)), dump("x", self.noisy(good["c"], 0.05))]
        step = self.judge(good, calls)[0]
        self.assertEqual((step["name"], [s["name"] for s in step["suspects"]]), ("w", ["b[input]", "v"]))

    def test_a_wrong_input_is_blamed(self):
        good = {name: self.normal(256) for name in ("a", "b[input]", "b", "c")}
        calls = [dump(port, self.noisy(x, 0.05 * (port != "u"))) for port, x in zip("uvwx", good.values())]
        self.assertEqual(self.judge(good, calls)[0]["partner"], "b[input]")


class Decoder(Verdict):
    """A small transformer. The port dumps each kernel's output under one of a few names."""
    TOKENS = (5, 9, 2, 9, 7, 1, 3, 8)

    def setUp(self):
        super().setUp()
        self.table, self.weights = self.normal(10, 64), self.normal(3, 6, 64, 64) / 8
        self.reference = {name: x[None] for _, name, x in self.forward(self.TOKENS) if name}

    def forward(self, tokens, noise=0, bug=None, where=()):
        """Yields the port's name, the reference's if it has the tensor, and the values."""
        out, at = [], np.arange(len(tokens))[:, None]

        def keep(port, name, x):
            out.append((port, name, self.noisy(bug(x) if name in where else x, noise)))
            return out[-1][2]

        def rope(x):
            z = (x[:, ::2] + 1j * x[:, 1::2]) * np.exp(1j * at * 1e4 ** -np.linspace(0, 1, 32))
            return keep("rotated", None, np.stack([z.real, z.imag], 2).reshape(x.shape))

        x = keep("x", "embed", self.table[list(tokens)])
        for n, w in enumerate(self.weights):
            h = keep("o", f"{n}.norm", x / np.sqrt((x * x).mean(1, keepdims=True)) * (1 + w[5, 0]))
            q, k, v = (keep("xout", f"{n}.{name}", h @ w[i]) for i, name in enumerate("qkv"))
            p = np.tril(np.exp(rope(q) @ rope(k).T / 8))
            x = x + keep("xout", f"{n}.wo", keep("heads", None, p / p.sum(1, keepdims=True) @ v) @ w[3])
            x = keep("x", f"{n}.out", x + keep("xout", f"{n}.mlp", np.tanh(x @ w[4]) @ w[5]))
        return out

    def port(self, tensors, prompt=1):
        spans = [slice(0, prompt)] + [slice(n, n + 1) for n in range(prompt, len(self.TOKENS))]
        return [dump(port, x[span], func=port) for span in spans for port, _, x in tensors]

    def test_a_correct_port_is_not_accused(self):
        for noise, prompt in (1e-14, 1), (1e-4, 1), (1e-4, 3):
            self.assertEqual(self.judge(self.reference, self.port(self.forward(self.TOKENS, noise), prompt)), [])
            self.assertEqual(len(self.json["tensors"]), len(self.reference) * len(self.TOKENS))
            self.assertLess(max(tensor["nmse"] for tensor in self.json["tensors"]), 300 * noise + 1e-11)

    def test_a_query_after_rope_is_not_the_one_before_it(self):
        tensors = [t for t in self.forward(self.TOKENS) if t[1] is None or t[1][2:] not in ("q", "k")]
        self.assertEqual(self.judge(self.reference, self.port(tensors)), [])
        self.assertNotIn("rotated", self.partners)

    def test_a_bug_is_placed_in_one_layer_or_the_first_of_all(self):
        bugs = [lambda x: x * 1.3, lambda x: x[:, ::-1], lambda x: x * (np.arange(64) < 56), lambda x: x * 9]
        for n, kernel in enumerate(["norm", "q", "v", "wo", "mlp"]):
            for m, bug in enumerate(bugs):
                where = [f"{layer}.{kernel}" for layer in ([1], [0, 1, 2])[(n + m // 2) % 2]]
                with self.subTest(where=where, bug=m):
                    tensors = self.forward(self.TOKENS, (1e-14, 1e-4)[m % 2], bug, where)
                    step = self.judge(self.reference, self.port(tensors))[0]
                    self.assertEqual(tensors[(step["line"] - 1) % len(tensors)][1], where[0])

    def test_the_position_shows_in_the_text_and_the_page(self):
        tensors = self.forward(self.TOKENS, 0, lambda x: x + (np.arange(8) >= 4)[:, None] * self.normal(64) / 5, ["1.wo"])
        step = self.judge(self.reference, self.port(tensors), "--report=page")[0]
        self.assertEqual((step["partner"], step["cause"]), ("1.wo", "from position 4"))
        self.assertRegex(self.out, r"1\.wo +\|\.{4}[89]{4}\|.*<- largest jump")
        self.assertRegex(Path("page").read_text(), r"class=marked.*?grid>(<b class=exact></b>){4}<b style")

    def test_an_error_that_grows_out_of_the_noise_has_no_known_start(self):
        good = {f"l{n}": self.normal(12, 1024) for n in range(7)}
        growth = [0.001, 0.001, 0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.04, 0.06, 0.08, 0.1]
        bad = [dump(name, self.noisy(x[at], growth[at] if name > "l4" else 0.001))
               for at in range(12) for name, x in good.items()]
        step = self.judge(good, bad)[0]
        self.assertEqual((step["name"], step["cause"]), ("l5", "unknown"))

    def test_nothing_is_blamed_once_the_inputs_part(self):
        self.assertEqual(self.judge(self.reference, self.port(self.forward((*self.TOKENS[:5], 4, 0, 6), 1e-4))), [])
        self.assertEqual(self.json["inputs_differ_from"], 5)
        self.assertIn("the inputs differ from here on", self.out)

    def test_steps_of_one_name_are_the_rows_of_its_array(self):
        h = np.arange(1.0, 13).reshape(1, 3, 4)
        calls = [dump(name, factor * row) for row in h[0] for name, factor in (("h", 1), ("logits", 2))]
        self.assertEqual(self.judge({"h-0": h, "logits-0": 2 * h[:, -1:]}, calls), [])
        self.assertEqual([(t["line"], t["nmse"]) for t in self.json["tensors"]], [(1, 0), (3, 0), (5, 0), (6, 0)])


unittest.main()

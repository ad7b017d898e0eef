"""The chart, the jump and the HTML page."""
import os
import re
import unittest
from html.parser import HTMLParser
from pathlib import Path

from runs import DiffTest, dump
from support import skip

try:
    import numpy as np
except ImportError:
    skip("numpy")


class Chart(DiffTest):
    def layers(self, errors, *options):
        """Gives each layer random noise of that NMSE, and returns the marked ones."""
        chance = np.random.default_rng(1)
        x = chance.normal(size=256)
        self.diff([dump(f"l{n}", x) for n in range(len(errors))],
                  [dump(f"l{n}", x + chance.normal(0, e ** 0.5, 256)) for n, e in enumerate(errors)], *options)
        return re.findall(r"^  (\S+) .*<- largest jump$", self.out, re.M)

    def test_the_jump_is_marked_whatever_the_tolerance_or_the_range(self):
        good = [np.array([r, r / 2, 0]) for r in (1, 1000, 1, 1, 1, 1)]
        bad = [x + [0, 0.4 * (n == 4), 0.005 * x[0]] for n, x in enumerate(good)]
        for options in [], ["-a0.1"], ["-r0.01"], ["--nmse=1e-3"]:
            self.diff(*([dump(f"layer{n}", x) for n, x in enumerate(run)] for run in (good, bad)), *options)
            self.assertIn("t.name=layer4", self.out.splitlines()[0])
            self.assertRegex(self.out, r"\n  layer4 .*<- largest jump\n")
            self.assertEqual(self.out.count("<-"), 1)

    def test_noise_is_no_jump_where_it_starts_or_as_it_grows(self):
        self.assertEqual(self.layers([0, 1e-14, 7e-3, 1e-2, 2e-2, 5e-2]), [])
        self.assertIn("No error stands out from noise. It enters at l2", self.out)
        self.assertEqual(self.layers([1e-5] + [1e-3] * 80 + [1e-2] + [2e-2] * 9), [])
        self.assertRegex(self.out, r"(?s)\n  l81 +\|.*It enters at l81")
        self.assertEqual(self.layers([0, 0, 0, 0, 1e-13, 1e-12]), [])

    def test_a_small_error_in_a_run_of_floats_is_a_jump(self):
        self.assertEqual(self.layers([1e-14, 1e-14, 1e-13, 1e-13, 1e-6, 2e-6]), ["l4"])

    def test_what_blows_up_later_does_not_take_the_blame(self):
        self.assertEqual(self.layers([1e-5, 1e-5, 0.2, 0.3, 1e9, np.inf]), ["l2"])

    def test_a_few_wrong_elements_show_through_the_noise_of_many(self):
        chance = np.random.default_rng(1)
        good = chance.normal(size=200_000).astype("f4")
        bad = [good + chance.normal(0, 0.03, good.size).astype("f4") for _ in range(4)]
        bad[2][-3:] += 2
        self.diff(*([dump(f"l{n}", x) for n, x in enumerate(run)] for run in ([good] * 4, bad)))
        self.assertRegex(self.out, r"\n  l2 .*<- largest jump\n")

    def test_a_scalar_that_happens_to_be_near_zero_is_no_jump(self):
        self.diff([dump("x", [1.0, -1.0]), dump("sum", [0.01])], [dump("x", [1.02, -1.0]), dump("sum", [0.03])])
        self.assertNotIn("largest jump", self.out)

    def test_unnamed_tensors_get_a_row_each(self):
        self.diff(*([dump(None, [n, 9.0 if bad and n >= 2 else 1], f"layer={n} kind=conv") for n in range(4)]
                    for bad in (0, 1)))
        self.assertIn("First difference: changed f layer=2 kind=conv\n", self.out)
        self.assertEqual(re.findall(r"  f t layer=(\d) kind=conv \|", self.out), list("0123"))

    def test_a_long_chart_is_folded_around_the_culprit(self):
        for noise, folded in (0, "... 297 equal tensors"), (1e-6, "tensors, NMSE up to"):
            self.assertEqual(self.layers([noise] * 300 + [0.5] + [0.1] * 99), ["l300"])
            self.assertIn(folded, self.out)
            self.assertLess(self.out.count("\n"), 80)

    def test_names_alone_give_an_order_only_by_their_numbers(self):
        for names, marked in (["relu2", "conv10", "fc11"], True), (["norm", "attention", "ffn"], False):
            for side, values in ("good", [1, 1, 1]), ("bad", [1, 2, 2]):
                os.makedirs(f"{side}{marked}")
                for name, value in zip(names, values):
                    np.save(f"{side}{marked}/{name}", [value])
            self.assertEqual(self.tool(f"good{marked}", f"bad{marked}"), 1)
            self.assertEqual(re.findall(r"(\w+) +\|.*<-", self.out), ["conv10"] * marked)
            self.assertEqual("Neither side says in which order" in self.out, not marked)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def tall_bars(self):
        """For each set of bars, the indices of those above half height."""
        paths = [b["d"] for (_, a), (_, b) in zip(self.tags, self.tags[1:]) if a.get("class") == "bars"]
        return [[int(i) for i, height in re.findall(r"M(\d+)\.1 100v-(\d+)", d) if int(height) > 50] for d in paths]


class Pages(DiffTest):
    def test_the_bars_show_where_the_error_lies(self):
        good = np.zeros((1, 3, 5, 1024), "f4")
        bad = good.copy()
        bad[0, 1, 4, 7::8] = 1
        self.diff([dump("t", good, "t.layout=nchw")], [dump("t", bad.transpose(0, 2, 3, 1).copy(), "t.layout=nhwc")],
                  "--report=page")
        self.assertEqual(Page("page").tall_bars(), [[1], [4], list(range(1, 256, 2)), list(range(7, 64, 8))])

    def test_names_stay_text_and_nothing_is_fetched(self):
        name = "</title><script>alert(1)</script><img/src=//x>&amp;"
        self.diff([f'conv mode="{name}"', dump(f'"{name}"', [1.0, 2.0])],
                  ["conv mode=fast", dump(f'"{name}"', [1, np.nan])], "--report=page")
        page = Page("page")
        self.assertGreaterEqual(page.text.count(name), 3)
        self.assertRegex(page.text, r"(?s)Arguments that differ.*mode.*fast")
        for tag, attributes in page.tags:
            self.assertNotIn(tag, ("script", "img", "link"))
            self.assertTrue("src" not in attributes and attributes.get("href", "#")[0] == "#")

    def test_a_page_that_cannot_be_written_is_trouble(self):
        self.diff(["a"], ["a"])
        for path, part in ("no/page", "No such file"), ("/dev/full", "No space"), ("./bad.log", "overwrite"):
            self.assertEqual(self.tool("--report", path, "good.log", "bad.log"), 2)
            self.assertIn(part, self.err)


unittest.main()

"""What diff counts as a difference in one thread, and how it shows it."""
import os
import pty
import random
import subprocess
import unittest
from pathlib import Path

from runs import CHANGED, SAME, TOOL, DiffTest, log_of, scope
from support import ON_WINDOWS, skip_part

FRAME = [f"layer{i % 3} index={i}" for i in range(7)]


class Fields(DiffTest):
    def check(self, cases, *options):
        for good, bad, expected in cases:
            with self.subTest(good=good, bad=bad):
                self.assertEqual(self.diff([f"f {good}"], [f"f {bad}"], *options), expected)

    def test_addresses_are_alike_but_not_like_null_shapes_or_text(self):
        self.check([("p=0x7f10", "p=0x55aa00", SAME), ("p=0x7f10", "p=null", CHANGED),
                    ("p=[0x1000,null]", "p=[0x22000,null]", SAME),
                    ("p=[0x1000,null]", "p=[null,0x1000]", CHANGED),
                    ("n=[0x1,0x07f10]", "n=[0x2,0x07f10]", CHANGED), ("n=0x07f10", "n=0x07f11", CHANGED),
                    ("t.shape=0x3", "t.shape=0x4", CHANGED), ('s="0x10"', 's="0x20"', CHANGED),
                    ('msg="at 0x7f0011223344"', 'msg="at 0x550011223344"', SAME),
                    ('msg="flags 0x10"', 'msg="flags 0x20"', CHANGED),
                    ("a=1 b=2", "b=2 a=1", SAME), ("a=1", "a=1 b=2", CHANGED),
                    ("x.file=a", "x.file=b", CHANGED), ("arg.ts=1", "arg.ts=2", CHANGED)])

    def test_tolerances_apply_to_fractions_and_not_to_counts(self):
        self.check([("x=100", "x=100.9", SAME), ("x=100", "x=101.6", CHANGED),
                    ("x=0", "x=-0.4", SAME), ("x=0", "x=-0", SAME), ("x=1000", "x=1001", CHANGED),
                    ("x=[1,2.5]", "x=[1.1,2.4]", SAME), ("x=[1,2.5]", "x=[1,2.5,3]", CHANGED),
                    ("x=1+2i", "x=1.1+2.1i", SAME), ("x=nan", "x=1.5", CHANGED),
                    ("x=inf", "x=-inf", CHANGED), ("x=v1.1", "x=v1.2", CHANGED),
                    ('t.row="  9.99  1.00"', 't.row=" 10.00  1.01"', SAME)], "-r", "0.01", "-a", "0.5")
        self.check([("x=0.1", "x=0.10000001", CHANGED)])

    def test_statistics_stand_in_for_values(self):
        good = "t.min=-9 t.max=9 t.mean=1e-09 t.nan=0 t.zero=4 t.hash=xxh3:01"
        bad = "t.min=-9 t.max=9.001 t.mean=1e-05 t.nan=0 t.zero=5 t.hash=xxh3:02"
        self.check([(good, good[:-1] + "2", CHANGED)])
        self.check([(good, bad.replace("nan=0", "nan=1"), CHANGED), (good, bad, SAME)], "-r", "1e-3")
        self.assertIn("statistics alone: 1", self.out)

    def test_ignored_keys_take_their_members_along(self):
        self.check([("a.x=1 b.seed=1", "a.y=2 b.seed=2", SAME), ("ab=1", "ab=2", CHANGED),
                    ("v[0]=1", "v[0]=2", SAME), ("v0=1", "v0=2", CHANGED)],
                   "-i", "a,*.seed", "-i", "v[0]")


class Alignment(DiffTest):
    def test_the_report_has_places_scopes_and_only_what_differs(self):
        self.diff(scope("run frame=3", "conv k=3 name=c1 stride=1 bias=0x7f10", "pool"),
                  scope("run frame=3", "conv k=3 name=c1 stride=2 bias=null"), "-m", "all")
        self.assertEqual(self.out, """\
First difference: changed conv name=c1 k=3
  good  good.log:2  a.c:2
  bad   bad.log:2  a.c:3
  in    bad.log:1  run frame=3
    stride  1 -> 2
    bias    <address> -> null

Difference 2: missing pool
  good  good.log:3  a.c:2
  bad   not there after bad.log:2  a.c:3
  in    good.log:1  run frame=3

The runs differ. Lines: 2 same, 1 changed, 1 missing, 0 added
  changed  missing    added  function: keys
        1        0        0  conv: stride bias
        0        1        0  pool
""")

    def test_members_of_different_classes_are_different_functions(self):
        def run(name):
            return log_of(["configure size=3"]).replace("caller=", f"class={name} caller=")
        Path("good.log").write_text(run("Conv"))
        Path("bad.log").write_text(run("Pool"))
        self.assertEqual(self.tool("good.log", "bad.log"), 1)
        self.assertIn("missing Conv::configure size=3", self.out)

    def test_order_counts(self):
        self.assertEqual(self.diff(["a", "b", "c"], ["b", "a", "c"]), (0, 1, 1))

    def test_long_gaps_are_bridged(self):
        steps = [f"step n={n}" for n in range(3000)]
        self.assertEqual(self.diff(steps[:2000] + steps[2500:], steps[:100] + steps[900:]), (0, 800, 500))
        self.assertEqual(self.diff(FRAME * 50, FRAME * 9 + ["retry"] * 500 + FRAME * 41), (0, 0, 500))

    def test_a_change_before_a_crash_is_the_first_difference(self):
        self.assertEqual(self.diff(FRAME * 99, FRAME * 20 + ["layer0 index=9"] + FRAME[1:3], "-m2"),
                         (1, 550, 0))
        self.assertIn("good.log:141 ", self.out)
        self.assertIn("(the log ends there)", self.out)

    def test_gaps_are_found_among_lines_that_all_differ_a_little(self):
        good, bad = ([f"{call} x={n}.{digit}" for n, call in enumerate(FRAME * 60)] for digit in "12")
        self.assertEqual(self.diff(good, bad[:100] + bad[105:], "-a", "0.2"), (0, 5, 0))

    def test_scattered_edits_are_counted_exactly(self):
        for seed in range(30):
            chance = random.Random(seed)
            good = FRAME * 100 if seed % 2 else [f"f{chance.randrange(4)} x={n}" for n in range(700)]
            bad, expected = list(good), [0, 0, 0]
            for at in sorted(chance.sample(range(5, 690, 11), 12), reverse=True):
                edit = chance.randrange(3)
                expected[edit] += 1
                bad[at:at + 1] = [[bad[at] + " y=1"], [], [good[0] + " z=1", bad[at]]][edit]
            self.assertEqual(self.diff(good, bad), tuple(expected), seed)


class Command(DiffTest):
    def test_a_log_may_be_piped_and_untidy(self):
        self.diff(FRAME, FRAME)
        untidy = "hello\n" + "".join(f"app[1]: {line}\r\n" for line in log_of(FRAME).splitlines())
        self.assertEqual(self.tool("good.log", "-", input=untidy), 0)

    def test_quiet_gives_only_the_status(self):
        self.diff(["a"], ["b"])
        self.assertEqual((self.tool("-q", "good.log", "bad.log"), self.out), (1, ""))

    def test_dropped_and_truncated_lines_are_reported(self):
        self.diff(["f x=1 truncated=true"], ["paramlog msg=lost dropped=7", "f x=1 truncated=true"])
        self.assertIn("bad.log: lines that the logger dropped: 7", self.err)
        self.assertIn("good.log: truncated lines", self.err)

    def test_trouble_is_status_2_and_no_verdict(self):
        self.diff(FRAME, FRAME)
        Path("empty").touch()
        for arguments, part in [("good.log", "two logs"), ("good.log none", "none"), ("- -", "only one"),
                                ("empty good.log", "empty"), ("-r -1 a b", "tolerance"),
                                ("-a nan a b", "tolerance"), ("-m x a b", "whole number"),
                                ("-i a, a b", "empty key"), ("--bad-dumps no a b", "no directory")]:
            self.assertEqual((self.tool(*arguments.split()), self.out), (2, ""))
            self.assertIn(part, self.err)

    def test_a_file_name_cannot_drive_the_terminal(self):
        if ON_WINDOWS:
            return skip_part("a control character in a name", "a system that allows one")
        self.diff(["a"], ["b"])
        os.rename("bad.log", "\x1b[2J\x9b")
        self.assertEqual(self.tool("good.log", "\x1b[2J\x9b"), 1)
        self.assertIn("\\u001b[2J\\u009b", self.out)

    def test_only_a_terminal_gets_colour(self):
        if ON_WINDOWS:
            return skip_part("colour", "a terminal without Wine's own escapes")
        self.diff(["a x=1"], ["a x=2"])
        for refusal, coloured in ("", True), ("1", False):
            screen, terminal = pty.openpty()
            subprocess.run([TOOL, "diff", "good.log", "bad.log"], stdout=terminal,
                           env={**os.environ, "TERM": "xterm", "NO_COLOR": refusal})
            self.assertEqual(b"\x1b[" in os.read(screen, 4096), coloured)
            os.close(screen)
            os.close(terminal)


unittest.main()

"""diff reads the files that NumPy writes, finds the errors that NumPy finds, and trusts no stale file."""
import os
import shutil
import sys
import unittest
from pathlib import Path

from runs import CHANGED, SAME, DiffTest

try:
    import numpy as np
except ImportError:
    print("SKIP: needs numpy")
    sys.exit(77)


def line(path, hash, more=""):
    return [f"f t.name=out{more} t.hash=xxh3:{hash:016x} t.file={path}"]


class Dumps(DiffTest):
    def arrays(self, good, bad, *options):
        np.save("a.npy", good)
        np.save("b.npy", bad)
        return self.files(*options)

    def files(self, *options):
        return self.diff(line("a.npy", 1), line("b.npy", 2), *options)

    def test_each_type_and_byte_order_is_read(self):
        for code in "b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8".split():
            for order in "<>":
                good = np.zeros((3, 50, 70), order + code)
                bad = good.copy()
                value = {"b": 1, "i": -100, "u": 200, "f": -0.375}[code[0]]
                bad[2, 41, 5] = value
                self.assertEqual(self.arrays(good, bad), CHANGED)
                self.assertIn(f"1 of 10500, most at [2,41,5]: 0 -> {value}\n", self.out)

    def test_every_half_float_has_its_value(self):
        halves = np.arange(65536, dtype="u2").view("f2")
        self.assertEqual(self.arrays(halves, halves.astype("f4")), SAME)

    def test_later_versions_and_scalars_are_read(self):
        for name, version in ("a", 2), ("b", 3):
            with open(f"{name}.npy", "wb") as file:
                np.lib.format.write_array(file, np.array(2**62 + version), (version, 0))
        self.assertEqual(self.files(), CHANGED)
        self.assertIn(f"most at []: {2**62 + 2} -> {2**62 + 3}", self.out)

    def test_the_tolerance_is_that_of_isclose(self):
        chance = np.random.default_rng(1)
        good = chance.normal(0, 3, 9000)
        bad = good + chance.normal(0, 1e-3, 9000)
        self.assertEqual(self.arrays(good, bad, "-r", "1e-3", "-a", "1e-4"), CHANGED)
        self.assertIn(f"differ: {np.sum(~np.isclose(bad, good, 1e-3, 1e-4))} of", self.out)
        excess = (abs(good - bad) / (1e-4 + 1e-3 * abs(good))).max()
        self.assertIn("|" + "#" * round(18 + 3 * np.log10(excess)) + " ", self.out)
        self.assertIn(f" {abs(good - bad).max():8.2g}  <- starts here", self.out)
        self.assertEqual(self.files("-a", "0.01"), SAME)
        self.assertIn("|=====", self.out)

    def test_values_that_are_not_finite_match_only_their_like(self):
        self.assertEqual(self.arrays([np.nan, np.inf, 0.0], [np.nan, np.inf, -0.0]), SAME)
        self.assertEqual(self.arrays([1, np.inf, 1], [np.nan, 1, 1], "-r", "9"), CHANGED)
        self.assertIn("2 of 3, most at [0]: 1 -> nan", self.out)

    def test_unusable_files_are_named_and_the_hashes_decide(self):
        good = np.ones((2, 3), "f4")
        for bad, part in [(good.T.copy(), "different shapes"),
                          (good.astype("U1"), "elements are not"), (good, "of another run")]:
            self.assertEqual(self.arrays(good, bad), CHANGED)
            self.assertIn(part, self.err)
        for damage, part in [(lambda: os.truncate("b.npy", 130), "b.npy: it is cut short"),
                             (lambda: Path("b.npy").write_text("text"), "no .npy"),
                             (lambda: os.remove("b.npy"), "No such file")]:
            damage()
            self.assertEqual(self.files(), CHANGED)
            self.assertIn(part, self.err)
            self.assertIn("could not be compared: 1", self.out)

    def test_one_file_for_both_runs_proves_nothing(self):
        np.save("a.npy", [1.0])
        self.assertEqual(self.diff(line("a.npy", 1), line("./a.npy", 2)), CHANGED)
        self.assertIn("both runs name the same file", self.err)

    def test_a_file_must_have_the_logged_hash(self):
        self.arrays([1.0], [2.0])
        self.diff(line("a.npy", 1, " t.dtype=f64"), line("b.npy", 2, " t.dtype=f64"))
        self.assertIn("a.npy does not have the hash in good.log", self.err)

    def test_the_user_may_say_where_the_files_are(self):
        self.arrays([1.0], [2.0])
        for name in "ab":
            os.mkdir(name)
            shutil.move(f"{name}.npy", f"{name}/x y.npy")
        self.diff(line('"/gone/x y.npy"', 1), line('"/gone/x y.npy"', 2), "--good-dumps=a", "--bad-dumps=b")
        self.assertIn("[0]: 1 -> 2", self.out)


unittest.main()

"""The files of PARAMLOG_DUMP: their names, the budget, text, and failure."""
import os
import resource
import subprocess
import unittest
from pathlib import Path

from harness import DRIVER, DriverTest, np


def files():
    return sorted(str(p) for p in Path().rglob("*") if p.is_file() and p.parts[0] != "inputs")


class Dumps(DriverTest):
    def setUp(self):
        super().setUp()
        self.x = np.random.default_rng(1).normal(0, 1, (2, 4, 5, 3)).astype("f4")
        self.script = self.dense(self.x, "nhwc")

    def test_nothing_is_written_without_a_directory(self):
        stats, *dumps = self.run_driver(self.script + "stats dump set dump_dir a set dump_dir none dump")
        self.assertEqual((dumps, files()), ([stats, stats], []))

    def test_names_are_unique_and_the_same_in_each_run(self):
        script = f"set dump_dir a/b/ {self.script} dump name {b'conv.1'.hex()} dump dump"
        expected = ["a/b/main-0.npy", "a/b/conv.1-0.npy", "a/b/conv.1-1.npy"]
        for _ in range(2):
            self.assertEqual([line["file"] for line in self.run_driver(script)],
                             [os.path.abspath(name) for name in expected])
            self.assertEqual(files(), sorted(expected))

    def test_forked_children_have_the_same_names_in_each_run(self):
        lines = self.run_driver(f"set dump_dir . {self.script} name {b'x'.hex()} fork 1 dump fork 2 dump")
        expected = ["x-0.fork1.npy", "x-0.npy", "x-1.fork2.npy", "x-2.fork2.fork1.npy", "x-1.npy"]
        self.assertEqual([os.path.basename(line["file"]) for line in lines], expected)
        self.assertEqual(files(), sorted(expected))

    def test_processes_that_share_a_directory_keep_their_files(self):
        with subprocess.Popen(DRIVER, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as first:
            print("set output stdout set dump_dir out", self.script, "dump", file=first.stdin, flush=True)
            self.assertIn("out/main-0.npy", first.stdout.readline())
            script = "set dump_dir out " + self.dense(self.x + 1) + "dump"
            second, = self.run_driver(script)
        self.assertRegex(second["file"], r"/main-0\.pid\d+\.npy$")
        np.testing.assert_array_equal(np.load("out/main-0.npy"), self.x)
        np.testing.assert_array_equal(np.load(second["file"]), self.x + 1)
        self.assertEqual(self.run_driver(script)[0]["file"], os.path.abspath("out/main-0.npy"))

    def test_a_name_cannot_leave_the_directory(self):
        names = [b"../x", b"..", b"a/b", b"a b", b"-rf", b"%p\n\xff", b"n" * 400, b"n" * 401]
        self.run_driver("set dump_dir a/b " + self.script + "".join(f"name {n.hex()} dump " for n in names))
        stems = ["_._x-0", "_.-0", "a_b-0", "a_b-1", "_rf-0", "_p__-0", "n" * 128 + "-0", "n" * 128 + "-1"]
        self.assertEqual(files(), sorted(f"a/b/{stem}.npy" for stem in stems))

    def test_a_link_in_the_place_of_a_dump_is_not_followed(self):
        Path("precious").write_text("kept")
        os.symlink("precious", "main-0.npy")
        self.run_driver("set dump_dir . " + self.script + "dump")
        self.assertEqual(Path("precious").read_text(), "kept")
        np.testing.assert_array_equal(np.load("main-0.npy"), self.x)

    def test_the_budget_is_never_passed(self):
        small = self.dense(np.zeros(4, "u1"))
        large = self.dense(np.zeros(1024, "f4"))
        lines = self.run_driver(f"set dump_dir . set dump_limit 12K {large} dump dump {small} dump dump")
        self.assertEqual(["dump_limit" in line.get("error", "") for line in lines], [False, True, False, True])
        self.assertEqual([os.path.getsize(name) for name in files()], [4224, 132])
        self.assertEqual(lines[1]["hash"], lines[0]["hash"])

    def test_tiny_tensors_take_about_the_limit_of_the_disk(self):
        tiny = self.dense(np.zeros(1, "u1"))
        for name in ["npy", "text"]:
            self.run_driver(f"set dump_dir {name} set dump_format {name} set dump_limit 256K {tiny}" + " dump" * 300)
            kib = int(subprocess.check_output(["du", "-sk", name]).split()[0])
            self.assertTrue(100 < kib <= 256 + 8, (name, kib))

    def test_text_that_passes_the_budget_leaves_nothing_and_costs_nothing(self):
        failed, written = self.run_driver(
            f"set dump_dir . set dump_format text set dump_limit {4 * 4096} {self.script} dump set dump_batch 1 dump")
        self.assertIn("main-0: it would exceed dump_limit", failed["error"])
        self.assertEqual(sorted(os.listdir()), ["inputs", "main-1"])
        self.assertEqual(len(os.listdir(written["file"])), 3)

    def test_text_replaces_the_planes_of_an_earlier_run_and_nothing_else(self):
        script = "set dump_dir . set dump_format text " + self.script
        self.run_driver(script + "dump")
        Path("main-0/b0_f0.txt.notes").touch()
        self.run_driver(script + "set dump_batch 1 set dump_channel 2 dump")
        self.assertEqual(files(), ["main-0/b0_f0.txt.notes", "main-0/b1_f2.txt"])

    def test_a_failed_write_leaves_nothing_and_costs_no_budget(self):
        large = self.dense(np.zeros(50000, "f4"))
        failed, written = self.run_driver(
            f"set dump_dir . set dump_limit 196K {large} dump {self.script} dump",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100000, 100000)))
        self.assertRegex(failed["error"], "cannot write .*main-0.npy: .*large")
        self.assertEqual(("file" in failed, "error" in written, files()), (False, False, ["main-1.npy"]))

    def test_a_directory_that_cannot_be_made_is_named(self):
        line, = self.run_driver("set dump_dir inputs/1/out " + self.script + "dump")
        self.assertRegex(line["error"], "inputs/1/out/main-0.npy: .*directory")

    def test_text_has_a_file_for_each_batch_and_channel(self):
        choices = [("all", "all"), (1, "all"), ("all", 2), (0, 1)]
        *lines, lacking = self.run_driver("set dump_dir . set dump_format text " + self.script + "".join(
            f"set dump_batch {b} set dump_channel {c} dump " for b, c in choices + [(2, 0)]))
        for line, (batch, channel) in zip(lines, choices, strict=True):
            planes = [(b, c) for b, c in np.ndindex(2, 3) if batch in ("all", b) and channel in ("all", c)]
            self.assertEqual(len(os.listdir(line["file"])), len(planes))
            for b, c in planes:
                np.testing.assert_array_equal(np.loadtxt(f"{line['file']}/b{b}_f{c}.txt", "f4"), self.x[b, :, :, c])
        self.assertIn("chosen batch", lacking["error"])


if __name__ == "__main__":
    unittest.main()

"""Either side may be arrays, as NumPy, PyTorch and safetensors write them."""
import itertools
import json
import os
import re
import shutil
import subprocess
import unittest
import zipfile
from pathlib import Path

from runs import TOOL, DiffTest
from support import SOURCE, skip, skip_part

try:
    import numpy as np
except ImportError:
    skip("numpy")

SAMPLES = SOURCE / "tests/tool/reader/samples"
VALUES = np.array([[1, 2, 4], [0, 6, 3]], "f4")


def needs(package):
    if os.environ[f"with_{package}"] == "yes":
        return lambda test: test
    skip_part("some formats", package)
    return unittest.skip(package)


class Figures(DiffTest):
    def arrays(self, good, bad, *options):
        np.save("a.npy", good)
        np.save("b.npy", bad)
        return self.tool(*options, "a.npy", "b.npy")

    def test_they_are_those_of_numpy(self):
        chance = np.random.default_rng(1)
        for types, count, scale in [("f4 f4", 200_003, 1), ("f8 f4", 5000, 1e6), ("f4 f2", 70_000, 1),
                                    ("f4 i1", 4096, 30), ("f4 f4", 4096, 1e30), ("f4 f4", 4096, 1e-30)]:
            x = chance.normal(0, scale, count)
            good, bad = map(np.ndarray.astype, (x, x + chance.normal(0, scale / 20, count)), types.split())
            self.assertEqual(self.arrays(good, bad), 1)
            good, bad = good.astype("f8"), bad.astype("f8")
            error = bad - good
            found = re.search(r"nmse (.*), cosine (.*), largest error (.*)", self.out).groups()
            np.testing.assert_allclose(float(found[0]), error @ error / (good @ good), 5e-3)
            np.testing.assert_allclose(float(found[1]), good @ bad / np.sqrt(good @ good) / np.sqrt(bad @ bad), 2e-6)
            np.testing.assert_allclose(float(found[2]), abs(error).max(), 5e-3)
            self.assertIn(f"{np.count_nonzero(error)} of {count}, most at [{abs(error).argmax()}]", self.out)

    def test_nmse_is_a_tolerance(self):
        self.assertEqual(self.arrays([3.0, 4.0], [3.0, 4.5], "--nmse=0.0101"), 0)
        self.assertEqual(self.arrays([3.0, 4.0], [3.0, 4.5], "--nmse=0.0099"), 1)

    def test_no_nmse_hides_what_it_cannot_measure(self):
        for good, bad in ([1, 1.0], [1, np.nan]), ([0.0], [1e-9]), ([1e200], [2e200]), ([1e-200], [2e-200]):
            self.assertEqual(self.arrays(good, bad, "--nmse=0.5"), 1, good)
        self.assertEqual(self.arrays([-np.inf, 1], [-np.inf, 1.01], "--nmse=1e-3"), 0)

    def test_integers_of_either_sign_are_exact(self):
        self.assertEqual(self.arrays(np.array([2**62], "i8"), np.array([2**62 + 1], "u8")), 1)

    def test_dimensions_of_one_do_not_count_but_others_do(self):
        self.assertEqual(self.arrays(VALUES, VALUES.reshape(1, 2, 1, 3)), 0)
        self.assertEqual(self.arrays(np.zeros((0, 3)), np.zeros((0, 3))), 0)
        self.assertEqual(self.arrays(VALUES, VALUES.reshape(6)), 1)
        self.assertIn("shape  2x3 -> 6", self.out)
        self.assertEqual(self.arrays(VALUES, VALUES.T.copy()), 2)
        self.assertIn("2x3 and 3x2; to transpose them, give --good-layout", self.err)

    def test_every_order_of_the_axes_is_matched(self):
        chance = np.random.default_rng(2)
        good = chance.integers(100, size=(2, 5, 131, 67)).astype("f4")
        bad = good.copy()
        bad[1, 3, 130, 9] = -1
        for n, order in enumerate(itertools.permutations(range(4))):
            stored = bad.transpose(order).astype(["i1", ">f2", "f4", "f8"][n % 4], "CF"[n % 5 % 2])
            layout = "".join("nchw"[axis] for axis in order)
            self.arrays(np.asarray(good, order="CF"[n % 3 % 2]), stored, "--good-layout=NCHW", "--bad-layout", layout)
            index = ",".join(str((1, 3, 130, 9)[axis]) for axis in order)
            self.assertIn(f"1 of {good.size}, most at [{index}]: {good[1, 3, 130, 9]:g} -> -1\n", self.out)


class Formats(DiffTest):
    def folder(self, name, **arrays):
        os.mkdir(name)
        for key, array in arrays.items():
            np.save(f"{name}/{key}", array)

    @needs("yajl")
    def test_each_type_that_pytorch_saves_with_safetensors(self):
        names = re.findall(r'"(\w+)":\{"dtype', (SAMPLES / "torch.safetensors").read_text("latin1"))
        self.folder("same", **{name: VALUES != 0 if name == "bool" else VALUES for name in names})
        self.assertEqual(self.tool("same", SAMPLES / "torch.safetensors"), 0)
        self.assertIn("No difference. Tensors: 17 same", self.out)

    @needs("yajl")
    def test_complex_numbers_are_read_as_two_floats(self):
        self.folder("odd", **{"complex64": VALUES.astype("c8"), 'né "x"': VALUES})
        self.assertEqual(self.tool("odd", SAMPLES / "odd.safetensors"), 0, self.out)
        good = VALUES * (1 + 2j)
        np.save("a.npy", good.astype("c8"))
        good[1, 2] += 1j
        np.save("b.npy", np.asfortranarray(good.astype(">c16")))
        self.assertEqual(self.tool("a.npy", "b.npy"), 1)
        self.assertIn("1 of 12, most at [1,2,1]: 6 -> 7", self.out)

    @needs("yajl")
    def test_a_folder_of_shards_is_read_and_an_odd_type_spoils_no_other(self):
        os.mkdir("shards")
        for name, dtype in ("a", "F32"), ("b", "F32"), ("c", "F4"):
            header = json.dumps({name: {"dtype": dtype, "shape": [2, 3], "data_offsets": [0, 24]}}).encode()
            Path(f"shards/{name}.safetensors").write_bytes(len(header).to_bytes(8, "little") + header + VALUES.tobytes())
        self.folder("all", a=VALUES, b=VALUES, c=VALUES)
        self.assertEqual(self.tool("all", "shards"), 2)
        self.assertIn("c.safetensors[c]: its elements are not", self.err)
        self.assertIn("Cannot tell. Tensors: 2 same, 1 not compared", self.out)

    def test_other_formats_are_named(self):
        np.save("x.npy", [1])
        os.mkdir("set")
        for name, hint in ("set/output_0.pb", "ONNX"), ("model", "GGUF"), ("out.bin", "numpy.fromfile"):
            Path(name).write_bytes((b"GGUF" if hint == "GGUF" else b"") + VALUES.tobytes())
            self.assertEqual(self.tool("x.npy", name), 2)
            self.assertIn(hint, self.err)
        self.assertEqual(self.tool("x.npy", "set"), 2)
        self.assertIn("ONNX", self.err)

    @needs("libzip")
    def test_what_numpy_saves_of_ml_dtypes(self):
        self.folder("same", bfloat16=VALUES, float8_e5m2=VALUES, float8_e4m3fn=VALUES)
        self.assertEqual(self.tool("same", SAMPLES / "ml_dtypes.npz"), 2)
        self.assertIn("[float8_e4m3fn]: its header does not say which type", self.err)
        self.assertIn("2 same", self.out)

    @needs("libzip")
    def test_compressed_arrays_in_either_order(self):
        big = np.arange(300 * 400, dtype="f4").reshape(300, 400)
        np.savez("good", transposed=VALUES, big=VALUES)
        self.assertEqual(self.tool("good.npz", SAMPLES / "numpy.npz"), 0)
        np.savez_compressed("good", x=np.asfortranarray(big))
        big[299, 7] = 0
        np.savez_compressed("bad", x=big)
        self.assertEqual(self.tool("good.npz", "bad.npz"), 1)
        self.assertIn("1 of 120000, most at [299,7]", self.out)

    @needs("libzip")
    @needs("yajl")
    def test_a_damaged_file_is_named_and_never_passes(self):
        np.save("x.npy", np.ones(99))
        np.savez("x.npz", x=np.ones(99))
        shutil.copyfile(SAMPLES / "torch.safetensors", "x.safetensors")
        for name in "x.npy", "x.npz", "x.safetensors":
            whole = Path(name).read_bytes()
            damaged = [b"", whole[:5], whole[:40], whole[:-1], whole[:9] + b"\xff" * 200 + whole[209:]]
            damaged += [whole.replace(b"\xf0", b"\xf1", 1) if name == "x.npz" else whole + b"more"]
            for content in damaged:
                Path("bad" + name).write_bytes(content)
                self.assertEqual(self.tool(name, "bad" + name), 2, content)
                self.assertIn("bad" + name, self.err)

    @needs("libzip")
    def test_other_files_get_a_hint(self):
        np.save("x.npy", [1])
        with zipfile.ZipFile("model.pt", "w") as archive:
            archive.writestr("model/data.pkl", "")
        os.mkdir("empty")
        self.diff(["f x=1"], ["f x=1"])
        for name, hint in ("model.pt", "torch.save"), ("empty", "no .npy"), ("bad.log", "PARAMLOG_DUMP_DIR"):
            self.assertEqual(self.tool("x.npy", name), 2)
            self.assertIn(hint, self.err)

    def test_memory_does_not_grow_with_the_tensors(self):
        def peak(rows):
            for name, fortran in ("a.npy", False), ("b.npy", True):
                np.lib.format.open_memmap(name, "w+", "f4", (rows, 2048), fortran)
            return int(subprocess.run(["/usr/bin/time", "-f%M", TOOL, "diff", "-q", "a.npy", "b.npy"],
                                      check=True, capture_output=True).stderr)
        self.assertLess(peak(4096), peak(256) + 2048)


unittest.main()

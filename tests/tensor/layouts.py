"""Where elements are: plain and blocked layouts, and descriptions that must not be read."""
import itertools
import unittest

from harness import DriverTest, hash_of, np, pack, words


def blocked(array, order, blocks):
    """Stores an array in blocks, with -1 for padding. `blocks` are (axis, size), outermost first."""
    sizes = [[size for axis, size in blocks if axis == d] for d in range(array.ndim)]
    array = np.pad(array, [(0, -n % int(np.prod(s))) for n, s in zip(array.shape, sizes)],
                   constant_values=-1)
    parts = [(d, i) for d in range(array.ndim) for i in range(len(sizes[d]) + 1)]
    array = array.reshape([n for extent, s in zip(array.shape, sizes)
                           for n in (extent // int(np.prod(s)), *s)])
    inner = [(axis, 1 + sum(a == axis for a, _ in blocks[:i])) for i, (axis, _) in enumerate(blocks)]
    return array.transpose([parts.index(p) for p in [(d, 0) for d in order] + inner])


def counting(*shape):
    return np.arange(np.prod(shape), dtype="f4").reshape(shape)


class Layouts(DriverTest):
    def test_worked_offsets(self):
        cases = [("nchw", (2, 3, 4, 5), 120, [1, 1, 2, 3], 93),
                 ("bfyx", (2, 3, 4, 5), 120, [1, 1, 2, 3], 93),
                 ("nhwc", (2, 3, 4, 5), 120, [1, 1, 2, 3], 100),
                 ("byxf", (2, 3, 4, 5), 120, [1, 1, 2, 3], 100),
                 ("yxfb", (2, 3, 4, 5), 120, [1, 1, 2, 3], 81),
                 ("nChw8c", (2, 17, 5, 4), 960, [1, 9, 2, 3], 729),
                 ("OIhw8i8o", (16, 16, 3, 3), 2304, [9, 10, 1, 2], 2065),
                 ("OIhw4i16o4i", (16, 16, 1, 1), 256, [5, 6, 0, 0], 86),
                 ("bs_xs_xsv8_bsv8", (10, 12), 256, [9, 10], 209)]
        for tag, shape, stored, index, offset in cases:
            data = np.where(np.arange(stored) == offset, np.nan, 0).astype("f4").tobytes()
            line, = self.run_driver(self.tensor(data, "f32", shape) + f"blocking {tag} stats")
            self.assertEqual((line["first_nan"], np.prod(line["padded_shape"])), (index, stored), tag)

    def test_one_bit_channels_fill_whole_bytes_in_nhwc(self):
        data = pack((np.arange(32) == 18).astype("u1"), 1)
        lines = self.run_driver("set dump_dir . " + self.tensor(data, "bin", (1, 2, 2, 3), "nhwc") + "dump "
                                + self.tensor(data, "bin", (1, 3, 2, 2)) + "blocking nhwc dump")
        self.assertEqual([np.argwhere(np.load(line["file"])).tolist() for line in lines],
                         [[[0, 1, 0, 2]], [[0, 2, 1, 0]]])

    def test_cldnn_names(self):
        x, matrix = counting(19, 35, 3, 7), counting(19, 11)
        cases = [("fyxb", x, blocked(x, [1, 2, 3, 0], [])),
                 ("byxf_af32", x, np.pad(x.transpose(0, 2, 3, 1), [(0, 0)] * 3 + [(0, 29)])),
                 ("bf8_xy16", x, blocked(x.reshape(19, 35, 21), range(3), [(1, 8), (2, 16)])),
                 ("bs_xs_xsv8_bsv16", matrix, blocked(matrix, [0, 1], [(1, 8), (0, 16)])),
                 ("bs_x_bsv16", matrix, blocked(matrix, [0, 1], [(0, 16)])),
                 *((f"os_iyx_osv{n}", x, blocked(x, range(4), [(0, n)])) for n in (16, 32, 64)),
                 *((f"b_fs_yx_fsv{n}", x, blocked(x, range(4), [(1, n)])) for n in (4, 16, 32))]
        for name, values, stored in cases:
            line, = self.run_driver(self.tensor(stored.tobytes(), "f32", values.shape) + f"blocking {name} stats")
            self.assertEqual(line["hash"], hash_of(values), name)

    def test_irregular_names_that_only_onednn_3_has(self):
        x = counting(2, 25, 3, 2, 2)
        for name, values, stored in [("OhwI24o", x[0], blocked(x[0], [0, 2, 3, 1], [(0, 24)])),
                                     ("gOhwI24o", x, blocked(x, [0, 1, 3, 4, 2], [(1, 24)]))]:
            line, = self.run_driver(self.tensor(stored.tobytes(), "f32", values.shape) + f"blocking {name} stats")
            self.assertEqual(line["hash"], hash_of(values), name)

    def test_the_letters_of_a_name_follow_the_layout(self):
        x = counting(2, 11, 3, 4)
        data = blocked(x, range(4), [(1, 8)]).tobytes()
        line, = self.run_driver(self.tensor(data, "f32", (2, 3, 4, 11), "nhwc") + "blocking nChw8c stats")
        self.assertEqual(line["hash"], hash_of(x.transpose(0, 2, 3, 1)))

    def test_blocks_with_padding_and_strides_need_exactly_their_bytes(self):
        for before, extent, sign in itertools.product((0, 3, 9), (1, 5, 14), (1, -1)):
            x = counting(3, extent)
            stored = blocked(np.pad(x, [(0, 0), (before, 0)], constant_values=-1), [0, 1], [(1, 4)])
            stored = stored[:, ::sign].copy()
            used = np.flatnonzero(stored >= 0)
            offset = (stored.shape[1] - 1) * 4 * (sign < 0) - used[0]
            data = stored.ravel()[used[0]:used[-1] + 1].tobytes()
            lines = self.run_driver(self.tensor(data, "f32", x.shape) + words(
                "blocking aB4b padding 0 0", before, 0, "strides", stored[0].size, 4 * sign, "offset", offset,
                "size", len(data), "stats size", len(data) - 1, "stats size 9999 offset", offset - 1, "stats"))
            self.assertEqual(lines[0]["hash"], hash_of(x))
            self.assertTrue(all("overruns" in line["error"] for line in lines[1:]))

    def test_the_description_of_a_blocked_tensor(self):
        good, bad = self.run_driver("shape 4 2 17 5 4 blocking nChw8c describe blocking nChw8 describe")
        self.assertEqual([good["blocking"], good["padded_shape"], good["outer_strides"]],
                         ["nChw8c", [2, 24, 5, 4], [480, 160, 32, 8]])
        self.assertEqual(set(good) - set(bad), {"padded_shape", "outer_strides"})

    def test_bad_descriptions_say_why(self):
        most = 2**63 - 1
        cases = {"shape -1": "rank", "shape 9" + " 1" * 9: "rank", "shape 2 2 -3": "negative",
                 "dtype 0": "unknown", "dtype 999": "unknown", "dtype 35": "several values",
                 "dtype 4": "no scale", "scale 2 0 0 axis 1": "each channel", "scale 2 0 0 axis 2": "axis",
                 "zero_point 3 0 0 0 axis -1": "axis", "size 23": "overruns", "size 24 offset 1": "overruns",
                 "size 24 strides 3 -1": "overruns", "size 24 padding 0 0 0 1": "overruns",
                 f"shape 2 {2**32} {2**32}": "overflow", f"shape 2 {most} 0": "overflow",
                 f"strides {most} 1": "overflow", f"strides 1 {-most - 1}": "overflow",
                 f"offset {most}": "overflow", f"offset {-2**55}": "address space",
                 f"shape 2 {2**40} {2**40} strides 0 0": "overflow",
                 "blocking AB" + "65536a" * 11 + "2b": "overflow", "new dtype 1": "no data",
                 **{f"blocking {tag}": "blocking" for tag in (
                     "abc", "a", "aa", "aB", "ab8b", "aB0b", "aB8", "aB8c", "aB8B", "aB8bb", "nChw8c", "8",
                     "aB99999999999999999999b", "aB" + "1b" * 13, "bf8_xy16")}}
        script = self.dense(counting(2, 3))
        lines = self.run_driver("set dump_dir out " + "".join(f"{script} {c} stats grid dump " for c in cases))
        self.assertEqual(len(lines), 3 * len(cases))
        for line, case in zip(lines, np.repeat(list(cases), 3)):
            self.assertIn(cases[case], line.get("error", ""), case)
            self.assertFalse({"hash", "file"} & set(line))

    def test_an_empty_tensor_needs_no_data(self):
        line, = self.run_driver("dtype 1 shape 3 2 0 5 stats")
        self.assertEqual([line["zero"], line["hash"]], [0, hash_of(np.array([]))])


if __name__ == "__main__":
    unittest.main()

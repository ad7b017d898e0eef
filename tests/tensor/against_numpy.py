"""Statistics and .npy files against NumPy, and the hash against the xxHash library."""
import math
import unittest
from fractions import Fraction

from harness import BITS, QUANTIZED, DriverTest, decode, hash_of, np, pack, words


def random_codes(rng, dtype, count):
    bits = BITS[dtype]
    unsigned = f"u{(bits + 7) // 8}"
    codes = rng.integers(0, 2**bits, count, dtype=unsigned)
    if dtype in ("f16", "f32", "f64") and rng.random() < 0.7:
        codes = rng.normal(rng.choice([0, 1000]), 1, count).astype(f"f{bits // 8}").view(unsigned)
    codes[rng.random(count) < 0.05] = 0
    return codes


def random_shape(rng):
    rank = rng.integers(0, 9)
    largest = max(2, round(rng.choice([30, 20000]) ** (1 / max(rank, 1))))
    return tuple(int(n) for n in rng.integers(rng.random() > 0.03, largest + 2, rank))


def random_places(rng, shape):
    """The offset of each element in its storage, by NumPy's own views, and the driver's words."""
    way = rng.integers(0, 3) if shape else 0
    if way == 0:
        offset = int(rng.integers(0, 3))
        return np.arange(offset, offset + math.prod(shape)).reshape(shape), words("offset", offset)
    if way == 1:
        padding = rng.integers(0, 3, (len(shape), 2)) * (rng.random((len(shape), 1)) < 0.4)
        whole = shape + padding.sum(axis=1)
        inside = tuple(slice(p[0], p[0] + n) for p, n in zip(padding, shape))
        return np.arange(whole.prod()).reshape(whole)[inside], words("padding", padding)
    steps = rng.choice([1, 1, 1, -1, 2, -2, 0], len(shape))
    whole = np.maximum(np.abs(steps) * shape, 1)
    order = rng.permutation(len(shape))
    view = np.arange(whole.prod()).reshape(whole[order]).transpose(np.argsort(order))
    view = view[tuple(slice(None, None, step or 1) for step in steps)]
    first = int(view.flat[0])
    view = np.broadcast_to(view[tuple(slice(n) for n in shape)], shape)
    return view, words("offset", first, "strides", [s // view.itemsize for s in view.strides])


def quantize(rng, values):
    axis = int(rng.integers(0, values.ndim)) if values.ndim and values.size else None
    counts = [values.shape[axis] if axis is not None and rng.random() < 0.6 else 1 for _ in "so"]
    counts = [count if count <= 4096 else 1 for count in counts]
    scales = rng.uniform(0.01, 2, counts[0]).astype("f4")
    offsets = rng.integers(-128, 128, counts[1])
    real = "f4" if values.dtype.itemsize <= (4 if values.dtype.kind == "f" else 2) else "f8"
    along = [-1 if d == axis else 1 for d in range(values.ndim)]
    values = (values.astype(real) - offsets.astype(real).reshape(along)) * scales.astype(real).reshape(along)
    return np.asarray(values), words("scale", counts[0], scales.view("u4"), "zero_point", counts[1],
                                     offsets, "axis", axis or 0)


class AgainstNumpy(DriverTest):
    def check_stats(self, line, values, rounding):
        """`rounding` is how far, relatively, a value may be from the one that is summed."""
        self.assertNotIn("error", line)
        self.assertEqual([line["nan"], line["inf"], line["zero"]],
                         [np.isnan(values).sum(), np.isinf(values).sum(), (values == 0).sum()])
        nans = np.argwhere(np.isnan(values))
        self.assertEqual(line.get("first_nan"), nans[0].tolist() if len(nans) else None)
        finite = values[np.isfinite(values)]
        if not finite.size:
            self.assertFalse({"min", "max", "mean", "std"} & set(line))
            return
        read = finite.dtype.type
        self.assertEqual([read(line["min"]), read(line["max"])], [finite.min(), finite.max()])
        wide = finite.astype(np.longdouble)
        self.assertLessEqual(abs(float(line["mean"]) - wide.mean()), (1e-12 + rounding) * abs(wide).max())
        self.assertLessEqual(abs(float(line["std"]) - wide.std()),
                             1e-10 * wide.std() + (1e-18 + rounding) * abs(wide).max())

    def check_cases(self, cases):
        lines = self.run_driver("set dump_dir out " + "".join(case[0] + "dump\n" for case in cases))
        self.assertEqual(len(lines), len(cases))
        for line, (script, hashed, values) in zip(lines, cases):
            with self.subTest(script[:300]):
                scales_sums = hashed.itemsize == 1 and "quantization" in line
                self.check_stats(line, values, 2**-24 * scales_sums)
                self.assertEqual(line["hash"], hash_of(hashed))
                loaded = np.load(line["file"])
                self.assertEqual((loaded.dtype, loaded.shape), (values.dtype, values.shape))
                np.testing.assert_array_equal(loaded, values)

    def test_random_types_shapes_and_strides(self):
        rng = np.random.default_rng(1)
        cases = []
        for dtype in sorted(BITS) * 20:
            shape = random_shape(rng)
            places, script = random_places(rng, shape)
            storage = random_codes(rng, dtype, places.max(initial=0) + 1)
            data, skew = pack(storage, BITS[dtype]), int(rng.integers(0, 4))
            hashed, values = decode(dtype, np.asarray(storage[places]))
            script = self.tensor(bytes(skew) + data, dtype, shape, start=skew) + script
            script += words("size", len(data))
            if dtype in QUANTIZED or (dtype != "bool" and rng.random() < 0.15):
                values, more = quantize(rng, values)
                script += more
            cases.append((script, hashed, values))
        self.check_cases(cases)

    def test_every_code_of_every_narrow_type(self):
        cases = []
        for dtype, bits in BITS.items():
            if bits <= 16 and dtype not in QUANTIZED:
                codes = np.arange(2**bits).astype(f"u{(bits + 7) // 8}")
                cases.append((self.tensor(pack(codes, bits), dtype, codes.shape), *decode(dtype, codes)))
        self.check_cases(cases)

    def test_extreme_values(self):
        most, least = np.finfo("f8").max, 5e-324
        arrays = [np.array([most, most, -most]), np.array([least, 3 * least, 1e-310, 1e-305]),
                  np.repeat([1e-200, 0, 1, 1e119, 1e122, 1e300], 2048),
                  np.repeat([1e122, 1e119, 1e-200], 2048), np.array([1e-45, 3e-45, 0] * 9, "f4"),
                  np.array([3e38, -3e38, 3e38] * 9, "f4"), np.array([np.inf, -np.inf, 1] * 9, "f4"),
                  np.full(5000, np.nan, "f4"), np.r_[np.ones(4999), np.nan].astype("f4"),
                  np.array([2**64 - 1, 0], "u8"), np.array([-2**63, 2**63 - 1], "i8")]
        self.check_cases([(self.dense(a), a, a) for a in arrays])

    def test_bytes_with_any_scale_and_offset(self):
        cases = []
        for codes in np.full(40000, 255, "u1"), np.full(40000, -128, "i1"), np.arange(40000).astype("i1"):
            for scale, offset in [(1, 0), (0.1, 3), (0.1, 259), (2, -2**31), (-0.5, 1), (0, 1), (3e38, 0),
                                  (1e-45, 0), (np.nan, 0)]:
                scale = np.float32(scale)
                script = self.dense(codes) + words("scale 1", scale.view("u4"), "zero_point 1", offset)
                cases.append((script, codes, (codes.astype("f4") - np.float32(offset)) * scale))
        self.check_cases(cases)

    def test_quantized_bytes_are_summed_before_they_are_rounded(self):
        codes, scale = np.random.default_rng(5).integers(0, 256, 50000, "u1"), np.float32(0.1)
        line, = self.run_driver(self.dense(codes) + words("scale 1", scale.view("u4"), "zero_point 1 7 stats"))
        real = (codes.astype("f8") - 7) * float(scale)
        np.testing.assert_allclose([line["mean"], line["std"]], [real.mean(), real.std()], rtol=1e-14)

    def test_a_large_mean_does_not_hide_a_small_spread(self):
        noise = np.random.default_rng(2).integers(0, 4, 10000)
        arrays = [(2.0**23 + noise).astype("f4"), 2.0**52 + noise, 2**62 + noise, -2**62 + noise]
        for line, a in zip(self.run_driver("".join(self.dense(a) + "stats " for a in arrays)), arrays):
            self.assertAlmostEqual(line["std"], noise.std(), delta=1e-12)
            mean = float(Fraction(sum(map(int, a)), len(a)))
            self.assertAlmostEqual(line["mean"], mean, delta=math.ulp(mean))

    def test_simple_figures_are_exact(self):
        arrays = [np.arange(n, dtype="f4") for n in range(1, 200)]
        for line, a in zip(self.run_driver("".join(self.dense(a) + "stats " for a in arrays)), arrays):
            self.assertEqual([line["mean"], line["std"]], [a.mean(dtype="f8"), a.std(dtype="f8")])

    def test_the_hash_of_every_short_length_and_around_each_block(self):
        data = np.random.default_rng(4).integers(0, 256, 16500, "u1")
        sizes = [*range(330), *(block + n for block in (1024, 2048, 16384) for n in range(-66, 67))]
        lines = self.run_driver(self.dense(data) + "".join(f"shape 1 {n} stats " for n in sizes))
        self.assertEqual([line["hash"] for line in lines], [hash_of(data[:n]) for n in sizes])

    def test_a_hundred_million_elements(self):
        row = np.random.default_rng(3).normal(1e6, 0.5, 100000).astype("f4")
        line, = self.run_driver(self.tensor(row.tobytes(), "f32", (1000, 100000)) + "strides 0 1 stats")
        wide = row.astype(np.longdouble)
        self.assertAlmostEqual(line["mean"], wide.mean(), delta=2e-10)
        self.assertAlmostEqual(line["std"], wide.std(), delta=1e-12)


if __name__ == "__main__":
    unittest.main()

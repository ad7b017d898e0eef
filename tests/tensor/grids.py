"""PARAMLOG_GRID, against Python's own formatting."""
import unittest

from harness import DriverTest, np


def aligned(rows, precision):
    cells = [[f"{x:.{precision}f}" for x in row] for row in rows]
    width = max(len(cell) for row in cells for cell in row)
    return ["".join(cell.rjust(width + 2) for cell in row) for row in cells]


class Grids(DriverTest):
    def rows(self, script):
        head, *rows = self.run_driver(script + " grid")
        self.assertIn("shape", head)
        return [(r["batch"], r["channel"], r["y"], r["row"]) for r in rows]

    def test_every_layout_shows_the_same_planes(self):
        x = np.random.default_rng(1).normal(0, 30, (2, 3, 4, 5)).astype("f4")
        expected = [(*at, row) for at, row in zip(np.ndindex(2, 3, 4), aligned(x.reshape(-1, 5), 4))]
        orders = {(0, 1, 2, 3): "nchw oihw bfyx layout_unknown", (0, 2, 3, 1): "nhwc byxf ohwi",
                  (1, 2, 3, 0): "chwn fyxb", (2, 3, 1, 0): "yxfb hwio"}
        cases = [(x.transpose(order), name) for order, names in orders.items() for name in names.split()]
        deep = x.reshape(2, 3, 2, 2, 5)
        cases += [(deep, "ncdhw"), (deep.transpose(0, 2, 3, 4, 1), "ndhwc"), (x[:, None], "goihw")]
        for array, layout in cases:
            self.assertEqual(self.rows(self.dense(array, layout)), expected, layout)

    def test_low_ranks(self):
        x = np.array([[1, -20], [300, 4]], "i2")
        self.assertEqual(self.rows(self.dense(x)), [(0, 0, 0, "    1  -20"), (0, 0, 1, "  300    4")])
        self.assertEqual(self.rows(self.dense(np.array(2**64 - 1, "u8"))), [(0, 0, 0, f"  {2**64 - 1}")])
        self.assertEqual(self.rows(self.dense(x[:0])), [])
        one = "set grid_batch 1 set grid_channel 0 "
        self.assertEqual(self.rows(one + self.dense(x, "nc")), [(1, 0, 0, "  300")])
        self.assertEqual(self.rows(one + self.dense(x[:, :, None], "tnc")), [(1, 0, 0, "  -20    4")])

    def test_numbers_round_as_printf_does(self):
        rng = np.random.default_rng(2)
        x = np.stack([rng.normal(0, 1, 128) * 10.0 ** rng.integers(-12, 15, 128), np.arange(-64, 64) / 32,
                      *((np.arange(128) + 0.5) / 10**p for p in range(10)),
                      np.resize([np.nan, np.inf, -np.inf, -0.0, 1e-300, 0.99999999999], 128)])
        for precision in range(10):
            rows = self.rows(f"set grid_size 128 set grid_precision {precision} " + self.dense(x))
            self.assertEqual([row[3] for row in rows], aligned(x, precision))
        self.assertEqual(self.rows(self.dense(np.array([-3e38], "f4")))[0][3], "  -3e+38")

    def test_quantized_values_are_real(self):
        script = self.tensor(bytes([0, 13]), "qasymm8", (2,)) + f"scale 1 {0x3f000000} zero_point 1 10"
        self.assertEqual(self.rows(script)[0][3], "  -5.0000   1.5000")

    def test_what_is_left_out_is_counted(self):
        x = np.arange(6 * 11 * 5 * 7, dtype="i4").reshape(6, 11, 5, 7)
        rows = self.rows("set grid_size 3 " + self.dense(x))
        self.assertEqual(rows[:4], [(0, 0, 0, "     0     1  ...+4     6"), (0, 0, 1, "     7     8  ...+4    13"),
                                    (0, 0, 2, "  ...+2 rows"), (0, 0, 4, "    28    29  ...+4    34")])
        self.assertIn((5, 4, 0, "  ...+3 channels"), rows)
        self.assertIn((2, 0, 0, "  ...+2 batches"), rows)
        self.assertEqual(len(rows), 4 * (8 * 4 + 1) + 1)

    def test_a_batch_or_a_channel_can_be_chosen(self):
        script = self.dense(np.arange(6, dtype="u1").reshape(2, 3, 1, 1))
        self.assertEqual([r[3] for r in self.rows("set grid_batch 1 " + script)], ["  3", "  4", "  5"])
        self.assertEqual([r[3] for r in self.rows("set grid_channel 2 " + script)], ["  2", "  5"])
        line, = self.run_driver("set grid_channel 3 " + script + "grid")
        self.assertIn("chosen channel", line["error"])


if __name__ == "__main__":
    unittest.main()

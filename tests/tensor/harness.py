"""Runs driver.c, and knows each element type by its standard's definition."""
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import unittest

try:
    import numpy as np
    import xxhash
except ImportError as missing:
    print("SKIP: needs", missing.name)
    sys.exit(77)

np.seterr(all="ignore")
for setting in [name for name in os.environ if name.startswith("PARAMLOG_")]:
    del os.environ[setting]
DRIVER = shlex.split(os.environ.get("DRIVER", "")) or [
    os.environ["top_builddir"] + "/tests/tensor/driver"]


def enumerators(header):
    with open(f"{os.environ['top_srcdir']}/include/paramlog/{header}") as file:
        body = re.search(r"typedef enum \w+ \{(.*?)\}", file.read(), re.S).group(1)
    return {name.lower(): i for i, name in enumerate(re.findall(r"PARAMLOG_(\w+)", body))}


DTYPES = enumerators("data_type.h")
LAYOUTS = enumerators("data_layout.h")

NATIVE = dict(u8="u1", s8="i1", u16="u2", s16="i2", u32="u4", s32="i4", u64="u8", s64="i8",
              f16="f2", f32="f4", f64="f8", bool="?")
QUANTIZED = dict(qsymm8="i1", qasymm8="u1", qasymm8_signed="i1", qsymm8_per_channel="i1",
                 qsymm16="i2", qasymm16="u2")
# Exponent bits, mantissa bits, bias and the largest finite value.
NARROW = dict(f8_e3m4=(3, 4, 3, 15.5), f8_e4m3=(4, 3, 7, 240), f8_e4m3b11fnuz=(4, 3, 11, 30),
              f8_e4m3fn=(4, 3, 7, 448), f8_e4m3fnuz=(4, 3, 8, 240), f8_e5m2=(5, 2, 15, 57344),
              f8_e5m2fnuz=(5, 2, 16, 57344), f6_e2m3fn=(2, 3, 1, 7.5), f6_e3m2fn=(3, 2, 3, 28),
              f4_e2m1fn=(2, 1, 1, 6))
BITS = {name: 8 * np.dtype(code).itemsize for name, code in {**NATIVE, **QUANTIZED}.items()}
BITS.update({name: 1 + e + m for name, (e, m, _, _) in NARROW.items()},
            bin=1, s4=4, u4=4, bf16=16, f8_e8m0fnu=8)


def narrow_values(dtype, codes):
    e, m, bias, largest = NARROW[dtype]
    codes = codes.astype(np.int64)
    exponent, mantissa = codes >> m & 2**e - 1, codes % 2**m
    value = np.ldexp((exponent > 0) + mantissa / 2**m, np.maximum(exponent, 1) - bias)
    value = np.where(value > largest, np.where(mantissa == 0, np.inf, np.nan), value)
    value = np.where(codes >> e + m, -value, value)
    return np.where(dtype.endswith("uz") & (codes == 0x80), np.nan, value).astype("f4")


def decode(dtype, codes):
    """From unsigned codes: the array that is hashed, and the array that is dumped."""
    if dtype == "bool":
        return codes != 0, codes != 0
    if dtype == "s4":
        return 2 * (((codes.astype("i1") ^ 8) - 8).astype("i1"),)
    if dtype == "bf16":
        return codes, np.asarray(codes.astype("u4") << np.uint32(16)).view("f4")
    if dtype == "f8_e8m0fnu":
        return codes, np.where(codes == 255, np.nan, np.ldexp(1.0, codes.astype(int) - 127)).astype("f4")
    if dtype in NARROW:
        return codes, narrow_values(dtype, codes)
    return codes, codes.view({**NATIVE, **QUANTIZED}.get(dtype, "u1"))


def pack(codes, bits):
    if bits >= 8:
        return codes.tobytes()
    spread = np.unpackbits(codes[:, None], axis=1, bitorder="little")[:, :bits]
    return np.packbits(spread, bitorder="little").tobytes()


def hash_of(array):
    return "xxh3:" + xxhash.xxh3_64(array.tobytes()).hexdigest()


def words(*items):
    return " ".join(str(x) for item in items for x in np.ravel(np.array(item, dtype=object))) + " "


class DriverTest(unittest.TestCase):
    """Each test works in an empty directory."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        os.chdir(scratch.name)
        os.mkdir("inputs")
        self.inputs = 0

    def tensor(self, data, dtype, shape, layout="layout_unknown", start=0):
        self.inputs += 1
        with open(f"inputs/{self.inputs}", "wb") as file:
            file.write(data)
        return words("new data", f"inputs/{self.inputs}", start, "dtype", DTYPES[dtype], "layout",
                     LAYOUTS[layout], "shape", len(shape), shape)

    def dense(self, array, layout="layout_unknown"):
        dtype = next(name for name, code in NATIVE.items() if array.dtype == code)
        return self.tensor(array.tobytes(), dtype, array.shape, layout)

    def run_driver(self, script, **options):
        environment = dict(os.environ, PARAMLOG_FORMAT="json", PARAMLOG_OUTPUT="stdout")
        done = subprocess.run(DRIVER, input=script, text=True, stdout=subprocess.PIPE, check=True,
                              env=environment, **options)
        text = done.stdout.replace('"file":"Z:/', '"file":"/')  # Wine's name for the root
        return [json.loads(line)["args"]["t"] for line in text.splitlines()]

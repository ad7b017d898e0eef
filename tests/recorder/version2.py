"""The stored sample of version 2 opens whole, with the times and threads that the manual gives it.

Its process had two threads, took both paths, met unreadable memory, and died of SIGKILL."""

import gzip
import os
import struct
import subprocess
from datetime import datetime, timezone
from pathlib import Path

from support import SOURCE, Scratch

HERE = SOURCE / "tests/recorder"
BLOCK = 64 + 32768


def recover(data):
    Path("sample").write_bytes(data)
    tool = Path(os.environ["top_builddir"], "paramlog")
    return subprocess.run([tool, "recover", "sample"], capture_output=True, text=True, check=True).stdout


def records(data):
    """Each record's time, its thread, whether it is in ticks, and the place of its mark."""
    for block in range(64, len(data) - BLOCK + 1, BLOCK):
        contents, used = struct.unpack_from("<4s12xI", data, block)
        at = block + 64
        while contents == b"PLGR" and at < block + 64 + used:
            header, time = struct.unpack_from("<QQ", data, at)
            at += ((header & 0x7FFF) + 7) // 8 * 8
            if header >> 62 & 1:
                mark, at = at, at + 32
            thread, first_tick, first_ns, rate = struct.unpack_from("<4Q", data, mark)
            in_ticks = header >> 63
            yield first_ns + ((time - first_tick) * rate >> 32) if in_ticks else time, thread, in_ticks, mark


def stamps(text):
    return [(line.split()[0], line.split()[3]) for line in text.splitlines()]


def expected_stamps(data):
    def spelled(ns):
        return f"ts={datetime.fromtimestamp(ns // 10**9, timezone.utc):%Y-%m-%dT%H:%M:%S}.{ns % 10**9:09}Z"

    return [(spelled(time), f"tid={thread}") for time, thread, _, _ in sorted(records(data))]


with Scratch():
    sample = bytearray(gzip.decompress((HERE / "version2.rec.gz").read_bytes()))
    text = recover(sample)
    assert text == (HERE / "version2.recovered").read_text()
    assert stamps(text) == expected_stamps(sample)
    assert {in_ticks for _, _, in_ticks, _ in records(sample)} == {0, 1}

    # Other systems have thread ids of 64 bits.
    for place in {mark for _, _, _, mark in records(sample)}:
        sample[place + 7] = 0xF0
    assert stamps(recover(sample)) == expected_stamps(sample) != stamps(text)

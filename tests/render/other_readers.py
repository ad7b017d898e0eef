"""Random values, read back by go-logfmt, Miller, jq and Python: both formats carry the same."""

import codecs
import json
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import unicodedata
from pathlib import Path

GOPATH = "/usr/share/gocode"
PROGRAM = f"{os.environ['top_builddir']}/tests/support/random_lines"
codecs.register_error("each_byte", lambda error: ("\ufffd", error.start + 1))


def run(*command, stdin=None, **environment):
    return subprocess.run(command, input=stdin, env=os.environ | environment, check=True,
                          stdout=subprocess.PIPE).stdout


def lines_of(data):
    return data.decode().split("\n")[:-1]


class Number(str):
    """A number's own text."""


def unique(pairs):
    assert len(dict(pairs)) == len(pairs), pairs
    return dict(pairs)


def refuse(constant):
    raise AssertionError(f"bare {constant}")


def scalar(value):
    return value if isinstance(value, str) else json.dumps(value)


def flatten(key, value):
    if isinstance(value, list) and value and isinstance(value[0], dict):
        value = dict(enumerate(value))
    if isinstance(value, dict):
        return [pair for name, inner in value.items() for pair in flatten(f"{key}.{name}", inner)]
    if isinstance(value, list) and key.endswith(".dims"):
        return [(key, "x".join(value) or "scalar")]
    return [(key, f"[{','.join(value)}]" if isinstance(value, list) else scalar(value))]


def pairs_of(record):
    return [pair for key, value in record.items()
            for name, inner in (value.items() if key == "args" else [(key, value)])
            for pair in flatten(name, inner)]


def check_values(record, truth):
    bits, text = truth.split(" ")
    real = struct.unpack(">d", bytes.fromhex(bits))[0]
    assert repr(float(record["args"]["real"])) == repr(real)
    text = bytes.fromhex(text)
    if "truncated" not in record:
        assert record["args"]["text"] == text.decode(errors="each_byte")
        assert not isinstance(record["args"]["text"], Number)


def check_both_formats(logfmt, jsonl, truths, by_go):
    cut = 0
    assert len(truths) == len(by_go) == len(lines_of(jsonl)) == 1000
    for line in lines_of(logfmt) + lines_of(jsonl):
        assert len(line.encode()) < 32767
        assert not any(unicodedata.category(c) in ("Cc", "Zl", "Zp") for c in set(line)), line
    for line, flat, truth in zip(lines_of(jsonl), by_go, truths):
        record = json.loads(line, object_pairs_hook=unique, parse_constant=refuse, parse_int=Number,
                            parse_float=Number)
        check_values(record, truth)
        unique(flat)
        nested = pairs_of(record)
        # The formats differ in length, so they are cut at different fields.
        if ("truncated", "true") in (flat[-1], nested[-1]):
            cut += 1
            flat, nested = (pairs[:min(len(flat), len(nested)) - 1] for pairs in (flat, nested))
        assert flat == nested, [pair for pair in zip(flat, nested) if pair[0] != pair[1]][:1]
    assert 0 < cut < 100


def check_miller(logfmt, by_go):
    """Miller knows no escapes. Version 6.6 also keeps quotes, and splits at a space inside them."""
    plain = [(line, pairs) for line, pairs in zip(lines_of(logfmt), by_go)
             if "\\" not in line and line.count(" ") == len(pairs) - 1]
    assert len(plain) > 100
    text = "".join(f"{line}\n" for line, _ in plain).encode()
    output = run("mlr", "--idkvp", "--ifs", " ", "--ojsonl", "--no-auto-unflatten", "-S",
                 "cat", stdin=text)
    for line, (_, pairs) in zip(lines_of(output), plain, strict=True):
        read = json.loads(line, strict=False).items()
        assert [(key, value.strip('"')) for key, value in read] == pairs, line


def check_locale(logfmt):
    def without_identity(data):
        return re.sub(rb"ts=.*? func=|0x[0-9a-f]+", b"", data)

    run("localedef", "-i", "de_DE", "-f", "ISO-8859-1", "./comma")
    where = {"LOCPATH": os.getcwd(), "LC_ALL": "comma"}
    assert run("locale", "decimal_point", **where) == b",\n"
    run(PROGRAM, PARAMLOG_OUTPUT="comma.log", **where)
    for ours, theirs in zip(logfmt.split(b"\n"), Path("comma.log").read_bytes().split(b"\n"),
                            strict=True):
        assert b"truncated" in ours or without_identity(ours) == without_identity(theirs)


def main():
    missing = [name for name in ("go", "mlr", "jq", "localedef") if not shutil.which(name)]
    missing += [path for path in (f"{GOPATH}/src/github.com/go-logfmt", "/usr/share/i18n/locales")
                if not os.path.exists(path)]
    if missing:
        print("SKIP: needs", *missing)
        sys.exit(77)
    truths = lines_of(run(PROGRAM, LC_ALL="C", PARAMLOG_OUTPUT="a.log", PARAMLOG_OUTPUT2="a.json",
                          PARAMLOG_OUTPUT2_FORMAT="json", PARAMLOG_FIELDS="rank=3 model=a"))
    logfmt, jsonl = Path("a.log").read_bytes(), Path("a.json").read_bytes()
    by_go = [[tuple(pair) for pair in json.loads(line)] for line in lines_of(run(
        "go", "run", Path(__file__).with_name("logfmt_to_json.go"), stdin=logfmt, GO111MODULE="off",
        GOPATH=GOPATH, GOCACHE=f"{os.getcwd()}/cache"))]
    check_both_formats(logfmt, jsonl, truths, by_go)
    assert lines_of(run("jq", ".args.line", stdin=jsonl)) == [str(n) for n in range(1000)]
    check_miller(logfmt, by_go)
    check_locale(logfmt.replace(b" rank=3 model=a", b""))


__file__ = os.path.abspath(__file__)
with tempfile.TemporaryDirectory() as directory:
    os.chdir(directory)
    main()

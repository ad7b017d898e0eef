"""The logs, dumps and recorder files that each release wrote open whole with today's tool."""

import csv
import gzip
import json
import os
from pathlib import Path

from program import LOGS, RELEASES, build, expect, log, masked, tool
from support import Scratch, skip_part


def output(*arguments):
    """What a command prints, if it has nothing to warn of."""
    done = tool(*arguments)
    assert not done.stderr, (arguments, done.stderr)
    return done.stdout


def check_commands(release, part, name):
    """Python's reading of the part's JSON says what each command must find."""
    path = release.folder / f"{part}.{name}"
    text = path.read_text("utf-8")
    lines = (release.folder / f"{part}.json").read_bytes().splitlines()
    records = [json.loads(line) for line in lines]
    entries = [record for record in records if record.get("event") != "exit"]

    expect(output("show", f"--format={name}", path), text, f"show {path.name}")
    expect(output("grep", f"--format={name}", "level>=trace", path), text, f"grep {path.name}")
    if errors := [record for record in records if record["level"] == "error"]:
        assert output("grep", "level=error", path).count("\n") == len(errors)
    assert output("show", path).count(" tid=") == len(records)

    rows = csv.DictReader(output("stats", "--csv", path).splitlines())
    assert sum(int(row["calls"]) for row in rows) == len(entries)
    events = json.loads(output("trace", path))["traceEvents"]
    assert sum(event["ph"] in "BXi" for event in events) == len(entries)


def check_pretty(release, part):
    """A pretty log is for people, and no command reads it. `show` still draws the same trees."""
    # Unlike the library, `show` indents all that is in a scope.
    def unindented(text):
        return "\n".join(line.lstrip("| ") for line in masked(text).split("\n"))

    expect(unindented(output("show", release.folder / f"{part}.logfmt")),
           unindented(release.text(f"{part}.pretty")), f"show {part}.logfmt")


def build_with_other_data(release):
    """The program, but each tensor's last element is 4 where it was 3."""
    code = release.text("program.c").replace("3, 3};\n\n", "3, 4};\n\n", 1)
    Path("other").mkdir()
    Path("other/program.c").write_text(code.replace("7, 7};", "7, 9};"))
    return build("c", Path("other/program.c")).rename(Path("other/c").resolve())


def check_diff(release, same, other, name):
    """Today's run against the stored one. Only a stored dump can tell which element changed."""
    stored = release.folder
    arguments = ["diff", f"--good-dumps={stored}/npy", stored / f"calls.{name}", "log"]
    with Scratch():
        assert log(same, "calls", format=name)
        lines = Path("log").read_bytes().count(b"\n")
        assert f" {lines} same" in output(*arguments)
    with Scratch():
        assert log(other, "calls", format=name)
        report = tool(*arguments, "--max-count=all", status=1)
        dumps = len(list((release.folder / "npy").iterdir()))
        listed = report.stdout.partition("First difference")[2]  # the largest jump comes before
        assert listed.count("[1,1,0,1]: 3 -> 4") == dumps > 0, report.stdout


def check_recorder_files(release):
    samples = sorted(release.folder.glob("*.rec.gz"))
    assert samples
    for sample in samples:
        Path("sample").write_bytes(gzip.decompress(sample.read_bytes()))
        text = release.text(sample.name.replace(".rec.gz", ".recovered"))
        done = tool("recover", "sample")
        expect(done.stdout, text, sample)
        lines = text.count("\n")
        assert f" {lines} recovered, 0 overwritten, 0 dropped" in done.stderr
        as_json = tool("recover", "--format=json", "sample").stdout.splitlines()
        assert len([json.loads(line) for line in as_json]) == lines


readable = ["logfmt", "json"]
if os.environ["with_yajl"] != "yes":
    skip_part("reading JSON", "yajl")
    readable.remove("json")
for release in RELEASES:
    with Scratch():
        check_recorder_files(release)
        for part in LOGS:
            check_pretty(release, part)
            for name in readable:
                check_commands(release, part, name)
        other = build_with_other_data(release)
        same = build("c", release.folder / "program.c")
        for name in readable:
            check_diff(release, same, other, name)

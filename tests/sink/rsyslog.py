"""With the settings of docs/collectors.md, rsyslog brings two hosts' lines to a third, all and whole.

The three are processes of this test, which talk only to each other, on 127.0.0.1.
"""

import json
import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

from support import BUILD, SOURCE, Scratch, skip

RSYSLOGD = shutil.which("rsyslogd", path=f"{os.environ['PATH']}:/usr/sbin") or skip("rsyslog")
SENDER, COLLECTOR = re.findall(r"^```rsyslog\n(.*?)^```$", (SOURCE / "docs/collectors.md").read_text(),
                               re.MULTILINE | re.DOTALL)
FORMATS = {"alpha": "logfmt", "beta": "json" if os.environ["with_yajl"] == "yes" else "logfmt"}

AWKWARD = ["naïve 張量 🙂", 'tab\t"quote" back\\slash\r\n<13>next', "\x1b[31m\x7f %msg% #012 ", "é" * 8100]
BURST = [f"line {n}" for n in range(5000)]
# The first batch takes less than the limit and both take less than twice that, so a file is moved once.
BATCHES, SIZE_LIMIT = [AWKWARD + BURST, BURST + AWKWARD], "1280K"


def wait_until(condition, what):
    deadline = time.monotonic() + 120  # only so that a failure ends
    while not condition():
        assert time.monotonic() < deadline, f"{what}: {[lines(p) for p in Path().glob('*/messages')]}"
        time.sleep(0.02)


def lines(path):
    return path.read_bytes().split(b"\n")[:-1] if path.exists() else []


def start(stack, command, **options):
    process = stack.enter_context(subprocess.Popen(command, **options))
    stack.callback(process.kill)
    return process


def start_rsyslog(stack, host, settings, port):
    """The main file stands in for Debian's, and keeps rsyslog's own messages from the system's log."""
    home = Path.cwd() / host
    (home / "app").mkdir(parents=True)
    for shown, ours in {'"192.0.2.1"': '"127.0.0.1"', '"10514"': f'"{port}"', '"/var/log/': f'"{home}/'}.items():
        assert settings.count(shown) == 1, f"the page no longer has {shown} once"
        settings = settings.replace(shown, ours)
    (home / "paramlog.conf").write_text(settings)
    (home / "main.conf").write_text(f"""
        global(workDirectory="{home}" localHostname="{host}" net.enableDNS="off")
        include(file="{home}/paramlog.conf")
        action(type="omfile" file="{home}/messages")
        """)
    start(stack, [RSYSLOGD, "-n", "-iNONE", "-f", home / "main.conf"], env={"RSYSLOG_DFLT_LOG_INTERNAL": "1"})


def start_program(stack, host):
    settings = {"PARAMLOG_OUTPUT": f"{host}/app/%h-%p.log", "PARAMLOG_OUTPUT_SIZE": SIZE_LIMIT,
                "PARAMLOG_FIELDS": f"host={host}", "PARAMLOG_FORMAT": FORMATS[host], "PARAMLOG_MODE": "sync"}
    return start(stack, [BUILD / "tests/sink/log_input"], stdin=subprocess.PIPE, env=os.environ | settings)


def log(programs, texts):
    for program in programs:
        program.stdin.write("".join(f"{text}\0" for text in texts).encode())
        program.stdin.flush()


def collected(host):
    return Path(f"collector/hosts/{host}.log")


def wait_for_lines(count):
    wait_until(lambda: all(len(lines(collected(host))) >= count for host in FORMATS), f"no {count} lines")


with Scratch(), ExitStack() as stack:
    # A socket that does not listen keeps the port for the collector, and refuses connections until then.
    reserved = stack.enter_context(socket.socket())
    reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reserved.bind(("127.0.0.1", 0))
    port = reserved.getsockname()[1]

    for host in FORMATS:
        start_rsyslog(stack, host, SENDER, port)
    programs = [start_program(stack, host) for host in FORMATS]
    log(programs, BATCHES[0])
    wait_until(lambda: all(b"cannot connect" in b"".join(lines(Path(host, "messages"))) for host in FORMATS),
               "a host has not tried to connect")
    start_rsyslog(stack, "collector", COLLECTOR, port)
    wait_for_lines(len(BATCHES[0]))
    assert not list(Path().glob("*/app/*.1")), "a file was moved before rsyslog was known to have it open"

    log(programs, BATCHES[1])
    for program in programs:
        program.stdin.close()
        assert program.wait() == 0
    texts = BATCHES[0] + BATCHES[1]
    wait_for_lines(len(texts))

    for host in FORMATS:
        newer, older = sorted(Path(host, "app").iterdir())
        written = lines(older) + lines(newer)
        assert len(written) == len(texts) and max(map(len, written)) > 32_400
        assert sorted(lines(collected(host))) == sorted(written), f"the lines of {host} have changed"

    shown = subprocess.run([BUILD / "paramlog", "show", "--format=json", *map(collected, FORMATS)],
                           capture_output=True, check=True)
    assert not shown.stderr, shown.stderr
    # logfmt does not tell a constant field from an argument, so `host` may be in either place.
    records = [record | record["args"] for record in map(json.loads, shown.stdout.splitlines())]
    assert (sorted((r["host"], r["number"], r["text"], r["again"]) for r in records)
            == [(host, number, text, text) for host in FORMATS for number, text in enumerate(texts)])

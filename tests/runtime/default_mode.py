"""With only an output set, a returned call's line is in the file however a real process ends, and
the process is as it would be without us. A few tests show what async mode does in the same place."""

import os
import resource
import shlex
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path
from signal import SIGABRT, SIGINT, SIGSEGV, SIGTERM

from support import BUILD, SOURCE, Scratch, skip_part

LIBRARY = [f"-L{BUILD}/.libs", f"-Wl,-rpath,{BUILD}/.libs", "-lparamlog", "-pthread"]
CC = shlex.split(os.environ["CC"])
HARMLESS = {signal.SIGCHLD, signal.SIGCONT, signal.SIGURG, signal.SIGWINCH, signal.SIGSTOP,
            signal.SIGTSTP, signal.SIGTTIN, signal.SIGTTOU}
TERMINATING = signal.valid_signals() - HARMLESS - {signal.SIGKILL}
MANY = 3000


def link(name, *flags):
    return subprocess.run([*CC, "host.o", "-o", name, *flags, *LIBRARY]).returncode == 0


def compile_host(name, *flags):
    return subprocess.run([*CC, "-D_GNU_SOURCE", "-DPARAMLOG_ENABLED=1", f"-I{SOURCE}/include",
                           SOURCE / "tests/runtime/host.c", "-o", name, *flags]).returncode == 0


def default_signals():
    for number in TERMINATING:
        signal.signal(number, signal.SIG_DFL)


def expect(lines, status, command, **settings):
    """Runs a command, and checks its end and the number of its lines."""
    Path("app.log").write_text("")
    settings = {f"PARAMLOG_{key.upper()}": value for key, value in ({"output": "app.log"} | settings).items()}
    done = subprocess.run(command.split() if isinstance(command, str) else command, preexec_fn=default_signals,
                          env=os.environ | settings, capture_output=True, text=True, timeout=100)
    found = Path("app.log").read_text().count(" n=")
    assert (found, done.returncode) == (lines, status), (command, found, done)
    return done


def test_each_terminating_signal_keeps_every_line_and_ends_the_process():
    for number in TERMINATING:
        for mode in ("", "async"):
            expect(MANY, -number, f"./host log {MANY} send {number:d}", mode=mode)
    expect(10, -SIGTERM, f"./host log 10 send {SIGTERM:d}")
    expect(10, -SIGTERM, f"./host log 10 send {SIGTERM:d}", mode="async")
    expect(MANY, -SIGTERM, f"./host log {MANY} send-during-wait {SIGTERM:d}", mode="async")


def test_no_end_of_the_process_loses_a_line():
    expect(MANY, -signal.SIGKILL, f"./host log {MANY} send {signal.SIGKILL:d}")
    expect(MANY, 0, f"./host log {MANY} _exit 0")
    expect(MANY, 0, f"./host log {MANY} exec 0")


def test_only_a_host_that_asks_gets_the_writer_and_its_handlers():
    def count(what, words="", **settings):
        return int(expect(MANY, 0, f"./host {words} log {MANY} {what} 0", **settings).stdout)

    assert count("threads") == count("threads", overflow="drop") == 1
    assert count("handlers") == count("handlers", overflow="drop") == 0
    assert count("threads", f"handle {SIGSEGV:d}", mode="async") == 2
    assert count("handlers", mode="async") > 0


def test_a_bad_pointer_is_survived_at_any_line():
    expect(MANY, 0, f"./host log {MANY} log-text-at {0x7f10}")
    assert Path("app.log").read_text().endswith(' text="<unreadable 0x7f10>"\n')


def test_an_ignored_signal_stays_ignored():
    expect(MANY, 0, f"./host ignore {SIGTERM:d} log {MANY} send {SIGTERM:d}", mode="async")


def test_the_hosts_own_handler_loses_no_line():
    for before, pause, after in ((0, 0, MANY), (1, 0, 100), (100, 0, MANY), (MANY, 500, 100)):
        start = f"./host log {before} sleep {pause}"
        expect(before + after, SIGSEGV, f"{start} handle {SIGSEGV:d} log {after} fault 0")
        expect(before + after, SIGTERM, f"{start} handle {SIGTERM:d} log {after} send {SIGTERM:d}")
    expect(MANY + 100, SIGSEGV, f"./host log {MANY} handle {SIGSEGV:d} sleep 100 log 100 fault 0")


def test_a_host_finds_its_signals_at_their_default():
    expect(2 * MANY, SIGINT, f"./host log {MANY} handle-if-default {SIGINT:d} log {MANY} send {SIGINT:d}")


def test_a_child_that_is_killed_at_once_leaves_its_parent_alone():
    assert expect(MANY + 2000, 0, f"./host log {MANY} kill-children 20 threads 0", mode="async").stdout == "2"


def test_a_forked_child_may_leave_without_exit_handlers():
    expect(MANY, 0, f"./host fork 0 log {MANY} _exit 0")


def test_1000_threads_keep_every_line():
    for mode in ("", "async"):
        expect(300000, -SIGABRT, f"./host rounds 30 send {SIGABRT:d}", mode=mode)


def test_a_handler_that_gives_up_counts_the_lines_that_it_leaves():
    done = expect(0, -SIGTERM, f"./host hang 0 log 700 sleep 200 send {SIGTERM:d}", mode="async",
                  output2="callback")
    assert done.stderr.count("\n") == 1 and done.stderr.endswith(" dropped=700\n"), done.stderr


def test_a_sanitizers_report_loses_no_line():
    for name, act, report in (("address", "overflow-heap 8", "heap-buffer-overflow"),
                              ("undefined", "overflow-int 1", "signed integer overflow")):
        if compile_host(name, f"-fsanitize={name}", "-fno-sanitize-recover=all", *LIBRARY):
            assert report in expect(MANY, 1, f"./{name} log {MANY} {act}").stderr
        else:
            skip_part("a report", f"-fsanitize={name}")


def expect_of_python(lines, status, code):
    code = ("import ctypes, faulthandler, multiprocessing, os, signal\n"
            "def log(count): ctypes.CDLL('./libhost.so').log_lines(count)\n" + code)
    return expect(lines, status, [sys.executable, "-c", code])


def test_python_loses_no_line():
    expect_of_python(MANY, -SIGSEGV, f"faulthandler.enable(); log({MANY}); ctypes.string_at(0)")
    expect_of_python(MANY, -SIGSEGV, f"log({MANY}); faulthandler.enable(); ctypes.string_at(0)")
    expect_of_python(MANY, -SIGTERM, f"log({MANY}); signal.raise_signal(signal.SIGTERM)")
    done = expect_of_python(MANY, -SIGINT, f"log({MANY}); signal.raise_signal(signal.SIGINT)")
    assert "KeyboardInterrupt" in done.stderr
    for parent in ("", "log(0)\n"):
        expect_of_python(4 * MANY, 0, parent + "with multiprocessing.get_context('fork').Pool(4) as pool:"
                                               f" pool.map(log, [{MANY}] * 4)")


def test_a_python_that_is_started_late_still_gets_keyboard_interrupts():
    python = Path(sysconfig.get_config_var("LIBDIR"), sysconfig.get_config_var("INSTSONAME"))
    if ".so" not in python.name or not python.exists():
        return skip_part("an embedded Python", "libpython")
    assert compile_host("embedder", "-DWITH_PYTHON", python, f"-Wl,-rpath,{python.parent}", *LIBRARY)
    assert expect(MANY, 0, f"./embedder log {MANY} python 0").stdout == "interrupted"


def test_go_which_runs_no_exit_handlers_loses_no_line():
    if not shutil.which("go"):
        return skip_part("a runtime without exit handlers", "go")
    Path("main.go").write_text(f"""package main
        // void log_lines(int count);
        import "C"
        func main() {{ C.log_lines({MANY}) }}""")
    subprocess.run(["go", "build", "-o", "gopher", "main.go"], check=True, env=os.environ | {
        "GO111MODULE": "off", "GOCACHE": f"{os.getcwd()}/cache", "CGO_ENABLED": "1",
        "CGO_LDFLAGS": f"-L. -lhost -Wl,-rpath,{os.getcwd()}"})
    expect(MANY, 0, "./gopher")


with Scratch():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    assert compile_host("host.o", "-c", "-fPIC") and link("host") and link("libhost.so", "-shared")
    for test_name, test in list(globals().items()):
        if test_name.startswith("test_"):
            print(test_name, flush=True)
            test()

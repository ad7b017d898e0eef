"""What is particular to Windows, seen from outside: the ends of a process, paths, DLLs and the tool.
    behaviour.py PROGRAMS TOOL [TEST...]
PROGRAMS is a folder with host.exe, throws.exe and plug_in.dll. They and TOOL run under Wine."""
import contextlib
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

PROGRAMS, TOOL = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()
ALL = list(range(2000))
# Of an exit code, Wine gives the low byte.
ACCESS_VIOLATION, STACK_OVERFLOW = 0xC0000005 & 0xFF, 0xC00000FD & 0xFF
ENDINGS = dict(returns=0, fault_in_thread=ACCESS_VIOLATION, abort=3, _exit=5, ExitProcess=6,
               exit_in_thread=6, own_handler=42)


def start(*words, program="host.exe", **settings):
    environment = {name: value for name, value in os.environ.items() if "PARAMLOG_" not in name}
    environment.update({"PARAMLOG_" + key.upper(): value for key, value in settings.items()})
    return subprocess.Popen(["wine", PROGRAMS / program, *words], env=environment, stdin=subprocess.PIPE,
                            stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def is_stuck_in_wine(pid):
    """Wine kills the other threads as a process ends, and can then wait for ever for a mutex of its own
    that one of them held. That is a futex wait with glibc's value 2; a Windows program's own have 0."""
    if len(os.listdir(f"/proc/{pid}/task")) > 1:
        return False
    try:
        call = Path(f"/proc/{pid}/syscall").read_text().split()
    except OSError:  # it has just ended
        return False
    return call[:1] + call[2:4] == ["202", "0x80", "0x2"]


def await_output(process):
    for _ in range(90):
        with contextlib.suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=1)
        if is_stuck_in_wine(process.pid):
            print("SKIP: one ending needs a Wine that does not hang as it ends the process", flush=True)
            raise unittest.SkipTest("Wine hung")
    raise TimeoutError(f"{process.args} does not end")


def finish(process, status=0):
    with process:
        try:
            output, errors = await_output(process)
        finally:
            process.kill()
    if b"server_get_unix_fd: Assertion" in errors:  # a thread was killed as it talked to Wine's server
        print("SKIP: one ending needs a Wine that does not abort as it ends the process", flush=True)
        raise unittest.SkipTest("Wine aborted")
    assert process.returncode == status, (process.returncode, errors[-1000:])
    return output.decode(), errors.decode()


def run(*words, status=0, **settings):
    return finish(start(*words, **settings), status)


def tool(*words, status=0):
    return run(*words, program=TOOL, status=status)


def text_of(path):
    return Path(path).read_bytes().decode()


def numbers(text, key="n"):
    return [int(number) for number in re.findall(rf" {key}=(\d+)\n", text)]


class InScratch(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        os.chdir(scratch.name)

    def assert_counted(self, text):
        found = numbers(text)
        self.assertTrue(found == ALL, f"{len(found)} lines, ending {text[-300:]!r}")

    def lines_after(self, *words, mode, **options):
        log = Path("app.log")
        log.unlink(missing_ok=True)
        run(*words, mode=mode, output=log.name, **options)
        return tool("recover", log.name)[0] if mode == "recorder" else text_of(log)


class Endings(InScratch):
    def test_an_access_violation(self):
        for mode in "", "sync", "async", "recorder":
            with self.subTest(mode=mode):
                self.assert_counted(self.lines_after("end", "fault", mode=mode, status=ACCESS_VIOLATION))

    def test_a_stack_overflow(self):
        self.assert_counted(self.lines_after("end", "overflow", mode="async", status=STACK_OVERFLOW))

    def test_other_endings(self):
        for mode in "", "async", "recorder":
            for ending, status in ENDINGS.items():
                with self.subTest(mode=mode, ending=ending):
                    self.assert_counted(self.lines_after("end", ending, mode=mode, status=status))

    def test_an_end_that_cannot_be_seen(self):
        for mode, ending, status in (("sync", "TerminateProcess", 7), ("", "own_filter", 42),
                                     ("recorder", "TerminateProcess", 7)):
            with self.subTest(mode=mode, ending=ending):
                self.assert_counted(self.lines_after("end", ending, mode=mode, status=status))

    def test_while_other_threads_log(self):
        for mode in "sync", "async":
            for ending, status in ("returns", 0), ("fault", ACCESS_VIOLATION), ("ExitProcess", 6):
                with self.subTest(mode=mode, ending=ending):
                    text = self.lines_after("end_among_threads", ending, mode=mode, status=status)
                    self.assert_counted(text)
                    last = {}
                    for thread, other in re.findall(r" tid=(\d+) .* other=(\d+)\n", text):
                        self.assertEqual(int(other), last.get(thread, -1) + 1)
                        last[thread] = int(other)
                    self.assertEqual(len(last), 3)

    def test_an_uncaught_exception(self):
        text = self.lines_after(program="throws.exe", mode="async", status=3)
        self.assert_counted(text)
        self.assertIn(" shape=[1,1099511627776] name=é\n", text)
        self.assertIn("last", text.splitlines()[-1])


class Host(InScratch):
    def test_its_last_error_stays(self):
        for mode in "sync", "async", "recorder":
            with self.subTest(mode=mode):
                text = self.lines_after("errors", mode=mode, dump_dir="dumps")
                self.assertEqual(text.count(' msg="4 text"\n'), 600)
        self.assertIn("no/such.log", run("errors", output="no/such.log")[1])

    def test_threads_give_their_memory_back(self):
        for mode in "sync", "async":
            with self.subTest(mode=mode):
                self.assertEqual(self.lines_after("short_threads", mode=mode).count("\n"), 400)

    def test_bad_pointers_are_not_followed(self):
        self.assertRegex(run("bad_pointers")[1],
                         r' good=aaa guarded="<unreadable 0x\w+>" wild="<unreadable 0x10>"\n$')

    def test_a_plug_in_logs_as_it_comes_and_goes(self):
        text = self.lines_after("plug_in", "plug_in.dll", mode="async")
        self.assertGreater(len(text), 4 * 300 * 4000)
        stages = re.findall(r" when=(\w+) n=299\n", text)
        # A DLL with a copy of the library stays until the process ends.
        self.assertIn(" ".join(stages), ("load work unload load work unload", "load work work unload"))
        self.assertTrue(numbers(text) == list(range(300)) * len(stages))


class Files(InScratch):
    def test_streams_get_no_carriage_return(self):
        self.assert_counted(run("end")[1])
        self.assert_counted(run("end", output="stdout", mode="async")[0])
        self.assertEqual(run("end", output="NUL"), ("", ""))

    def test_paths_are_utf8(self):
        run("output_set_in_utf8")
        self.assert_counted(text_of("模型😀.log"))
        os.mkdir("журнал é")
        os.environ["RANK"] = "第一"
        run("end", output="журнал é\\%e{RANK}.log")
        self.assert_counted(text_of("журнал é/第一.log"))
        self.assert_counted(tool("grep", "n>=0", "журнал é\\第一.log")[0])

    def test_a_path_may_have_a_drive_and_be_long(self):
        folder = Path.cwd() / ("a" * 200) / ("b" * 200)
        folder.mkdir(parents=True)
        run("end", output="Z:" + str(folder / "app.log").replace("/", "\\"))
        self.assert_counted(text_of(folder / "app.log"))

    def test_a_file_is_rotated(self):
        for mode in "sync", "async":
            run("end", output=mode + ".log", output_size="150K", mode=mode)
            self.assert_counted(text_of(mode + ".log.1") + text_of(mode + ".log"))

    def test_a_closed_pipe_does_not_end_the_program(self):
        with start("end", output="stdout") as process:
            process.stdout.close()
            self.assertIn(b"paramlog: ", process.stderr.read())
        self.assertEqual(process.returncode, 0)

    def test_dumps_are_binary_and_have_names_that_windows_allows(self):
        names = {"k": "k-0", "K": "K-1", "a:b\\c|": "a_b_c_-0", "NUL": "NUL-0", "Aux.w.b": "Aux_w.b-0",
                 "com1.w": "com1_w-0", "conv.w": "conv.w-0", "com.w": "com.w-0"}
        lines = run("dump", *names, dump_dir="转储\\run", format="json")[1].splitlines()
        paths = [json.loads(line)["args"]["t"]["file"] for line in lines]
        self.assertEqual(paths, [f"Z:{Path.cwd()}/转储/run/{name}.npy" for name in names.values()])
        for path in paths:
            self.assertEqual(np.load(path[2:]).tolist(), [[10, 13, 10], [26, 0, 255]])

    def test_a_recorder_in_use_is_read_and_not_taken(self):
        first = start("end", "wait", mode="recorder", output="app.rec")
        try:
            first.stdout.readline()
            run("dump", "t", mode="recorder", output="app.rec")
            self.assert_counted(tool("recover", "app.rec")[0])
        finally:
            finish(first)


class Callers(InScratch):
    def test_a_source_path_has_slashes(self):
        self.assertIn(" caller=conv.c:3\n", run("place")[1])
        self.assertIn(" caller=C:/ops/cpu/conv.c:3\n", run("place", caller="path")[1])


class Tool(InScratch):
    def test_diff_finds_dumps_beside_their_logs(self):
        for name in "好", "坏":
            os.mkdir(name)
            os.chdir(name)
            run("dump", "conv", output="app.log", dump_dir="dumps")
            os.chdir("..")
        tool("diff", "好\\app.log", "坏\\app.log")
        np.save("坏/dumps/conv-0.npy", np.zeros((2, 3), "u1"))
        report = tool("diff", "--report", "报告.html", "好\\dumps", "坏\\dumps", status=1)[0]
        self.assertIn("conv-0", report)
        self.assertNotIn("\r", report + text_of("报告.html"))

    def test_a_bad_option_is_reported_as_the_commands(self):
        self.assertRegex(tool("diff", "--nonsense", status=2)[1], "^paramlog diff: .*nonsense\n")

    def test_it_says_what_it_lacks(self):
        for command in "describe", "instrument", "run":
            self.assertIn("not available on Windows", tool(command, "x", status=2)[1])


unittest.main(argv=[sys.argv[0], *sys.argv[3:]])

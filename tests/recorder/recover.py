"""mode=recorder and `paramlog recover`, from the outside."""

import json
import os
import resource
import signal
import subprocess
import tempfile
from pathlib import Path

from harness import BUILD, acknowledged, counts, last_counts, recover, start, wait_for_lines

BLOCK = 64 + 32768


def run(*arguments, status=0, **settings):
    """Gives the pid, and what the program wrote to stderr."""
    process = start(*arguments, stderr=subprocess.PIPE, **settings)
    messages = process.communicate()[1].decode()
    assert process.returncode == status, messages
    return process.pid, messages


def test_a_kill_in_mid_record_leaves_the_last_whole_records_of_every_thread():
    run(4, 50000, "kill", status=-signal.SIGKILL)
    text, messages = recover("app.rec")
    assert last_counts(text, 4) == acknowledged(4)
    recovered, overwritten, dropped = counts(messages)
    assert (recovered + overwritten, dropped) == (sum(acknowledged(4)), 0)
    assert recovered > 10000 and overwritten > 100000
    assert "did not reach" in messages and os.path.getsize("app.rec") == 1 << 20


def test_recovered_lines_are_those_that_async_mode_writes():
    def lines(text):
        return [line[line.index("func"):] for line in text.splitlines()]

    for form in ("logfmt", "json"):
        run(1, 6400, mode="async", output=form, format=form, fields="phase=1")
        run(1, 6400, fields="phase=1")
        assert lines(recover("--format", form, "app.rec")[0]) == lines(Path(form).read_text())
    assert "\n  thread" in recover("--format", "pretty", "app.rec")[0]


def test_a_live_file_can_be_read_and_is_not_taken_over():
    process = start(3, -1)
    try:
        wait_for_lines(process, 3, 50000)
        for _ in range(5):
            text, messages = recover("app.rec")
            assert all(last_counts(text, 3)) and "is running" in messages
        os.mkdir("second")
        os.chdir("second")
        pid, _ = run(1, 1, output="../app.rec")
        assert f"pid={pid} " in recover(f"../app.rec.pid{pid}")[0]
        assert f"pid={process.pid} " in recover("../app.rec")[0]
    finally:
        process.kill()
        process.wait()


def test_restarts_keep_crashed_runs():
    crashed = [run(1, 1, "kill", status=-signal.SIGKILL)[0] for _ in range(2)]
    good = [run(1, 1)[0] for _ in range(6)]
    for name, pid in zip(("", ".1", ".2", ".3"), (good[-1], good[-2], crashed[1], crashed[0])):
        assert f"pid={pid} " in recover(f"app.rec{name}")[0]


def test_good_runs_push_out_no_crashed_run_when_all_names_are_taken():
    crashed = [run(1, 1, "kill", status=-signal.SIGKILL)[0] for _ in range(4)]
    good = [run(1, 1)[0] for _ in range(3)]
    for name, pid in zip((".4", ".3", ".2", ".1", ""), crashed + good[-1:]):
        assert f"pid={pid} " in recover(f"app.rec{name}")[0]


def test_a_link_stays_and_its_target_is_moved_aside():
    os.mkdir("fast")
    os.symlink("fast/link", "app.rec")
    os.symlink("real.rec", "fast/link")
    pids = [run(1, 1)[0] for _ in range(2)]
    for name, pid in zip(("fast/real.rec.1", "fast/real.rec"), pids):
        assert f"pid={pid} " in recover(name)[0]
    assert os.path.islink("app.rec") and os.path.islink("fast/link")


def test_a_file_that_was_left_learns_of_the_exit_too():
    run(1, 1, "move")
    assert all("process exited" in recover(name)[1] for name in ("app.rec", "next.rec"))


def test_other_outputs_warn_and_do_not_lower_the_level():
    messages = run(1, 1, output_level="warn", output2="stderr")[1]
    assert messages.count("\n") == 1 and "output2 to output4 get no lines" in messages
    assert not os.path.exists("app.rec")


def test_lines_appended_in_another_mode_are_pointed_out():
    run(1, 1, recorder_size="1050K")
    assert "appended" not in recover("app.rec")[1]
    run(1, 1, mode="sync")
    text, messages = recover("app.rec")
    assert text.count("\n") == 1 and f"tail -c +{1050 * 1024 + 1} " in messages
    assert Path("app.rec").read_bytes()[1050 * 1024:].startswith(b"\nts=")


def test_a_forked_child_has_its_own_file():
    for output, childs in (("app.rec", "app.rec.pid{}"), ("%p.rec", "{}.rec")):
        pid, _ = run(1, 1, "fork", output=output)
        child = recover(output.replace("%p", str(pid)))[0].split("child=")[1].strip()
        text, _ = recover(childs.format(child))
        assert text.count("\n") == 1 and f"pid={child} tid={child} " in text


def test_the_files_of_ended_children_are_bounded_and_crashes_are_kept():
    parent = start(1, -1)
    try:
        wait_for_lines(parent, 1, 1)
        os.mkdir("child")
        os.chdir("child")
        live = start(1, -1, output="../app.rec")
        try:
            wait_for_lines(live, 1, 1)
            os.chdir("..")
            crashed = run(1, 1, "kill", status=-signal.SIGKILL)[0]
            Path("app.rec.pid1").write_text("someone else's")
            Path("app.rec.pid1.saved").write_bytes(Path(f"app.rec.pid{crashed}").read_bytes())
            good = []
            for age in range(12):
                good.append(run(2, 30000)[0])  # each fills its file
                os.utime(f"app.rec.pid{good[-1]}", (age, age))
        finally:
            live.kill()
            live.wait()
    finally:
        parent.kill()
        parent.wait()
    kept = {f"app.rec.pid{pid}" for pid in [live.pid, crashed, 1, "1.saved"] + good[-4:]}
    assert {path.name for path in Path().glob("app.rec.pid*")} == kept


def test_children_that_log_little_leave_small_files_and_the_next_run_limits_their_number():
    run(1, 1, "children")
    files = list(Path().glob("app.rec.pid*"))
    assert len(files) == 70 and all(file.stat().st_size < 70000 for file in files)
    assert all(counts(recover(file)[1]) == (1, 0, 0) for file in files[:3])
    run(1, 1, recorder_size="2M")
    assert len(list(Path().glob("app.rec.pid*"))) == 64


def test_settings_can_change_while_recording():
    run(1, 1, "switch", fields="phase=1")
    first, second = recover("app.rec")[0].splitlines()
    assert " phase=1 " in first and second.endswith("msg=recorded phase=2")
    assert Path("text.log").read_text().endswith("msg=written phase=2\n")


def test_more_threads_than_blocks_are_counted():
    run(40, 1)
    recovered, overwritten, dropped = counts(recover("app.rec")[1])
    assert dropped > 0 and (recovered + dropped, overwritten) == (40, 0)
    run(200, 1, recorder_size="16 MiB")
    assert counts(recover("app.rec")[1]) == (200, 0, 0)


def test_a_file_that_cannot_be_made_warns_and_lines_go_to_stderr():
    Path("notes").write_text("mine\n")
    for output, cause in (("notes", "another kind of file"), ("no/file", "No such file"),
                          ("stderr", "needs a path")):
        messages = run(1, 1, output=output)[1]
        assert messages.count(cause) == 1 and " thread=0 n=0 " in messages, messages
    assert Path("notes").read_text() == "mine\n"
    assert "recorder_size=1K" in run(1, 1, recorder_size="1K")[1]

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100000, limits[1]))
    messages = run(1, 1, output="big.rec")[1]
    resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "File too large" in messages and " n=0 " in messages and not os.path.exists("big.rec")


def test_a_cut_or_damaged_file_gives_what_is_left():
    run(2, 3000)
    whole, lines = Path("app.rec").read_bytes(), set(recover("app.rec")[0].splitlines())

    def recover_from(data, status=1):
        Path("bad.rec").write_bytes(data)
        text, messages = recover("bad.rec", status=status)
        return [line for line in text.splitlines() if "func=paramlog" not in line], messages

    for size in (64 + BLOCK + 64 + 1001, 3 * BLOCK + 3):
        found, messages = recover_from(whole[:size])
        assert found and set(found) < lines and f"cut short by {64 + 31 * BLOCK - size}" in messages
    found, messages = recover_from(whole[:3 * BLOCK] + b"\xff" * 4096 + whole[3 * BLOCK + 4096:])
    assert len(lines) > len(found) > len(lines) / 2 and "damaged blocks" in messages
    found, messages = recover_from(bytes(64) + whole[64:])
    assert len(found) == len(lines) and "header is damaged" in messages
    found, messages = recover_from(whole.replace(b"worker.c", b"wurker.c"))
    assert not found and f"lost their definition: {len(lines)}" in messages

    assert "is empty" in recover_from(b"", 2)[1]
    assert "not a flight recorder" in recover_from(b"ts=1 level=info\n" * 9000, 2)[1]
    assert "format version 3" in recover_from(whole[:8] + b"\3" + whole[9:], 2)[1]
    assert "No such file" in recover("missing", status=2)[1]


def test_any_value_and_the_largest_records_come_back():
    def without_identity(text):
        return [line[line.index("func="):] for line in text.split("\n")[:-1]
                if "0x" not in line and "truncated" not in line]

    for mode in ("async", "recorder"):
        subprocess.run([BUILD / "tests/support/random_lines"], check=True, stdout=subprocess.DEVNULL,
                       env=os.environ | {"PARAMLOG_MODE": mode, "PARAMLOG_OUTPUT": mode,
                                         "LC_ALL": "C"})
    text, messages = recover("recorder")
    assert counts(messages) == (1000, 0, 0) and "truncated=true" in text
    assert without_identity(text) == without_identity(Path("async").read_text())


for name, test in list(globals().items()):
    if name.startswith("test_"):
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as directory:
            os.chdir(directory)
            test()

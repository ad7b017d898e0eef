"""A code base with compile_commands.json: headers, --check, and files that cannot be changed."""
import json
import os
import shutil
import signal
import struct
import subprocess
import unittest
from pathlib import Path

from project import MARK, Project, calls, read, snapshot, write
from support import BUILD, skip_part

DESCRIBE = " --describe" if os.environ["with_libdw"] == "yes" else ""


def database(*commands):
    write("build/compile_commands.json", json.dumps([
        {"directory": str(Path("build").absolute()), "file": f"../{name}",
         "command": f"gcc -I../include {flags} -MD -MF x.d -o x.o -c ../{name}"}
        for name, flags in commands]))


class Builds(Project):
    def setUp(self):
        super().setUp()
        write("include/net.h", "#pragma once\nstatic inline int area(int w) { return w; }\n")
        write("src/a.c", '#include "net.h"\nint a(WIDTH x) { return area(x); }\n')
        write("src/b.c", '#include "net.h"\n#include <stdlib.h>\nint b(int y) { return y; }\n')
        write("include/net.h.gch", "not for clang")
        database(("src/a.c", "'-DWIDTH=long int' -fno-ipa-sra -Wlogical-op -Werror -Wfatal-errors"),
                 ("src/b.c", "-include ../include/net.h"), ("start.S", ""))

    def test_sources_and_their_headers_change_once(self):
        self.assertIn("3 added; 3 files changed", self.round_trip("-p build -f '*'").stderr)
        self.assertEqual(calls("include/net.h"), ["PARAMLOG(w)"])

    def test_folders_and_macros_are_given_as_to_a_compiler(self):
        for flags in "-Iinclude -DWIDTH=long", "-I include -D WIDTH=long":
            self.assertIn("1 added", self.instrument(f"-f a --diff {flags} src/a.c").stderr)

    def test_only_what_is_named_changes(self):
        for name, changed in ("src/a.c", 1), ("src", 2), ("include/net.h", 1), ("include", 1):
            said = self.instrument(f"-p build/compile_commands.json -f '*' --diff {name}")
            self.assertEqual(said.stdout.count(f"+++ b/{name}".encode()), changed)
            self.assertEqual(said.stdout.count(b"+++ "), changed)
            self.assertEqual("not named: 1, such as include/net.h" in said.stderr, "src" in name)
        write("src/c.c", "void c(void) {}\n")
        self.assertIn("src/c.c: left alone", self.instrument("-p build -f '*' src/c.c", 2).stderr)

    def test_a_file_that_does_not_parse_is_left_alone(self):
        database(("src/a.c", "-DWIDTH=int"), ("src/a.c", ""), ("src/b.c", ""))
        said = self.instrument("-p build -f '*'", 2).stderr
        self.assertIn("a.c:2:7: error: unknown type name 'WIDTH'", said)
        self.assertEqual((calls("src/a.c"), calls("src/b.c")), ([], ["PARAMLOG(y)"]))

    def test_one_call_must_suit_every_compilation(self):
        database(("src/a.c", "-DWIDTH=int"), ("src/a.c", "'-DWIDTH=char *'"))
        self.assertIn("a: left alone: its parameters differ", self.instrument("-p build -f a").stderr)

    def test_links_and_permissions_last(self):
        os.chmod("src/b.c", 0o751)
        os.symlink("src/b.c", "link.c")
        self.instrument("-f b link.c -- -Iinclude")
        self.assertTrue(Path("link.c").is_symlink())
        self.assertEqual((os.stat("src/b.c").st_mode & 0o777, calls("src/b.c")), (0o751, ["PARAMLOG(y)"]))

    def test_the_access_list_lasts(self):
        name, anyone = "system.posix_acl_access", 0xffffffff
        rows = [(1, 6, anyone), (2, 6, os.getuid()), (4, 0, anyone), (0x10, 6, anyone), (0x20, 0, anyone)]
        access = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *row) for row in rows)
        try:
            os.setxattr("src/b.c", name, access)
        except (OSError, AttributeError):
            return skip_part("access lists", "a file system that has them")
        self.instrument("-f b src/b.c -- -Iinclude")
        self.assertEqual((os.getxattr("src/b.c", name), calls("src/b.c")), (access, ["PARAMLOG(y)"]))

    def test_an_interrupt_leaves_no_file_behind(self):
        names = [f"many/s{i}.c" for i in range(60)]
        for name in names:
            write(name, "int f(int a) { return a; }\n")
        before = set(snapshot())
        with subprocess.Popen([BUILD / "paramlog", "instrument", "-f", "f", *names]) as tool:
            while tool.poll() is None and not any("paramlog-" in name for name in os.listdir("many")):
                pass
            tool.send_signal(signal.SIGTERM)
        self.assertEqual(set(snapshot()), before)

    def test_the_compiler_decides_the_target(self):
        if not shutil.which("arm-none-eabi-gcc"):
            return skip_part("a cross compiler", "arm-none-eabi-gcc")
        write("k.c", "#include <stdio.h>\n#include <arm_neon.h>\nstruct s { int a; };\n"
                     "#if defined __arm__ && defined __NEWLIB__\nvoid op(struct s arm) {}\n"
                     "#else\nvoid op(int host) {}\n#endif\n")
        write("compile_commands.json", json.dumps([{"directory": ".", "file": "k.c", "command":
              "arm-none-eabi-gcc -mcpu=cortex-a7 -mfpu=neon -mfloat-abi=hard --specs=nano.specs -c k.c"}]))
        self.instrument("-p . -f op" + DESCRIBE)
        self.assertEqual(calls("k.c"), ["PARAMLOG(arm)"])

    def test_a_target_may_be_given_by_hand(self):
        write("k.c", "#ifdef __riscv\nvoid op(int rv) {}\n#else\nvoid op(int host) {}\n#endif\n")
        self.instrument("-f op k.c -- --target=riscv32-unknown-elf")
        self.assertEqual(calls("k.c"), ["PARAMLOG(rv)"])

    def test_commands_for_other_compilers(self):
        body = "struct s { int a; };\nint op(const struct s *p) { return p->a; }\n"
        write("real/l.c", '#include "config.h"\n' + body)
        write("farm/config.h", "")
        os.symlink("../real/l.c", "farm/l.c")
        write("compile_flags.txt", "-Wall\n")
        commands = {"farm/l.c": "gcc", "a.cpp": "g++ -std=gnu++23", "b.c": "env A=1 gcc -oa.o -mtune=intel",
                    "c.c": "x86_64-w64-mingw32-gcc", "d.cpp": "nvcc -Xcompiler -fPIC,-DA -arch=sm_70",
                    "e.c": "clang -Xclang -gno-column-info", "f.c": "gcc -fopenmp -include omp.h"}
        for name, command in list(commands.items()):
            compiler = command.removeprefix("env A=1 ").split()[0]
            if not shutil.which(compiler):
                skip_part(command, compiler)
                del commands[name]
            elif "/" not in name:
                write(name, body)
        write("compile_commands.json", json.dumps([
            {"directory": ".", "file": name, "command": f"{command} -c {name}"}
            for name, command in commands.items()]))
        self.instrument("-p . -f op" + DESCRIBE)
        for name in commands:
            self.assertEqual((calls(name), "struct s, a" in read(name)), (["PARAMLOG(p)"], bool(DESCRIBE)), name)

    def test_a_flag_that_libclang_lacks_is_named(self):
        database(("src/b.c", "-march=of-tomorrow"))
        self.assertIn("does not know -march=of-tomorrow", self.instrument("-p build -f b").stderr)

    def test_check(self):
        write("c.c", f"""void whole(int a, int b) {{ int c = a; PARAMLOG_AT(1, a); PARAMLOG(b, c); }}
void none(int a) {{ if (a) PARAMLOG(a); {{ PARAMLOG(a); }} /* PARAMLOG(a); */ }}
struct s {{ int b; }};
void part(struct s a, int b) {{ PARAMLOG(a.b); }}
void renamed(int now) {{ PARAMLOG(before); {MARK} }}
/* Too hot. paramlog: skip */
void above(int a) {{}}
void inside(int a) {{ // paramlog: skip
}} // paramlog: skip
void after(int a) {{}}
""")
        before = snapshot()
        self.assertEqual(self.instrument("--check -f '*' c.c", 1).stdout.decode().splitlines(), [
            "c.c:2: none: no call", "c.c:4: part: the call lacks b",
            "c.c:5: renamed: the call lacks now", "c.c:10: after: no call"])
        self.assertEqual(snapshot(), before)
        said = self.instrument("-f '*' c.c").stderr
        self.assertIn("part: left alone: its hand-written call lacks b", said)
        self.assertIn("2 added, 1 updated, 1 already there, 1 incomplete, 2 exempt", said)
        self.assertIn("PARAMLOG(now);", read("c.c"))

    def test_trouble_names_its_cause(self):
        write("wide.c", "void f(void) {}".encode("utf-16"))
        write("cut/compile_commands.json", '[{"directory": "/", "fi')
        before = snapshot()
        for arguments, part in {
                "src/a.c": "say which functions", "-f a": "name the files", "-f a src": "is a folder",
                "-f a absent.c": "No such file", "-f a -p src": "has no compile_commands.json",
                "-f a -p cut": "cannot read", "-f typo -p build": "no function that matches",
                "-f a --check --remove src/a.c": "changes nothing", "-f f wide.c": "UTF-16",
                "-f a --omit-zero src/a.c": "need --describe"}.items():
            self.assertIn(part, self.instrument(arguments, 2).stderr)
        self.assertEqual(snapshot(), before)


unittest.main()

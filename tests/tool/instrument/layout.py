"""What goes into a file follows the file's style, and comes out again without a trace."""
import unittest

from project import INCLUDE, MARK, Project, read, write

# A line that starts with + is to be added, and so is what stands in « ».
CASES = {
    "spaces": "#include <stddef.h>\n+I\n\nint f(int a)\n{\n+  C\n  return a;\n}\n",
    "tabs": "+I\nint f(int a) { // why\n+\tC\n\n\treturn a;\n}\n",
    "one_line": "+I\nint f(int a) {« C» return a; }\nvoid g(int a) {« C»}",
    "empty_body": "+I\nstruct s {\n\tint x;\n};\nvoid f(int a)\n{\n+\tC\n}\n",
    "licence": "/* MIT */\n+I\n\n/* Does. */\nint f(int a) { /* one\n  two */\n+   C\n   return a;\n}\n",
    "continued": "+I\nint f(int a) {« C» \\\n  return a;\n}\n",
    "label": "+I\nint f(int a)\n{\n+    C\nagain:\n    if (a--) goto again;\n    return a;\n}\n",
    "opening": "+I\nint f(int a)\n{\n#pragma STDC FP_CONTRACT OFF\n  __label__ x;\n+  C\n  return a;\n  x:;\n}\n",
    "guard": "#ifndef G\n#define G\n+I\nint f(int a) {« C» return a; }\n#endif\n",
    "features": "#define _GNU_SOURCE\n#ifdef A\n#include <a.h>\n#else\n#include <stddef.h>\n#endif\n+I\n"
                "int t[] = {\n#include \"/dev/null\"\n0};\nint f(int a) {« C» return a; }\n",
    "branches": "#include <stddef.h>\n+I\n#if 1\n#include <limits.h>\nint f(int a) {« C» return a; }\n"
                "#endif\nint g(int a) {« C» return a; }\n",
    "old_style": "+I\nint f(a)\n  int a;\n{\n+  C\n#if 1\n  return a;\n#endif\n}\n",
    "included": "#include \"paramlog.h\"\nint f(int a) {« C» return a; }\n",
    "lookalike": f"+I\nconst char *t = \"PARAMLOG(a); {MARK}\";\nint f(int a) {{« C» return a; }}\n",
    "far_apart": "+I\n" + "int f(int a)\n{\n+ C\n return a;\n}\n" + "\n" * 9
                 + "int g(int a)\n{\n+ C\n return a;\n}",
}
STYLES = {
    "lf": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "latin": lambda text: (text + "\n/* \xe9 */").encode("latin-1"),
}


def before_and_after(case):
    lines = case.split("\n")
    old = "\n".join(line for line in lines if not line.startswith("+")).replace("« C»", "")
    call = f"PARAMLOG(a); {MARK}"
    new = [line[1:].replace("C", call) if line.startswith("+") else line for line in lines]
    new = "\n".join(INCLUDE if line == "I" else line for line in new)
    return old, new.replace("« C»", " " + call)


class Text(Project):
    def test_each_case_in_each_style(self):
        write("paramlog.h", "")
        expected = {}
        for name, case in CASES.items():
            for style, encode in STYLES.items():
                old, new = before_and_after(case)
                write(f"{name} {style}.c", encode(old))
                expected[f"{name} {style}.c"] = encode(new).decode("latin-1")
        self.round_trip("-f '*' " + " ".join(f"'{name}'" for name in expected))
        for name, text in expected.items():
            self.assertEqual(read(name), text, name)

    def test_the_include_moves_up_for_an_earlier_function_and_goes_with_the_last_call(self):
        old = "void f(int a) {}\n#include <stddef.h>\nvoid g(int a) {}\n"
        write("a.c", old)
        self.instrument("-f g a.c")
        self.instrument("-f f a.c")
        self.assertTrue(read("a.c").startswith(INCLUDE))
        self.instrument("--remove -f f a.c")
        self.assertEqual(read("a.c").count(MARK), 2)
        self.instrument("--remove -f g a.c")
        self.assertEqual(read("a.c"), old)

    def test_a_formatter_may_break_a_call(self):
        text = f"{INCLUDE}\nvoid f(int a, int b)\n{{\n    PARAMLOG(a,\n             b); /* paramlog:\n * generated */\n}}\n"
        write("a.c", text)
        self.instrument("-f f a.c")
        self.assertEqual(read("a.c"), text)
        self.instrument("--remove a.c")
        self.assertEqual(read("a.c"), "void f(int a, int b)\n{\n}\n")

    def test_remove_reaches_code_that_these_flags_leave_out(self):
        old = "#ifdef GPU\nvoid f(int a) {}\n#endif\n"
        write("a.c", old)
        self.instrument("-f f a.c -- -DGPU")
        self.instrument("--remove a.c")
        self.assertEqual(read("a.c"), old)

    def test_a_call_without_its_mark_stays_with_its_include(self):
        text = f"{INCLUDE}\nvoid f(int a) {{ PARAMLOG(a + 1); }}\n"
        write("a.c", text)
        self.instrument("-f f a.c")
        self.instrument("--remove a.c")
        self.assertEqual(read("a.c"), text)


unittest.main()

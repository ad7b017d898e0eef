"""MSVC's traditional preprocessor passes __VA_ARGS__ on as one argument, unless the call is inside
PARAMLOG_RESCAN_. No compiler here does that, so this reads the macros that MSVC would see."""
import os
import re
import shutil
import subprocess
import sys

if not shutil.which("clang"):
    print("SKIP: needs clang")
    sys.exit(77)


def definitions(text):
    """Each macro's named parameters, or None if it takes no arguments, and its body."""
    found = re.findall(r"^#define (\w+)(?:\((.*?)\))? (.*)", text, re.M)
    return {name: (re.findall(r"\w+", parameters) if parameters else None, body)
            for name, parameters, body in found if name.lower().startswith("paramlog")}


def forwardings(body):
    """For each __VA_ARGS__: the call that takes it, its position there, and the call around that."""
    calls, previous = [["", 0], ["", 0]], ""
    for token in re.findall(r'"[^"]*"|\w+|\S', body):
        if token in "({":
            calls.append([previous, 0])
        elif token in ")}":
            calls.pop()
        elif token == ",":
            calls[-1][1] += 1
        elif token == "__VA_ARGS__" and previous != "#":
            yield *calls[-1], calls[-2][0]
        previous = token


def faults(macros):
    def named(callee):
        parameters, body = macros.get(callee, ([], ""))
        return named(body.strip()) if parameters is None else len(parameters)

    for name, (parameters, body) in macros.items():
        if "__VA_OPT__" in body:
            yield f"{name} needs __VA_OPT__"
        for callee, position, around in forwardings(body):
            callees = [callee]
            if callee in (parameters or []):  # it is whatever the callers pass
                callees = re.findall(rf"\b{name}\((\w+)", " ".join(b for _, b in macros.values()))
            if around != "PARAMLOG_RESCAN_" and any(position < named(c) for c in callees):
                yield f"{name} passes __VA_ARGS__ to a named parameter of {callee}"


PLANTED = """#define PARAMLOG_TWO(a,b) a
#define PARAMLOG_ALIAS PARAMLOG_TWO
#define PARAMLOG_GOOD(...) PARAMLOG_RESCAN_(PARAMLOG_TWO(__VA_ARGS__))
#define PARAMLOG_DIRECT(...) PARAMLOG_TWO(1, __VA_ARGS__)
#define PARAMLOG_THROUGH(m,...) m(__VA_ARGS__)
#define PARAMLOG_USER() PARAMLOG_THROUGH(PARAMLOG_ALIAS, 1, 2)
"""
assert [f.split()[0] for f in faults(definitions(PLANTED))] == ["PARAMLOG_DIRECT", "PARAMLOG_THROUGH"]

source = "".join(f"#include <paramlog/{name}.h>\n" for name in ("check", "nn", "values"))
for language in ("c", "c++"):
    seen = definitions(subprocess.run(
        ["clang", "-x", language, "-E", "-dM", "-fgnuc-version=0", "-U__clang__", "-D_MSC_VER=1930",
         "-I", os.environ["top_srcdir"] + "/include", "-"],
        input=source, text=True, check=True, stdout=subprocess.PIPE).stdout)
    assert "PARAMLOG_CHECK_EQ" in seen
    assert not list(faults(seen)), list(faults(seen))

"""Logs every built-in type, and the arguments of 57 real operators, from C and from C++.

The program and its expected lines both come from three tables, never from the descriptions:

    configure-calls.tsv  operator, then name:type for each argument
    structs.tsv          struct, field, type, default (- if it has none of its own)
    enums.tsv            enum, prefix, values

The tables are facts about the operators of Arm Compute Library. All numbers in a line differ.
Booleans cannot, so each line is logged in several rounds, and each boolean has its own pattern.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from support import has_cxx, skip_part

ROUNDS = 5
SOURCE, BUILD = os.environ["top_srcdir"], os.environ["top_builddir"]
WARNINGS = "-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wdouble-promotion -Wundef"


def table(name):
    return [line.split("\t") for line in Path(__file__).with_name(name).read_text().splitlines()]


CALLS = table("configure-calls.tsv")
ENUMS = {name: (prefix, values.split()) for name, prefix, values in table("enums.tsv")}
STRUCTS = {}
for owner, *row in table("structs.tsv"):
    STRUCTS.setdefault(owner, []).append(row)
STRUCTS["lstm_info_params"] = [
    (field, kind.replace("tensor", "tensor_info"), default)
    for field, kind, default in STRUCTS["lstm_params"]
]
STRUCTS["valid_region"] = [("anchor", "coordinates", "-"), ("shape", "tensor_shape", "-")]

# Each number shows the sign and the width of its type.
NUMBERS = {
    "int32_t": lambda n: -100000 - n,
    "uint32_t": lambda n: 3000000000 + n,
    "uint16_t": lambda n: 40000 + n,
    "size_t": lambda n: 4000000000 + n,
    "float": lambda n: n + 0.25,
}
INLINE = {"tensor_shape": "size_t", "coordinates": "int32_t", "bi_strides": "int32_t",
          "strides": "uint32_t", "permutation_vector": "uint32_t"}
LISTS = {"padding_list": "padding_info", "multiples": "uint32_t", "tensor_list": "tensor *",
         "tensor_info_list": "tensor_info *"}


def c_type(kind):
    if kind in NUMBERS or kind == "bool":
        return kind
    return f"const paramlog_{kind}" if kind.endswith("*") else f"paramlog_{kind}"


def enumerator(kind, value):
    unknown = {"data_type": "DTYPE_", "data_layout": "LAYOUT_"}.get(kind, "")
    return ENUMS[kind][0] + (unknown if value == "UNKNOWN" else "") + value.upper()


def enumerator_number(kind, value):
    index = ENUMS[kind][1].index(value)
    if kind != "weight_format":
        return index
    parts = re.fullmatch(r"OHWI(?:o(\d+))?(?:i(\d+))?(_bf16)?", value)
    if not parts:
        return index + 1
    return int(parts[2] or 1) * 0x100000 + int(parts[1] or 1) * 0x100 + (0x10 if parts[3] else 0)


def array_of(kind):
    parts = re.fullmatch(r"(\w+)\[(\d)\]", kind)
    return (parts[1], int(parts[2])) if parts else None


def fields(key, value):
    """A dict is a struct, a list is a list, and anything else is the text of one value."""
    if isinstance(value, list) and value and isinstance(value[0], dict):
        value = dict(enumerate(value))
    if isinstance(value, dict):
        return [pair for name, part in value.items() for pair in fields(f"{key}.{name}", part)]
    if isinstance(value, list):
        value = "[" + ",".join(map(str, value)) + "]"
    return [f"{key}={value}"]


class Filler:
    """Writes statements that set every field, and gives the value that they set in one round."""

    def __init__(self, round_):
        self.round, self.serial, self.booleans, self.code = round_, 0, 0, []

    def storage(self, kind, count):
        self.serial += 1
        self.code.append(f"static {kind} store{self.serial}[{count}];")
        return f"store{self.serial}"

    def items(self, place, kind, count):
        return [self.fill(f"{place}[{i}]", kind) for i in range(count)]

    def counted(self, pointer, count, kind):
        length = 2 + self.serial % 3
        store = self.storage(c_type(kind), length)
        self.code.append(f"{pointer} = {store}; {count} = {length};")
        return self.items(store, kind, length)

    def scalar(self, place, kind):
        if kind == "bool":
            self.booleans += 1
            assert self.booleans < 2**ROUNDS - 1
            self.code.append(f"{place} = ({self.booleans} >> turn & 1) != 0;")
            return "true" if self.booleans >> self.round & 1 else "false"
        if kind in NUMBERS:
            number = NUMBERS[kind](self.serial)
            self.code.append(f"{place} = {number}{'f' if kind == 'float' else ''};")
            return number
        values = ENUMS[kind][1]
        even, odd = (values[(self.serial + i) % len(values)] for i in (0, 1))
        self.code.append(f"{place} = turn & 1 ? {enumerator(kind, odd)} : {enumerator(kind, even)};")
        return (odd if self.round & 1 else even).lower()

    def tensor_info(self, place):
        shape = [self.serial * 10 + i for i in range(1 + self.serial % 3)]
        self.code.append(f"{place}.rank = {len(shape)};")
        self.code += [f"{place}.shape[{i}] = {extent};" for i, extent in enumerate(shape)]
        return {"shape": "x".join(map(str, shape)),
                "dtype": self.fill(f"{place}.dtype", "data_type"),
                "layout": self.fill(f"{place}.layout", "data_layout")}

    def fill(self, place, kind):
        self.serial += 1
        if kind.endswith(" *"):
            store = self.storage(c_type(kind[:-2]), 1)
            self.code.append(f"{place} = {store};")
            return self.fill(f"{store}[0]", kind[:-2])
        if kind == "tensor":
            name = f"t{self.serial}"
            self.code.append(f'{place}.name = "{name}";')
            return {**self.tensor_info(f"{place}.info"), "name": name}
        if kind == "tensor_info":
            return self.tensor_info(place)
        if kind == "pixel_value":
            self.code.append(f"{place}.type = PARAMLOG_PIXEL_F32;")
            return {"type": "f32", "f32": self.fill(f"{place}.f32", "float")}
        if kind == "permute_order":
            return self.items(f"{place}.values", "uint16_t", 4)
        if kind in INLINE:
            self.code.append(f"{place}.num_dimensions = 5;")
            values = self.items(f"{place}.values", INLINE[kind], 6)[:5]
            return "x".join(map(str, values)) if kind == "tensor_shape" else values
        if kind in LISTS:
            return self.counted(f"{place}.values", f"{place}.count", LISTS[kind])
        if kind.startswith("list<"):
            return self.counted(place, f"{place}_count", kind[5:-1])
        if array_of(kind):
            return self.items(place, *array_of(kind))
        if kind in STRUCTS:
            return {name: self.fill(f"{place}.{name}", part) for name, part, _ in STRUCTS[kind]}
        return self.scalar(place, kind)


def blank(kind, defaults, given="-"):
    """The value of an all-zero object or, with `defaults`, of its _DEFAULT initialiser."""
    given = given if defaults else "-"
    if kind.endswith("*"):
        return "null"
    if kind in INLINE or kind in LISTS or kind.startswith("list<"):
        return "scalar" if kind == "tensor_shape" else []
    if kind in ("tensor", "tensor_info"):
        return {"shape": "scalar", "dtype": "unknown", "layout": "unknown"}
    if kind == "pixel_value":
        return {"type": "unknown", "bits": 0}
    if kind == "permute_order":
        return [0, 1, 2, 3] if defaults else [0] * 4
    if array_of(kind):
        item, count = array_of(kind)
        return given.split(", ") if "," in given else [blank(item, defaults)] * count
    if kind in STRUCTS and "," in given:
        return dict(zip((name for name, _, _ in STRUCTS[kind]), given.split(", ")))
    if kind in STRUCTS:
        return {name: blank(part, defaults, default) for name, part, default in STRUCTS[kind]}
    if given != "-":
        return {"INT32_MIN": -(2**31), "INT32_MAX": 2**31 - 1}.get(given, given.lower())
    if kind in ENUMS:
        return 0 if kind == "weight_format" else ENUMS[kind][1][0].lower()
    return "false" if kind == "bool" else "0"


# A case is the name of a function, its body, and the fields of each line that it logs.
def filled_case(name, arguments, logged, expect):
    lines = []
    for round_ in range(ROUNDS):
        filler = Filler(round_)
        lines.append(expect({key: filler.fill(key, kind) for key, kind in arguments}))
    body = [f"static {c_type(kind)} {key};" for key, kind in arguments]
    loop = f"for (int turn = 0; turn < {ROUNDS}; turn++) {{"
    return name, [*body, loop, *filler.code, logged, "}"], lines


def call_case(operator, *cells):
    arguments = [re.sub(r":(tensor(_info)?)$", r":\1 *", cell).split(":") for cell in cells]
    logged = f"PARAMLOG({', '.join(key for key, _ in arguments)});"
    return filled_case(f"{operator}_logs_its_arguments", arguments, logged, dict)


def passing_case(kind):
    t = c_type(kind)
    logged = (f"const {t} c = v; {t} *p = &v; const {t} *pc = &c, *none = NULL;"
              "PARAMLOG(v, c, p, pc, none);")
    return filled_case(
        f"{kind}_logs_by_value_and_by_pointer", [("v", kind)], logged,
        lambda values: {**dict.fromkeys(("v", "c", "p", "pc"), values["v"]), "none": "null"})


def blank_case(kind):
    body, line = [f"static {c_type(kind)} zero;"], {"zero": blank(kind, False)}
    if blank(kind, True) != line["zero"]:
        body.append(f"const {c_type(kind)} usual = PARAMLOG_{kind.upper()}_DEFAULT;")
        line["usual"] = blank(kind, True)
    return f"{kind}_logs_zeros_and_defaults", [*body, f"PARAMLOG({', '.join(line)});"], [line]


def enum_case(kind):
    t, values = c_type(kind), ENUMS[kind][1]
    body = [f"static const {t} all[] = {{{', '.join(enumerator(kind, v) for v in values)}}};",
            f"for (int i = 0; i <= {len(values)}; i++) {{",
            f"int number = 77; {t} v; if (i < {len(values)}) number = (int)all[i];",
            "memcpy(&v, &number, sizeof v); PARAMLOG(v, number); }"]
    lines = [{"v": v.lower(), "number": enumerator_number(kind, v)} for v in values]
    return f"{kind}_logs_names_or_a_number", body, [*lines, {"v": 77, "number": 77}]


def program(cases):
    text = ["#include <paramlog/nn.h>", "#include <string.h>"]
    for name, body, _ in cases:
        text += [f"static void {name}(void) {{", *body, "}"]
    return "\n".join([*text, "int main(void) {", *(f"{name}();" for name, _, _ in cases), "}\n"])


def run(compiler, cases, gate):
    """Builds and runs the cases, and gives the function and the fields of each line."""
    # The library's sanitizer and target flags suit both languages; its other flags may not.
    shared = [flag for flag in shlex.split(os.environ["CFLAGS"]) if flag.startswith(("-f", "-m"))]
    flags = f"{shlex.join(shared)} {os.environ['LDFLAGS']} {WARNINGS} -Werror"
    library = [f"-L{BUILD}/.libs", f"-Wl,-rpath,{BUILD}/.libs", "-lparamlog", "-pthread"]
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "cases.c").write_text(program(cases))
        subprocess.run([*shlex.split(f"{compiler} {flags}"), f"-I{SOURCE}/include",
                        f"-DPARAMLOG_ENABLED={gate}", "cases.c", *(library if gate else [])],
                       cwd=scratch, check=True)
        output = subprocess.run(["./a.out"], cwd=scratch, check=True, stdout=subprocess.PIPE,
                                text=True, env={**os.environ, "PARAMLOG_OUTPUT": "stdout"}).stdout
    return [(words[4], words[6:]) for words in map(str.split, output.splitlines())]


def check(compiler, cases):
    expected = [(f"func={name}", [pair for key in line for pair in fields(key, line[key])])
                for name, _, lines in cases for line in lines]
    logged = run(compiler, cases, 1)
    wrong = [(got, want) for got, want in zip(logged, expected) if got != want]
    for got, want in wrong[:10]:
        print(f"FAIL: {want[0]}\n  got      {' '.join(got[1])}\n  expected {' '.join(want[1])}")
    if wrong or len(logged) != len(expected):
        sys.exit(f"{compiler}: {len(wrong)} wrong lines; {len(logged)} of {len(expected)} logged")
    assert run(compiler, cases, 0) == [], "nothing is logged with the gate off"
    print(f"{compiler}: {len(cases)} cases, {len(logged)} lines")


def main():
    assert (len(CALLS), sum(len(call) - 1 for call in CALLS)) == (57, 288)
    kinds = [*STRUCTS, *INLINE, *LISTS, "permute_order", "pixel_value", "tensor", "tensor_info"]
    calls = [call_case(*call) for call in CALLS]
    blanks = [blank_case(kind) for kind in kinds]
    check(f"{os.environ['CC']} -std=c11",
          calls + blanks + [passing_case(kind) for kind in kinds] + [enum_case(e) for e in ENUMS])
    if not has_cxx():
        return skip_part("the catalogue in C++", "a C++ compiler")
    check(f"{os.environ['CXX']} -std=c++17 -x c++", calls + blanks)


main()

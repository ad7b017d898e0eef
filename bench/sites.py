"""Workloads that are written out at the time of a run, once for paramlog and once for Quill.

Each is a loop over the calls of workloads.h. The loggers get the same values, but their text is not
compared: only the lines are counted.
"""

import random
from dataclasses import dataclass
from pathlib import Path

SEED = 1
MOST_VALUES = 20


@dataclass(frozen=True)
class Site:
    name: str
    ours: str  # statements, for the call number `i`
    quill: str
    lines: int = 1  # for each call
    needs_cxx: bool = False


def plain_site(name: str, values: list[tuple[str, str, str]], needs_cxx: bool = False) -> Site:
    return Site(name, *plain_calls(values), needs_cxx=needs_cxx)


def plain_calls(values: list[tuple[str, str, str]]) -> tuple[str, str]:
    """A value is a type, an expression, and what Quill logs, with {} for the variable."""
    keys = [f"v{n}" for n in range(len(values))]
    head = "".join(f"{kind} {key} = {source}; " for key, (kind, source, _) in zip(keys, values))
    form = " ".join(f"{key}={{}}" for key in keys)
    theirs = ", ".join(shown.format(key) for key, (_, _, shown) in zip(keys, values))
    return f"{head}PARAMLOG({', '.join(keys)});", f'{head}LOG_INFO(logger, "{form}", {theirs});'


# In the sources of these, @ is a call's number, which differs from value to value.
INTEGER = ("int", "scalars_calls[@].layer", "{}")
MIXED = [
    INTEGER,
    ("unsigned", "conv_calls[@].num_groups", "{}"),
    ("int64_t", "structs_calls[@].product.m", "{}"),
    ("float", "structs_calls[@].product.alpha", "{}"),
    ("double", "scalars_calls[@].scale", "{}"),
    ("bool", "conv_calls[@].enable_fast_math", "{}"),
    ("const char *", "dtype_name(conv_calls[@].flat[0]->dtype)", "{}"),
    ("const struct tile *", "&structs_calls[@].tile", "*{}"),
    ("const struct product *", "&structs_calls[@].product", "*{}"),
    ("struct schedule", "structs_calls[@].schedule", "{}"),
]


def numbered(values: list[tuple[str, str, str]]) -> list[tuple[str, str, str]]:
    return [(kind, source.replace("@", f"i ^ {n % 4}"), shown)
            for n, (kind, source, shown) in enumerate(values)]


def drawn_sites() -> list[Site]:
    chance = random.Random(SEED)
    return [plain_site(f"drawn-{count}", numbered(chance.choices(MIXED, k=count)))
            for count in range(1, MOST_VALUES + 1)]


OPERATOR_TABLE = Path(__file__).resolve().parent.parent / "tests/types/configure-calls.tsv"
OPERATORS = [[cell.split(":")[1] for cell in row.split("\t")[1:]]
             for row in OPERATOR_TABLE.read_text().splitlines()]
NUMBERS = {"bool", "float", "int32_t", "uint32_t"}
OTHER_TYPES = sorted({kind for row in OPERATORS for kind in row} - NUMBERS - {"tensor", "tensor_info"})


def operator_value(kind: str, place: int) -> tuple[str, str, str]:
    """Quill starts from the same tensors. Any other struct is all zeros, and Quill copies it."""
    if kind == "tensor":
        return "const paramlog_tensor *", f"lstm_calls[i].tensors[{place} % LSTM_TENSORS]", "{}->info"
    if kind == "tensor_info":
        return "const paramlog_tensor_info *", f"conv_calls[i].tensors[{place % 4}]", "*{}"
    if kind in NUMBERS:
        return kind, f"({kind})scalars_calls[i].size", "{}"
    return f"paramlog_{kind}", f"zero_{kind}", "as_bytes({})"


def operators_site() -> Site:
    calls = [plain_calls([operator_value(kind, place) for place, kind in enumerate(row)])
             for row in OPERATORS]
    ours, quill = ("".join(f"case {n}: {{ {call} }} break;\n" for n, call in enumerate(side))
                   for side in zip(*calls))
    head = f"switch (i % {len(calls)}) {{\n"
    return Site("operators", f"{head}{ours}}}", f"{head}{quill}}}")


LAYER = "const int layer = scalars_calls[i].layer; "
ENTRY = LAYER + 'LOG_INFO(logger, "event=enter layer={}", layer); '
DRAWN = drawn_sites()
SITES = [
    *DRAWN,
    operators_site(),
    Site("scope", LAYER + "PARAMLOG_SCOPE(layer);", ENTRY + 'LOG_INFO(logger, "event=exit");', 2),
    Site("output",
         LAYER + "int size = 0, *out = &size; { PARAMLOG_SCOPE(layer, PARAMLOG_OUT(out)); size = i; }",
         ENTRY + 'LOG_INFO(logger, "event=exit out={}", i);', 2),
    plain_site("containers", numbered([("const std::string &", "names[@]", "{}"),
                                       ("const std::vector<int64_t> &", "shapes[@]", "{}"),
                                       INTEGER]), needs_cxx=True),
    plain_site("printer", numbered([("const version &", "versions[@]", "{}"), INTEGER]),
               needs_cxx=True),
]

CXX_VALUES = """
#include <ostream>
#include <string>
#include <vector>
std::vector<std::string> names(CALLS, "encoder.layer.11.attention");
std::vector<std::vector<int64_t>> shapes(CALLS, {1, 224, 224, 3});
class version {
    int major_ = 1, minor_ = 24;
    friend std::ostream &operator<<(std::ostream &out, const version &v)
    {
        return out << v.major_ << '.' << v.minor_;
    }
} versions[CALLS];
"""
QUILL_CODECS = """
#include <quill/bundled/fmt/ostream.h>
#include <quill/std/Vector.h>
COPY_AS_IS(version);
template <> struct fmtquill::formatter<version> : fmtquill::ostream_formatter {};
template <size_t N> struct raw { unsigned char of[N]; };
template <size_t N> struct quill::Codec<raw<N>> : quill::TriviallyCopyableTypeCodec<raw<N>> {};
template <size_t N> struct fmtquill::formatter<raw<N>> : fmtquill::formatter<size_t> {
    auto format(const raw<N> &, format_context &to) const { return formatter<size_t>::format(N, to); }
};
template <class T> const raw<sizeof(T)> &as_bytes(const T &value)
{
    return reinterpret_cast<const raw<sizeof(T)> &>(value);
}
"""


def source(language: str) -> str:
    """The file for "c", "c++" or "quill". It takes in the logger's contender, and adds workloads."""
    sites = [site for site in SITES if language != "c" or not site.needs_cxx]
    parts = [f'#include <{"quill.cc" if language == "quill" else "paramlog.c"}>',
             "#include <paramlog/nn.h>",
             CXX_VALUES if language != "c" else "",
             QUILL_CODECS if language == "quill" else "",
             *(f"paramlog_{kind} zero_{kind};" for kind in OTHER_TYPES)]
    for n, site in enumerate(sites):
        parts.append(f"static void site_{n}(int first, int end)\n{{\nfor (int i = first; i < end; i++) {{\n"
                     f"{site.quill if language == 'quill' else site.ours}\n}}\n}}")
    rows = "".join(f'{{"{site.name}", site_{n}}}, ' for n, site in enumerate(sites))
    parts.append(f"const struct named_workload more_workloads[] = {{{rows}{{NULL, NULL}}}};\n")
    return "\n".join(parts)

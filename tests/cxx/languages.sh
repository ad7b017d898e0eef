#!/usr/bin/env bash
# One source gives the same lines as C and as C++, in logfmt and in JSON.
# shellcheck source=tests/cxx/common.sh
source "${top_srcdir:?}/tests/cxx/common.sh"
need gcc g++ clang clang++
need_plain_library

lines() {
    { "$1" && PARAMLOG_FORMAT=json "$1"; } | steady
}

# Each is held to its own C compiler: they differ on the line number of a call that is folded.
for pair in gcc:g++ clang:clang++; do
    build "${pair%:*}" -std=c11 "$top_srcdir/tests/cxx/both.c" -o as_c
    build "${pair#*:}" -std=c++14 -x c++ "$top_srcdir/tests/cxx/both.c" -o as_cxx
    lines ./as_c >expected
    contains "$(<expected)" ' first.name=pool first.kind=mean '
    contains "$(<expected)" '"tensor":{"shape":[4,5]'
    contains "$(<expected)" ' label.wide=café label.fixed=😀x letters="€\ufffd" bytes=u8 none=null'
    lines ./as_cxx | diff -u expected - || fail "$pair: the lines differ"
done

# A file may have 256 types, 256 fields and 256 enumerators.
{
    echo '#include <paramlog.h>'
    describe() {
        printf '%s;\n#define PARAMLOG_%s\n#include <paramlog/describe.h>\n' "$1" "$2"
    }
    describe "enum class e { $(seq -s, -f 'e%g' 256) }" "ENUM e, $(seq -s, -f 'e::e%g' 256)"
    describe "struct wide { int $(seq -s, -f 'f%g' 256); }" "STRUCT wide, $(seq -s, -f 'f%g' 256)"
    for i in {1..256}; do
        describe "struct s$i { e m$i; }" "STRUCT s$i, m$i"
    done
    echo "int main() { wide w{$(seq -s, 256)}; s256 s{e::e256}; PARAMLOG(w, s); }"
} >large.cpp
build g++ -std=c++17 large.cpp -o large
contains "$(PARAMLOG_OUTPUT=stdout ./large)" ' w.f255=255 w.f256=256 s.m256=e256'

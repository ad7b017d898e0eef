#!/usr/bin/env bash
# Fuzzes the log reader, the conversions and grep's conditions, starting from real lines.
# shellcheck source=tests/support/fuzz.sh
source "${top_srcdir:?}/tests/support/fuzz.sh"

mkdir corpus
for format in logfmt json; do
    PARAMLOG_FORMAT=$format "${top_builddir:?}/tests/tool/reader/calls" 2>&1 |
        sed 's/^/*e*>=1\n/;4s/.*\n/msg="a\\u00e9"\n/' | split -l 4 - "corpus/$format"
done
sed 's/^/0 stderr P \x1b[1m/;s/$/\n0 stderr F /' corpus/logfmtaa >corpus/kubernetes
sed 's/["\\]/\\&/g;s/.*/{"log":"&\\n","stream":"stderr"}/' corpus/logfmtab >corpus/docker

src=$top_srcdir/src
json=()
if pkg-config --exists yajl; then
    read -ra json <<<"-DHAVE_YAJL=1 $(pkg-config --cflags --libs yajl)"
    json+=("$src/tool/reader/json.c")
fi
fuzz corpus "$top_srcdir/tests/tool/reader/fuzz.c" "$src/text/escape.c" \
    "$src"/tool/base/{ids,memory,messages,options}.c "$src/tool/output/print.c" \
    "$src"/tool/reader/{callers,log,parser,record,scopes,signature,value}.c \
    "$src"/{os/tool_options,os/unix/tool,render/pretty}.c "${json[@]}" "$top_builddir/.libs/libinternal.a"

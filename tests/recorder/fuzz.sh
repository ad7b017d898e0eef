#!/usr/bin/env bash
# Fuzzes the recorder's reader, starting from a sample of each version.
# shellcheck source=tests/support/fuzz.sh
source "${top_srcdir:?}/tests/support/fuzz.sh"
need python3

mkdir corpus
# The first two blocks, with runs of zeros shortened as fuzz.c expects.
for sample in "$top_srcdir"/tests/{release/0.1/version1,recorder/version2}.rec.gz; do
    gzip -dc "$sample" | python3 -c '
import re, sys
data = sys.stdin.buffer.read()[:64 + 2 * 32832].replace(b"\xf5", b"\xf4")
sys.stdout.buffer.write(re.sub(rb"(?:\0{256})+", lambda run: bytes([0xf5, len(run[0]) // 256]), data))
' >"corpus/${sample##*/}"
done

src=$top_srcdir/src
fuzz corpus "$top_srcdir/tests/recorder/fuzz.c" "$src"/tool/base/{memory,messages}.c "$src/os/unix/tool.c" "$src"/text/*.c \
    "$src/tool/reader/recorder.c" \
    "$src"/render/{line,walk}.c "${top_builddir:?}/.libs/libinternal.a"

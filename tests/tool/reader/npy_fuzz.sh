#!/usr/bin/env bash
# Fuzzes the reader of .npy files.
# shellcheck source=tests/support/fuzz.sh
source "${top_srcdir:?}/tests/support/fuzz.sh"

mkdir corpus
for type in '<f2' '>f4' '<f8' '|i1' '<u8'; do
    printf '\x93NUMPY\x01\x00\x46\x00%-69s\n%048d' \
        "{'descr': '$type', 'fortran_order': False, 'shape': (2, 3), }" 7 >"corpus/${type:1}"
done
fuzz corpus "$top_srcdir/tests/tool/reader/npy_fuzz.c" "$top_srcdir/src/tool/reader/npy.c" -lm

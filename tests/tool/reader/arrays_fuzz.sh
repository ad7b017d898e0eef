#!/usr/bin/env bash
# Fuzzes the readers of .npy, .npz and .safetensors files.
# shellcheck source=tests/support/fuzz.sh
source "${top_srcdir:?}/tests/support/fuzz.sh"

if [[ ${with_yajl:?} != yes || ${with_libzip:?} != yes ]]; then
    echo 'SKIP: needs yajl and libzip'
    exit 77
fi
mkdir corpus
for type in '<f2' '>f4' '<f8' '|i1' '<u8'; do
    printf '\x93NUMPY\x01\x00\x46\x00%-69s\n%0*d' \
        "{'descr': '$type', 'fortran_order': False, 'shape': (2, 3), }" $((6 * ${type:2})) 7 \
        >"corpus/${type:1}.npy"
done
cp "$top_srcdir"/tests/tool/reader/samples/*.{npz,safetensors} corpus
read -ra packages <<<"$(pkg-config --cflags --libs yajl libzip)"
fuzz corpus -DHAVE_YAJL=1 -DHAVE_LIBZIP=1 "$top_srcdir/tests/tool/reader/arrays_fuzz.c" \
    "$top_srcdir"/src/tool/reader/{array,elements,json,record,value}.c \
    "$top_srcdir"/src/tool/base/{ids,memory,messages}.c "$top_srcdir/src/os/unix/tool.c" \
    "$top_builddir/.libs/libinternal.a" "${packages[@]}" -lm 2> >(grep -av '^paramlog: ' >&2)

#!/usr/bin/env bash
# single/paramlog.h, copied alone into a project. With --enable-single-header all tests use it.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"
need gcc clang g++ nm readelf
unset "${!PARAMLOG_@}"
mkdir vendor
cp "$top_builddir/single/paramlog.h" vendor

printf '#define PARAMLOG_IMPLEMENTATION\n#include "vendor/paramlog.h"\n' >library.c
cat >app.c <<'END'
#include "vendor/paramlog.h"
#ifdef PARAMLOG_TENSOR_H
#error "a file pays for a part that it did not ask for"
#endif

#define PARAMLOG_WITH_CHECK
#define PARAMLOG_WITH_NN
#define PARAMLOG_WITH_VALUES
#include "vendor/paramlog.h"

enum access { READ = 1, WRITE = 2 };
#define PARAMLOG_FLAGS enum access, READ, WRITE
#include "vendor/paramlog.h"

struct layer {
    int index;
    paramlog_data_layout layout;
    enum access access;
};
#define PARAMLOG_STRUCT struct layer, index, layout, access
#include "vendor/paramlog.h"

int main(void)
{
    static float values[] = {1, 2, 6};
    static paramlog_tensor t;
    const struct layer layer = {7, PARAMLOG_NHWC, (enum access)3};
    t.info.rank = 1;
    t.info.shape[0] = 3;
    t.info.dtype = PARAMLOG_F32;
    t.data = values;
    PARAMLOG(layer);
    PARAMLOG_STATS(t);
    return PARAMLOG_CHECK_EQ(layer.index, 8);
}
END

strict=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wundef -Werror -pthread)
on=-DPARAMLOG_ENABLED=1

expect_on() {
    ./app 2>log
    contains "$(sed -n 1p log)" " layer.index=7 layer.layout=nhwc layer.access=READ|WRITE"
    contains "$(sed -n 2p log)" " t.min=1 t.max=6 t.mean=3 "
    contains "$(sed -n 3p log)" " layer.index=7"
}

for compiler in clang gcc; do
    "$compiler" -std=c11 "${strict[@]}" library.c app.c -o app
    ./app >said 2>&1
    nm app >symbols
    same "$(<said)" ""
    no_match -i 'paramlog_\|plg_' symbols
    "$compiler" -std=c11 "${strict[@]}" $on -c library.c app.c
    "$compiler" -pthread library.o app.o -o app
    expect_on
done
g++ -std=c++17 "${strict[@]}" $on -x c++ app.c -x none library.o -o app
expect_on
readelf -sW library.o | awk '$5 == "GLOBAL" && $6 == "DEFAULT" && $7 != "UND" { print $8 }' |
    no_match -v '^paramlog_'

# A system header may redefine a macro, and C merges two static variables of one name, in silence.
gcc -std=c11 $on -Wsystem-headers -Wredundant-decls -fsyntax-only library.c 2>warnings
no_match -E '^vendor/.*(redefined|redundant redeclaration)' warnings

# Each part stands alone.
for header in "$top_srcdir"/include/paramlog/*.h; do
    name=$(basename "$header" .h)
    [[ $name == describe || $name == dlpack || $name == cuda || $name == ggml ]] ||
        printf '#define PARAMLOG_WITH_%s\n#include "vendor/paramlog.h"\n#ifndef PARAMLOG_%s_H\n#error\n#endif\n' \
            "${name^^}" "${name^^}" >"part-$name.c"
done
gcc -std=c11 "${strict[@]}" -fsyntax-only part-*.c

# expect_error MESSAGE ARGUMENT...: and no other.
expect_error() {
    ! gcc $on -fsyntax-only "${@:2}" library.c 2>errors || fail "no error with ${*:2}"
    contains "$(<errors)" "$1"
    same "$(grep -c 'error: ' errors)" 1
}
expect_error "needs _GNU_SOURCE: include paramlog.h first" -include stdio.h
expect_error "in a C file" -x c++
gcc $on -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -include stdio.h -E library.c -o expanded.c
grep -q plg_start expanded.c || fail "no library after a header that had _GNU_SOURCE"

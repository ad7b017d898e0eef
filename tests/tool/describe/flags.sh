#!/usr/bin/env bash
# An enum of bits is described as flags, and one that counts is not.
# shellcheck source=tests/tool/describe/common.sh
source "${top_srcdir:?}/tests/tool/describe/common.sh"

cat >enums.h <<'END'
enum access { NONE, READ = 1, WRITE = 2, RUN = 4, ALSO_READ = 1 };
enum usage { SOURCE = 1, TARGET = 2, SHARED = 8, TOP = -2147483647 - 1, USAGE_MAX = 0x7fffffff };
enum counts_to_2 { A0, A1, A2 };
enum counts_to_4 { B1 = 1, B2, B3, B4 };
enum counts_to_8 { C0, C1, C2, C3, C4, C5, C6, C7, C8 };
enum sizes { S8 = 8, S16 = 16, S24 = 24, S32 = 32, S48 = 48, S64 = 64 };
END
cat >log_enums.c <<'END'
int main(void)
{
    const enum access mode = READ | RUN;
    const enum usage usage = TOP | SHARED | 0x100;
    const enum counts_to_4 count = (enum counts_to_4)5;
    PARAMLOG(mode, usage, count);
    return 0;
}
END
"${cc[@]}" -g -fno-eliminate-unused-debug-types -c -x c enums.h -o enums.o
paramlog describe enums.o '*' -o described.h
same "$(sed -nE 's/^#define PARAMLOG_(\w+) enum (\w+).*/\2=\1/p' described.h | sort | xargs)" \
    "$(words access=FLAGS counts_to_{2,4,8}=ENUM sizes=ENUM usage=FLAGS)"
same "$(logged log_enums.c enums.h)" 'mode=READ|RUN usage=SHARED|TOP|0x100 count=5'

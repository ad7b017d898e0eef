#!/usr/bin/env bash
# Code compiled for another PARAMLOG_ABI_ draws one warning and logs nothing. Other code goes on.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"
unset "${!PARAMLOG_@}"

# In these headers all has moved, but for the members that are first in every version.
cp -R --no-preserve=mode "$top_srcdir/include" other
sed -i -E -e 's/^(#define PARAMLOG_ABI_) .*/\1 9999/' \
    -e '/first in every version/a uintptr_t moved[8];' other/paramlog/detail/abi.h
junk='{1, 1, 1, 1, 1, 1, 1, 1}'
sed -i -E "s/\{(PARAMLOG_ABI_|PARAMLOG_REACH_\(&paramlog_this_unit_\)), /&$junk, /" other/paramlog/detail/site.h
same "$(grep -c moved other/paramlog/detail/abi.h) $(grep -cF "$junk" other/paramlog/detail/site.h)" "2 2"

cat >other.c <<'END'
#include <paramlog/check.h>
#include <paramlog/values.h>
static int twice(int n) { return 2 * n; }
int use_other(int n)
{
    char text[8] = "abc";
    PARAMLOG_SCOPE(n);
    PARAMLOG(n++);
    PARAMLOG_PRINTF(PARAMLOG_ERROR, "%d", n++);
    PARAMLOG_IF_NEW(PARAMLOG_ERROR, n++);
    PARAMLOG_STATS(&(paramlog_tensor){.name = "x"});
    const int length = paramlog_to_string(text, sizeof text, n);
    return length < 0 && !text[0] && !PARAMLOG_CHECK_EQ(n, 0) && PARAMLOG_CALL(twice, n) == 6;
}
END
cat >main.c <<'END'
#include <paramlog.h>
int use_other(int n);
int main(void)
{
    const int before = use_other(3);
    paramlog_set("level", "trace");
    const int after = use_other(3);
    PARAMLOG(before, after);
    return 0;
}
END
read -ra compiler <<<"$CC $CFLAGS $LDFLAGS -O0 -DPARAMLOG_ENABLED=1 -pthread"
"${compiler[@]}" -Iother -c other.c
"${compiler[@]}" -I"$top_srcdir/include" main.c other.o -L"$top_builddir/.libs" -lparamlog -o program

for mode in sync async; do
    LD_LIBRARY_PATH=$top_builddir/.libs PARAMLOG_MODE=$mode ./program 2>log
    same "$(grep -c '' log)" 2
    contains "$(head -n 1 log)" "compiled with headers that this libparamlog does not support"
    contains "$(tail -n 1 log)" " before=1 after=1"
done

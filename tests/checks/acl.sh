#!/usr/bin/env bash
# Arm Compute Library's macro logs as PARAMLOG does, and its switch is the gate.
# shellcheck source=tests/support/common.sh
. "${top_srcdir:?}/tests/support/common.sh"

cat >acl.c <<'END'
#include <paramlog/acl.h>
#define GROUPS 2
int main(void)
{
    const int stride = 3;
    ARM_COMPUTE_LOG_PARAMS(stride, GROUPS);
    return 0;
}
END

read -ra cc <<<"$CC $CFLAGS $LDFLAGS"
cc+=(-Wall -Wextra -Wpedantic -Wundef -Werror -I"$top_srcdir/include")

# logged FLAG...: prints the program's arguments, as it logs them.
logged() {
    "$top_builddir/libtool" --quiet --tag=CC --mode=link "${cc[@]}" "$@" acl.c \
        "$top_builddir/libparamlog.la" -no-install -o acl
    ./acl 2>&1 | sed 's/.* caller=acl.c:6 //'
}
same "$(logged -DARM_COMPUTE_LOGGING_ENABLED=)" 'stride=3 GROUPS=2'
same "$(logged -DPARAMLOG_ENABLED=1)" 'stride=3 GROUPS=2'

for flags in '' '-DARM_COMPUTE_LOGGING_ENABLED -DPARAMLOG_ENABLED=0'; do
    # shellcheck disable=SC2086 # several options
    "${cc[@]}" $flags acl.c -o off
    same "$(./off 2>&1)" ''
done

! "${cc[@]}" -DARM_COMPUTE_LOGGING_ENABLED -include paramlog.h -c acl.c 2>errors ||
    fail "a switch that comes too late is ignored"
contains "$(<errors)" 'include <paramlog/acl.h> first'

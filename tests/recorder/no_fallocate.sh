#!/usr/bin/env bash
# A recorder works on a file system that cannot reserve room. glibc hides that, so the program has
# the posix_fallocate of musl on such a system. The posix back end does not even ask.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"

cat >app.c <<'END'
#include <errno.h>
#include <fcntl.h>
#include <paramlog.h>
static int refused;
int posix_fallocate(int fd, off_t offset, off_t size) { return refused = 1, EOPNOTSUPP; }
int posix_fallocate64(int fd, long long offset, long long size) { return refused = 1, EOPNOTSUPP; }
int main(void)
{
    PARAMLOG(1);
    PARAMLOG(refused);
}
END
$CC -DPARAMLOG_ENABLED=1 -I"$top_srcdir/include" app.c "$top_builddir/.libs/libparamlog.so" \
    -Wl,-rpath,"$top_builddir/.libs" -o app
same "$(PARAMLOG_MODE=recorder PARAMLOG_RECORDER_SIZE=1100K PARAMLOG_OUTPUT=app.rec ./app 2>&1)" ''
[[ ${backend:?} == linux ]] && asked=1 || asked=0
contains "$("$top_builddir/paramlog" recover app.rec)" " refused=$asked"
same "$(stat -c %s app.rec)" $((1100 * 1024))

#!/usr/bin/env bash
# caller=path gives the file as the compiler was given it, in every format and mode.
# shellcheck source=tests/cxx/common.sh
source "${top_srcdir:?}/tests/cxx/common.sh"
need gcc g++ jq
need_plain_library
unset "${!PARAMLOG_@}"

long=$(printf 'folder_%02d/' {1..50})
mkdir -p 'my ops/cpu' "$long"
cat >'my ops/cpu/conv.c' <<'END'
#include <paramlog.h>
void pool(void);
int main(int argc, char **argv)
{
    PARAMLOG_SCOPE(argv[argc]);
    pool();
}
END
cat >"${long}pool.cpp" <<'END'
#include <paramlog.h>
extern "C" void pool() { PARAMLOG(); }
END
g++ -DPARAMLOG_ENABLED=1 -I"$top_srcdir/include" -fno-exceptions -c "${long}pool.cpp"
build gcc 'my ops/cpu/conv.c' pool.o -o app

callers() {
    jq -r .caller | paste -sd ,
}
export PARAMLOG_OUTPUT=stdout PARAMLOG_FORMAT=json
same "$(./app | callers)" conv.c:5,pool.cpp:2,conv.c:5

export PARAMLOG_CALLER=path
expected="my ops/cpu/conv.c:5,.../$(printf 'folder_%02d/' {12..50})pool.cpp:2,my ops/cpu/conv.c:5"
same "$(PARAMLOG_MODE=sync ./app | callers)" "$expected"
same "$(PARAMLOG_MODE=async ./app | callers)" "$expected"
PARAMLOG_MODE=recorder PARAMLOG_OUTPUT=app.rec ./app
same "$("$top_builddir/paramlog" recover --format=json app.rec | callers)" "$expected"
contains "$(PARAMLOG_FORMAT=pretty ./app)" 'my ops/cpu/conv.c:5'
PARAMLOG_FORMAT=logfmt ./app >app.log
contains "$(<app.log)" ' caller="my ops/cpu/conv.c:5" '
same "$("$top_builddir/paramlog" grep -c 'caller=*/cpu/*' app.log)" 2

contains "$(PARAMLOG_CALLER=whole ./app 2>&1)" 'ignoring caller=whole. Valid values: name, path'

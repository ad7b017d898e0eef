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

# In C++ a pointer prints as its class does, or through an overload for the pointer itself.
read -ra cxx <<<"${CXX:-c++} $CFLAGS $LDFLAGS"
if ! command -v "${cxx[0]}" >/dev/null; then
    skip_part 'pointers to classes' 'a C++ compiler'
    exit
fi
cat >pointers.cpp <<'END'
#include <paramlog/acl.h>
#include <string>
namespace lib {
template <class T> std::string to_string(const T &value) { return std::to_string(value); }
struct info {};
struct tensor {};
struct other {};
std::string to_string(const info &) { return "info"; }
std::string to_string(const tensor *) { return "tensor"; }
}
int main()
{
    lib::info a, *in = &a, *none = nullptr;
    const lib::tensor t = {}, *out[] = {&t};
    const lib::other *unknown = reinterpret_cast<const lib::other *>(16);
    ARM_COMPUTE_LOG_PARAMS(in, none, out, unknown);
}
END
"$top_builddir/libtool" --quiet --tag=CXX --mode=link "${cxx[@]}" -O0 -std=c++14 \
    -I"$top_srcdir/include" -DARM_COMPUTE_LOGGING_ENABLED pointers.cpp \
    "$top_builddir/libparamlog.la" -no-install -o pointers
contains "$(./pointers 2>&1)" ' in=info none=null out.0=tensor unknown=0x10'

# shellcheck shell=bash
# Sourced by the tests of paramlog describe.
: "${top_srcdir:?run this through make check}" "${top_builddir:?}"
# shellcheck source=tests/tool/common.sh
source "$top_srcdir/tests/tool/common.sh"

if [[ $(paramlog describe --help 2>&1) == *'not in this build'* ]]; then
    echo "SKIP: needs libdw"
    exit 77
fi
unset DEBUGINFOD_URLS
cp "$top_srcdir"/tests/tool/describe/*.{c,h,cpp,hpp} .
export CPATH=$top_srcdir/include
read -ra cc <<<"${CC:-cc}"
read -ra cxx <<<"${CXX:-c++}"
read -ra link_flags <<<"${CFLAGS:-} ${LDFLAGS:-}"

# logged SOURCE TYPES_HEADER: builds SOURCE with described.h under strict warnings, logging off and
# on, runs it, and prints the arguments of each line, with real addresses as ADDRESS.
logged() {
    local compile=("${cc[@]}" -std=c11 -Wdeclaration-after-statement) link=("${cc[@]}")
    if [[ $1 == *.cpp ]]; then
        compile=("${cxx[@]}" -std=c++17) link=("${cxx[@]}")
    fi
    compile+=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wdouble-promotion -Wvla
        -Wundef -Werror -include "$2" -include described.h -c "$1")
    "${compile[@]}" -fsyntax-only &&
        "${compile[@]}" -DPARAMLOG_ENABLED=1 -o logger.o &&
        "${link[@]}" "${link_flags[@]}" logger.o "$top_builddir/.libs/libinternal.a" -pthread -o logger &&
        PARAMLOG_OUTPUT=stdout ./logger | sed -E 's/.* caller=[^ ]* //; s/0x[0-9a-f]{5,}/ADDRESS/g'
}

# words TEXT...: joins its arguments into one line.
words() {
    echo "$*"
}

#!/usr/bin/env bash
# Every public macro and wrapper compiles, on and off, with each compiler that can log. That is in
# any_compiler.c, and any_compiler.sh fails if a macro is missing there.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"

# A compiler that brings its own C library does not look in the system's folders.
mkdir -p others/dlpack
cp "$(echo '#include <dlpack/dlpack.h>' | cc -M -xc - | grep -o '\S*/dlpack\.h')" others/dlpack || {
    echo "SKIP: needs DLPack"
    exit 77
}

# compiles COMPILER OPTION...
compiles() {
    local gate
    if ! command -v "$1" >/dev/null; then
        skip_part "$1" "$1"
        return
    fi
    for gate in 0 1; do
        "$@" -DPARAMLOG_ENABLED=$gate -I"$top_srcdir/include" -isystem others -c -o out.o \
            "$top_srcdir/tests/macros/any_compiler.c" || fail "$* with the gate at $gate"
    done
}

read -ra cc <<<"${CC:-cc}"
for compiler in $(printf '%s\n' "${cc[-1]}" gcc clang clang-13 clang-19 | sort -u); do
    # The oldest and the newest Clang are tried where they are installed.
    [[ $compiler != clang-1? ]] || command -v "$compiler" >/dev/null || continue
    compiles "$compiler" -std=c11 -Wall -Wextra -Werror
    compiles "$compiler" -xc++ -std=c++14 -Wall -Wextra -Werror
done

if [[ $(nvcc -E -x cu /dev/null 2>&1) == *'unsupported GNU version'* ]]; then
    skip_part nvcc "a GCC that nvcc supports"
else
    compiles nvcc -x cu -std=c++17
fi

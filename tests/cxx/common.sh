# shellcheck shell=bash
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"

strict=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wdouble-promotion -Wvla -Wundef
    -Werror -I"$top_srcdir/include")

# build COMPILER ARGUMENT...: compiles with logging on, and links the shared library.
build() {
    "$@" "${strict[@]}" -DPARAMLOG_ENABLED=1 -L"$top_builddir/.libs" \
        -Wl,-rpath,"$top_builddir/.libs" -lparamlog
}

# A library built with one compiler's sanitizers cannot be linked by the other compiler.
need_plain_library() {
    if [[ ${CFLAGS-} == *-fsanitize* || ! -e $top_builddir/.libs/libparamlog.so ]]; then
        echo "SKIP: needs a shared library without sanitizers"
        exit 77
    fi
}

# Leaves out the fields that vary from run to run.
steady() {
    sed -E 's/(^| )(ts|pid|tid|duration_ns)=[^ ]*//g; s/"(ts|pid|tid|duration_ns)":[^,}]*//g'
}

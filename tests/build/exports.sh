#!/usr/bin/env bash
# The shared library exports these symbols and no others.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"
need nm readelf
library=$top_builddir/.libs/libparamlog.so
[[ -e $library ]] || {
    echo "SKIP: configured with --disable-shared"
    exit 77
}

names=(close_unit_0_3_ exit_ flush format_ is_due_ keep_files_private_ measure_blocks_
    open_scope_ printf_ readable_ recover_ set set_callback set_default state_changed_ tensor_task_
    wanted_ write_ write_and_renew_ write_tensors_)
diff <({
    printf 'T paramlog_%s@@PARAMLOG_0.3\n' "${names[@]}"
    echo 'D paramlog_cursor_@@PARAMLOG_0.3'
} | sort) \
    <(nm -D --defined-only "$library" | cut -d' ' -f2- | grep -v '^A PARAMLOG_' | sort)
interface=2
contains "$(readelf --dynamic "$library")" "soname: [libparamlog.so.$interface]"
contains "$(<"$top_srcdir/cmake/paramlog-config.cmake.in")" "libparamlog-$interface.dll"

# The archive has no version script, so its names must keep out of a program's way.
archive=$top_builddir/.libs/libparamlog.a
if [[ -e $archive ]]; then
    symbols=$(nm --defined-only "$archive")
    contains "$symbols" ' T paramlog_set'
    grep -E ' [A-Z] ' <<<"$symbols" | no_match -vE ' (paramlog_|plg_|__|DW\.)'
    (($(grep -c paramlog_this_unit_ <<<"$symbols") <= 1)) || fail "the library's files carry units"
else
    skip_part "the archive's names" libparamlog.a
fi

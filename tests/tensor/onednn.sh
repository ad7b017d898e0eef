# shellcheck shell=bash
# Runs onednn.c, which is built only where oneDNN 2 is.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"
unset "${!PARAMLOG_@}"

need "$top_builddir/tests/tensor/onednn"
read -ra cc <<<"$CC"
"${cc[@]}" -E -P -xc - <<<'#include <dnnl_types.h>' |
    sed -En '/dnnl_format_tag_last,/,/}/s/^ *dnnl_(\w+) = dnnl_(\w+),?$/\1 \2/p' >names
contains "$(<names)" "OhwI32o Acdb32a"
OMP_NUM_THREADS=1 "$top_builddir/tests/tensor/onednn" <names

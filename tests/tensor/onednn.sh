# shellcheck shell=bash
# Runs onednn.c, which is built only where oneDNN 2 is.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"
unset "${!PARAMLOG_@}"

need "$top_builddir/tests/tensor/onednn"
OMP_NUM_THREADS=1 "$top_builddir/tests/tensor/onednn"

# shellcheck shell=bash
# One grep traces the example network's planted NaN to its layer.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"
network=$top_builddir/examples/network/network
unset "${!PARAMLOG_@}"

! "$network" --nan conv9 2>errors || fail "--nan conv9 was accepted"
contains "$(<errors)" "no layer is named 'conv9'"
if [[ ${gate:?} == off ]]; then
    echo "SKIP: needs --enable-logging"
    exit 77
fi

PARAMLOG_LEVEL=debug "$network" --frames 1 >/dev/null 2>log
same "$(grep -c 'output.nan=0 ' log)" 8

for layer in conv1 pool1 lstm conv3; do
    "$network" --nan $layer >/dev/null 2>log
    contains "$(grep -m1 first_nan log)" " layer.output.name=$layer "
done
contains "$(grep -m1 first_nan log)" " layer.output.first_nan=[0,2,0,0] "

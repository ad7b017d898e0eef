#!/usr/bin/env bash
# Every command shows a C++ caller by its name.
# shellcheck source=tests/tool/common.sh
source "${top_srcdir:?}/tests/tool/common.sh"
if ! grep -q '^WITH_DEMANGLER = yes' "$top_builddir/Makefile"; then
    echo 'SKIP: needs a C++ runtime'
    exit 77
fi

line() {
    echo "ts=2026-01-01T00:00:00.000000000Z level=info pid=1 tid=1 func=f caller=$1 n=${2:-1}"
}
shown() {
    line "lib.so:$1+0x2f" | paramlog grep -k caller,n n=1
}
same "$(shown _ZNK2nn4ConvIfE3runEi)" 'caller=lib.so:nn::Conv<>::run+0x2f n=1'
same "$(shown _Z4gemmPKfi)" 'caller=lib.so:gemm+0x2f n=1'
same "$(shown _ZN2nnlsERSoRKNS_5ShapeE)" 'caller=lib.so:nn::operator<<+0x2f n=1'
same "$(shown _ZN12_GLOBAL__N_14packEv.cold)" 'caller="lib.so:(anonymous namespace)::pack+0x2f" n=1'
# A long symbol is cut in the log, and some text only looks like a symbol.
same "$(shown _ZN2at6native4convERKNS_6Tens)" 'caller=lib.so:at::native::conv+0x2f n=1'
same "$(shown _Z9short)" 'caller=lib.so:_Z9short+0x2f n=1'

line lib.so:_Z4gemmPKfi+0x2f >good
line lib.so:_Z4gemmPKfi+0x2f 2 >bad
contains "$(paramlog show good)" lib.so:gemm+0x2f
same "$(paramlog grep 'caller=*:gemm+*' good)" "$(line lib.so:gemm+0x2f)"
exits_with 1 paramlog diff good bad >report
contains "$(<report)" lib.so:gemm+0x2f

#!/usr/bin/env bash
# At -O2, a site that is turned off at run time costs one load, one compare and one branch, which
# falls through. The listings go to the test's log.
# shellcheck source=tests/support/common.sh
. "${top_srcdir:?}/tests/support/common.sh"
need gcc clang objdump
if [[ $(uname -m) != x86_64 ]]; then
    echo "SKIP: needs x86-64"
    exit 77
fi

cat >sites.c <<'END'
#include <paramlog/conv.h>
#include <paramlog/tensor.h>
void scalars(int layer, int size, double scale)
{
    PARAMLOG(layer, size, scale);
}
void conv(const paramlog_tensor_info *input, const paramlog_tensor_info *weights,
          const paramlog_pad_stride_info *info, bool fast, unsigned groups)
{
    PARAMLOG_AT(PARAMLOG_DEBUG, input, weights, *info, fast, groups);
}
END

for compiler in gcc clang; do
    "$compiler" -std=c11 -O2 -fPIC -fno-stack-protector -fcf-protection=none -DPARAMLOG_ENABLED=1 \
        -I"$top_srcdir/include" -c sites.c
    for function in scalars conv; do
        objdump --disassemble="$function" --no-show-raw-insn sites.o |
            awk -F'\t' 'NF == 2 && !done { sub(/ *#.*/, "", $2); print $2; done = $2 ~ /^ret/ }' >path
        printf '%s, %s:\n%s\n' "$compiler" "$function" "$(cat path)"
        # The function's own entry and exit may save registers and make room for the other path.
        same "$(grep -vE '^(push|pop|ret)|^(sub|add) .*,%rsp$|^mov[a-z]* +%[a-z0-9]+,%[a-z0-9]+$' path |
            sed -E 's/^mov.*\(%rip\),.*/load/; s/^cmp.*/compare/; s/^j[^m].*/branch/' | xargs)" \
            'load compare branch'
    done
done

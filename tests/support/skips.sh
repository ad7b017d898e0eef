#!/usr/bin/env bash
# The driver takes a test for skipped only if the test says why.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"

# results_of SCRIPT
results_of() {
    bash "$top_srcdir/tests/support/driver.sh" "$top_srcdir/build-aux/test-driver" \
        --test-name sample --log-file log --trs-file trs -- sh -c "$1" >/dev/null
    sed -n 's/^:test-result: //p' trs | paste -sd ,
}

same "$(results_of 'echo "SKIP: needs a GPU"; exit 77')" SKIP
same "$(results_of 'echo "SKIP: needs a GPU"')" 'PASS,SKIP needs a GPU'
same "$(results_of 'exit 77')" FAIL

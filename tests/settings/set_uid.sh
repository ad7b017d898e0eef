#!/usr/bin/env bash
# A set-uid program ignores the environment. The copy is in a directory that no one else can enter.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"

mkdir -m 777 open
cp "$top_builddir/tests/support/one_line" open/program
cd open
# `id` tells whether set-uid works here, so that a library that logs nothing fails, and is not skipped.
cp "$(command -v id)" ../id
if ! { chown 65534 program ../id && chmod u+s program ../id && [[ $(../id -u) == 65534 ]]; }; then
    echo "SKIP: needs root, and a file system that honours set-uid"
    exit 77
fi

for mode in sync async recorder; do
    said=$(PARAMLOG_MODE=$mode PARAMLOG_OUTPUT=chosen PARAMLOG_FORMAT=json ./program 2>&1)
    contains "$said" ' set_uid=1'
    same "$(ls)" program
done

chmod u-s program
PARAMLOG_OUTPUT=chosen ./program
contains "$(<chosen)" ' set_uid=0'

#!/usr/bin/env bash
# C++ namespaces, scoped enums, bases and templates are described, and private members are not.
# shellcheck source=tests/tool/describe/common.sh
source "${top_srcdir:?}/tests/tool/describe/common.sh"

need "${cxx[0]}"
"${cxx[@]}" -g -c classes.cpp
paramlog describe classes.o net::ops::Conv --functions 'net::b*' -o described.h
contains "$(<described.h)" 'secret: not public'
contains "$(<described.h)" $'struct net::Borrower, count\n'
refuses "did you mean 'net::Pool'?" describe classes.o Pool
expected=$(words conv.{id=1,rank=4,pool=average,padding=VALID} \
    conv.mode=winograd 'conv.stride.items=[2,3]' conv.sizes.0.width=5 conv.name=0x10)
same "$(logged log.cpp classes.hpp)" "$expected"

if clang++ -g -gsimple-template-names -fstandalone-debug -c classes.cpp; then
    paramlog describe classes.o net::ops::Conv -o described.h
    same "$(logged log.cpp classes.hpp)" "$expected"
else
    skip_part -gsimple-template-names 'clang++ 14'
fi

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
same "$(logged log.cpp classes.hpp)" "$(words conv.{id=1,rank=4,pool=average,padding=VALID} \
    conv.mode=winograd 'conv.stride.items=[2,3]' conv.sizes.0.width=5 conv.name=0x10)"

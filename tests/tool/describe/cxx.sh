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

# Getters of private fields are called. Other const functions, and pointers, wait to be asked for.
echo 'int main() { const net::Window w; PARAMLOG(w); }' >window.cpp
paramlog describe classes.o net::Window -o described.h
contains "$(<described.h)" 'area: a function that may do more than get a field (see --call)'
contains "$(<described.h)" 'labelled: holds pointers'
same "$(logged window.cpp classes.hpp)" \
    "$(words w.{padded.{first=1,second=VALID},GetName=ADDRESS,size.width=3,get_pool=average})"
paramlog describe classes.o net::Window --call '*.area' --follow '*.GetName' \
    --skip '*.padded' --skip '*.size' -o described.h
same "$(logged window.cpp classes.hpp)" 'w.GetName=pool w.get_pool=average w.area=9'
refuses "applies to no public const function" describe classes.o net::Window --call '*.uses'

if clang++ -g -gsimple-template-names -fstandalone-debug -c classes.cpp; then
    paramlog describe classes.o net::ops::Conv -o described.h
    same "$(logged log.cpp classes.hpp)" "$expected"
else
    skip_part -gsimple-template-names 'clang++ 14'
fi

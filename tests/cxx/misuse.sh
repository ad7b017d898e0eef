#!/usr/bin/env bash
# Each misuse fails to compile, and the first error names the cause.
# shellcheck source=tests/cxx/common.sh
source "${top_srcdir:?}/tests/cxx/common.sh"
read -ra compiler <<<"${CXX:-c++}"
need "${compiler[0]}"

cat >prelude.h <<'END'
#include <paramlog/tensor.h>
namespace nn { struct conv { int n; float scale, *weights; }; }
struct owner { ~owner(); };
owner own(const nn::conv *);
int by_value(char *, size_t, nn::conv);
void take(int *);
END

# rejected CAUSE: compiles standard input.
rejected() {
    cat >case.cpp
    if LC_ALL=C "${compiler[@]}" -std=c++17 -fsyntax-only -DPARAMLOG_ENABLED=1 \
        -I"$top_srcdir/include" -include prelude.h case.cpp 2>said; then
        fail "accepted: $(<case.cpp)"
    fi
    grep -m 1 error: said | grep -Eq "$1" || fail "the first error does not say '$1': $(<said)"
}

# call STATEMENT CAUSE
call() {
    rejected "$2" <<<"void f(int n, void *raw) { $1; }"
}

# description FORM TEXT CAUSE [NAMESPACE]
description() {
    rejected "$3" <<END
namespace ${4:-nn} {
#define PARAMLOG_$1 $2
#include <paramlog/describe.h>
}
void f(const nn::conv &c) { PARAMLOG(c); }
END
}

call "PARAMLOG($(seq -s, 65))" 'at most 64 arguments'
call 'PARAMLOG(n, typo)' typo
call 'PARAMLOG_MSG("text", n)' 'first argument is a level'
call 'PARAMLOG_EVERY(100, n)' 'first argument is a level'
call 'PARAMLOG(PARAMLOG_ARRAY(n, 2))' 'takes a pointer or an array'
call 'PARAMLOG(PARAMLOG_ARRAY(raw, 2))' 'elements need a type of constant size'
call 'PARAMLOG(PARAMLOG_HEX(raw))' 'HEX takes an integer'
call 'PARAMLOG(PARAMLOG_HEX(n * 0.5))' 'HEX takes an integer'
call 'PARAMLOG(PARAMLOG_TENSOR(&n, 2, n * 0.5))' 'extent of a tensor is an integer'
call 'PARAMLOG_CALL(take, 5)' "invalid conversion from 'int'|no matching function for call to 'take'"

! "${compiler[@]}" -std=c++11 -E -DPARAMLOG_ENABLED=1 -I"$top_srcdir/include" -xc++ prelude.h \
    >/dev/null 2>said || fail "accepted: C++11"
contains "$(<said)" '-std=c++14 or later'

description STRUCT 'conv, n, stirde' "no member named 'stirde'"
description STRUCT 'conv, PARAMLOG_ARRAY(weights, scale)' 'count is an integer'
description STRUCT 'conv, PARAMLOG_WHEN(scale, 1, n)' 'tag is an integer'
description STRUCT 'conv, PARAMLOG_TENSOR(weights, n)' 'TENSOR is no field'
description STRUCT 'nn::conv, n' 'in the global namespace or in its own' other
description STRUCT 'conv' 'a type and 1 to 512 fields'
description ENUM 'conv, 1' 'takes an enum'
description ENUM 'int, 1' 'only a struct, a union or an enum'
description PRINTER 'conv, by_value' 'a printer is  int fn'
description VIEW 'conv, int, own' 'a view is  U fn'

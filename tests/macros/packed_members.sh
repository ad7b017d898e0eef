#!/usr/bin/env bash
# In C++, arrays and structs inside a packed struct are logged without undefined behaviour.
# shellcheck source=tests/cxx/common.sh
. "${top_srcdir:?}/tests/cxx/common.sh"
need clang++
need_plain_library

cat >packed.cpp <<'END'
#include <paramlog.h>
struct size { int w; };
#define PARAMLOG_STRUCT size, w
#include <paramlog/describe.h>
struct __attribute__((packed)) header { char tag; int dims[2], grid[1][2]; size s; };
int main()
{
    alignas(8) const header h = {'a', {1, 2}, {{3, 4}}, {5}};
    PARAMLOG(h.dims, h.grid, h.s, PARAMLOG_SHAPE(h.dims, 2), header(h).dims, header(h).s);
}
END
build clang++ -std=c++17 -fsanitize=alignment -fsanitize-trap=alignment packed.cpp -o packed
./packed 2>log
same "$(cut -d' ' -f7- log)" \
    'h.dims=[1,2] h.grid=[[3,4]] h.s.w=5 h.dims_2=1x2 header(h).dims=[1,2] header(h).s.w=5'

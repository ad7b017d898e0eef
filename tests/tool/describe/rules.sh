#!/usr/bin/env bash
# Each rule works on fields, and without one a line stays short and the same from run to run.
# shellcheck source=tests/tool/describe/common.sh
source "${top_srcdir:?}/tests/tool/describe/common.sh"

cat >ops.h <<'END'
#define KIND_CONV 1
#define KIND_POOL 2
struct calls { int (*open)(void), (*run)(void), (*close)(void); int version; };
struct image { unsigned char *pixels; int height, width; };
struct op {
    unsigned char kind;
    const long *dims;
    int rank, perm[4], perm_count;
    union { float *f; short *s; void *raw; } data;
    union { char small; double wide; } option;
    struct calls calls;
    void (*hooks[2])(void);
    struct image image;
    char password[8];
};
END
cat >op.c <<'END'
#include "ops.h"
int run(const struct op *op, int *status);
int run(const struct op *op, int *status) { return *status = op->rank; }
END
cat >log_op.c <<'END'
int main(void)
{
    static const long dims[] = {2, 3};
    const struct op op = {.kind = KIND_POOL, .dims = dims, .rank = 2, .perm = {1, 0, 77, 77}, .perm_count = 2,
                          .option = {5}, .image = {0, 4, 8}, .password = "hunter2"};
    PARAMLOG(op);
    return 0;
}
END
"${cc[@]}" -g -c op.c
paramlog describe op.o op -o described.h
same "$(logged log_op.c ops.h | sed -E 's/"<[0-9]+ bytes>"/SIZE/g')" "$(words op.{kind=2,dims=ADDRESS,rank=2} \
    'op.perm=[1,0]' op.{perm_count=2,data.f=null,option=SIZE,calls=SIZE} op.image.{pixels=null,height=4,width=8})"
refuses 'compile with -g3' describe op.o op --constants 'op.kind=KIND_*'
refuses 'stands for one tensor' describe op.o op --tensor op.dims:rank --tensor op.perm:rank

# Rules on functions change nothing here, so that one file serves every command.
cat >op.rules <<'END'
constants op.kind=KIND_*
shape op.dims:rank
follow op.option.small
tensor image.pixels:height,width
skip op.perm*
skip op.calls
out run.status
END
macros=(-g3)
if [[ $("${cc[@]}" --version) == *clang* ]]; then
    macros+=(-fdebug-macro)
fi
"${cc[@]}" "${macros[@]}" -c op.c
paramlog describe op.o -f run --rules op.rules -o described.h
expected=$(words op.{kind=KIND_POOL,dims=2x3,rank=2,data.f=null,option.small=5} \
    op.image.{shape=4x8,dtype=u8,layout=unknown})
same "$(logged log_op.c ops.h)" "$expected"
refuses "op.rules:7: out 'run.status' applies to no parameter" describe op.o op --rules op.rules

printf '#define PARAMLOG_STRUCT struct image, width\n#include <paramlog/describe.h>\n' >mine.h
paramlog describe op.o op --include mine.h -o described.h
contains "$(logged log_op.c ops.h)" '" op.image.width=8'

# A class keeps its own text where a description would show less.
need "${cxx[0]}"
cat >shape.hpp <<'END'
#include <string>
class Shape {
    int _rank = 2, _first = 224;
  public:
    int rank() const { return _rank; }
    std::string to_string() const { return std::to_string(_first) + " by 3"; }
};
struct Layer { Shape shape; };
END
echo 'int main() { const Layer layer; PARAMLOG(layer); }' >shape.cpp
"${cxx[@]}" -g -include shape.hpp -include paramlog.h -c shape.cpp
paramlog describe shape.o Layer -o described.h
same "$(logged shape.cpp shape.hpp)" 'layer.shape="224 by 3"'

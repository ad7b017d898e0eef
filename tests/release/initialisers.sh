# shellcheck shell=bash
# An initialiser that has every member of release 0.1's paramlog_tensor still draws no warning.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"

cat >tensors.c <<'END'
#include <paramlog/tensor.h>
#include <string.h>
#ifdef __cplusplus
#include <type_traits>
static_assert(std::is_trivial<paramlog_tensor>::value, "memset and unions take it");
#define ZERO {}
#else
#define ZERO {0}
#endif
int main(void)
{
    const paramlog_tensor_info info = ZERO;
    const paramlog_tensor all[] = {
        {info, "in order", NULL, 0, false, NULL, NULL, NULL, ZERO},
        {.info = info, .name = "by name", .data = NULL, .size = 0, .device = false, .map = NULL,
         .unmap = NULL, .user = NULL, .dlpack_ = ZERO}};
#ifdef TODAY
    return all[0].read || all[0].type_name || all[0].stream || all[0].from_dlpack_.padded ||
           all[1].read || all[1].type_name || all[1].stream || all[1].from_dlpack_.padded;
#else
    return !all[0].name;
#endif
}
END
tar xzf "$top_srcdir/tests/release/0.1/include.tar.gz"
flags=(-Wall -Wextra -Wpedantic -Werror tensors.c)
for command in "$CC -xc -std=c11" "$CXX -xc++ -std=c++20" "clang -xc -std=c11" "clang++ -xc++ -std=c++20"; do
    read -ra compiler <<<"$command"
    if ! "${compiler[@]}" -E - </dev/null >/dev/null; then
        skip_part "$command" "that compiler"
        continue
    fi
    "${compiler[@]}" -Iinclude "${flags[@]}" -fsyntax-only
    "${compiler[@]}" -I"$top_srcdir/include" -DTODAY "${flags[@]}"
    ./a.out || fail "$command leaves a newer member unset"
done

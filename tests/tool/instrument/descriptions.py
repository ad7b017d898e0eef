"""--describe takes a code base from nothing to lines with fields."""
import os
import shutil
import subprocess
import unittest

from project import Project, calls, instructions, logged, read, write
from support import has_cxx, skip, skip_part

if os.environ["with_libdw"] != "yes":
    skip("libdw")


class Descriptions(Project):
    def test_c(self):
        write("net.h", """#pragma once
struct late;
enum kind { POOL, CONV };
typedef struct { enum kind kind; int pad; const char *name; struct late *late; } layer;
static inline int is_conv(const layer *l) { return l->kind == CONV; }
static inline int is_set(const struct late *p) { return p != 0; }
""")
        write("a.c", """#include "net.h"
static int early(const struct late *unknown, enum kind kind) { return unknown && kind; }
struct late {
    int depth;
};

/* Runs. */
static int run(layer *l, const struct late *known) { return is_conv(l) && is_set(known); }
int main(void) { struct late x = {3}; layer l = {CONV, 0, "c1", &x}; return early(&x, POOL) || !run(&l, &x); }
""")
        plain = instructions("a.c")
        self.round_trip("-f '*' -x main --describe a.c net.h")
        self.assertEqual(instructions("a.c"), plain)
        layer = "l.kind=CONV l.pad=0 l.name=ADDRESS l.late=ADDRESS"
        self.assertEqual(logged("a.c"), ["early unknown=ADDRESS kind=POOL", f"run {layer} known.depth=3",
                                         f"is_conv {layer}", "is_set p=ADDRESS"])
        self.assertIn("*/\n\n/* Runs. */", read("a.c"))

        # Old descriptions are replaced, and those for another pattern's calls are kept.
        write("a.c", read("a.c").replace("int depth;", "int height;"))
        again = "-f early -f is_conv --describe --omit-zero --follow '*.name' --skip layer.late a.c net.h"
        self.assertEqual(self.instrument(again + " --skip typo", 2).stderr.count("applies to no"), 1)
        self.instrument(again)
        self.assertEqual(logged("a.c")[1], "run l.kind=CONV l.name=c1 known.height=3")

    def test_cxx(self):
        if not has_cxx():
            return skip_part("C++", "a C++ compiler")
        write("a.cpp", """#include <vector>
namespace nn {
enum class Mode { fast, exact };
struct Size { int w; Size *next[1]; };
template <class T> struct Range { T low; T high() const { return low + 1; } };
struct Op { virtual void elsewhere(); int id; };
class Conv {
    struct Secret { int key; };
    void hide(Secret) {}
    static int peek(const Secret &s) { return s.key; }
  public:
    bool configure(Mode mode, const std::vector<Size> &sizes, Range<int> range, const Op *op)
    {
        return mode == Mode::fast && !sizes.empty() && range.high() && op && peek({1});
    }
};
} // namespace nn
extern "C" {
struct point { int x; };
int place(point at) { return at.x; }
}
int main() { return nn::Conv().configure(nn::Mode::exact, {{2, {}}}, {1}, nullptr) || place({0}); }
""")
        self.round_trip("-f 'nn::*' -f place -x high --describe --call '*.high' a.cpp")
        self.assertIn("nn::Op, id", read("a.cpp"))
        self.assertEqual(logged("a.cpp"), ["configure mode=exact sizes.0.w=2 sizes.0.next.0=null range.low=1 "
                                           "range.high=2 op=null",
                                           "place at.x=0"])

    def test_a_class_that_hides_its_state_is_listed_with_its_rule(self):
        if not has_cxx():
            return skip_part("C++", "a C++ compiler")
        write("a.cpp", """#include <ostream>
class Shape {
    int size_ = 2, dims_[6] = {3, 4};
  public:
    int DimensionsCount() const { return size_; }
    const int *DimsData() const { return dims_; }
    int Dims(int i) const { return dims_[i]; }
};
class Window {
    int _rank = 2, _extents[2] = {224, 3};
  public:
    int rank() const { return _rank; }
    int operator[](int i) const { return _extents[i]; }
};
std::ostream &operator<<(std::ostream &out, const Window &w) { return out << w[0] << " by " << w[1]; }
int kernel(const Shape &shape, const Window &window, const short *shift) { return shape.Dims(*shift) - window[1]; }
int view(const Window *window) { return window->rank(); }
int main() { const short shift[4] = {0, 1, 2, 3}; return kernel(Shape(), Window(), shift); }
""")
        rule = "--shape 'Shape.DimsData:DimensionsCount'"
        self.assertIn(rule, self.instrument("-f kernel --describe a.cpp").stderr)
        self.assertIn("--follow 'view.window:1'", self.instrument("-f view --describe --diff a.cpp").stderr)
        said = self.instrument(f"-f kernel --describe {rule} --follow 'kernel.shift:shape.Dims(1)' a.cpp")
        self.assertNotIn("only as a size", said.stderr)
        self.assertEqual(logged("a.cpp"), ['kernel shape.DimsData=3x4 window="224 by 3" shift=[0,1,2,3]'])

    def test_a_large_struct_does_not_crowd_parameters_out_of_the_list(self):
        fields = "".join(f"struct layer *link{i}; void *user{i}; " for i in range(30))
        write("a.c", f"struct layer {{ {fields}}};\nvoid a(struct layer l) {{}}\nvoid b(struct layer l) {{}}\n"
                     "void relu(float *x, int n, void *context) {}\n")
        listed = self.instrument("-f '*' --describe a.c").stderr
        for part in "--tensor 'relu.x:n'", "There are 5 more rules", "context (1); and 20 more":
            self.assertIn(part, listed)

    def test_the_list_has_the_commonest_first_and_serves_as_a_rules_file(self):
        write("a.c", """struct t { const char *name; const long *dims; int rank; void *user; };
static int op_a(const char *key, int key_len, const struct t *t) { return key[key_len - 1] + t->rank; }
static int op_b(const struct t *t, const float *x, int n) { return t->rank + (x[n - 1] > 0); }
static int op_c(const struct t *t, const float *x, int n) { return op_b(t, x, n); }
int main(void) { const struct t t = {"w", (long[]){2, 3}, 2, 0}; return !op_a("abc", 2, &t) || !op_c(&t, (float[]){1}, 1); }
""")
        self.assertRegex(self.instrument("-f 'op_*' a.c").stderr, "--describe +# the fields of structs, in 3 calls")
        listed = self.instrument("-f 'op_*' --describe a.c").stderr.split("check it:\n")[1]
        self.assertEqual([" ".join(line.split()) for line in listed.splitlines()], [
            "--follow 't.name' # t.name, in 3 calls", "--shape 't.dims:rank' # t.dims, in 3 calls",
            "--tensor 'op_*.x:n' # x, in 2 calls", "--follow 'op_a.key:key_len' # key, in 1 call",
            "# --tensor shows a shape. For an output's values, add --out 'FUNCTION.NAME'",
            "# No rule to suggest for t.user (3)"])
        write("pasted", listed)
        self.instrument("-f 'op_*' --describe --rules pasted a.c")
        t = "t.name=w t.dims=2x3 t.rank=2 t.user=null"
        self.assertEqual(logged("a.c")[:2], [
            f"op_a key=ab key_len=2 {t}", f"op_c {t} x.shape=1 x.dtype=f32 x.layout=unknown x.name=x n=1"])

    def test_a_struct_on_the_line_of_its_function_is_listed(self):
        write("a.c", "struct s { int a; }; int op(struct s v) { return v.a; }\n")
        self.assertIn("s, which needs a line end", self.instrument("-f op --describe a.c").stderr)

    def test_a_header_is_described_as_its_source_sees_it(self):
        write("t.h", "struct t {\n#ifdef WIDE\n    long wide;\n#else\n    long narrow;\n#endif\n};\n")
        write("u.h", "struct u { count n; };\n")
        write("a.c", '#define WIDE\n#include "t.h"\nvoid op(struct t t) {}\n')
        write("b.c", 'typedef int count;\n#include "u.h"\nvoid op(struct u u) {}\n')
        self.assertNotIn("error", self.instrument("-f op --describe a.c b.c").stderr)
        self.assertIn("struct t, wide\n", read("a.c"))
        self.assertIn("struct u, n\n", read("b.c"))

    def test_a_precompiled_header_is_like_any_other(self):
        write("common.h", "struct window { int size; };\nstatic int pool(struct window w) { return w.size; }\n")
        write("build/cmake_pch.h", '#pragma GCC system_header\n#include "../common.h"\n')
        write("a.c", "int conv(const struct window *w)\n{\n    return pool(*w);\n}\n"
                     "int main(void) { return conv(&(struct window){0}); }\n")
        write("compile_commands.json", '[{"directory": ".", "file": "a.c", "command": '
                                       '"cc -Winvalid-pch -include build/cmake_pch.h -c a.c"}]')
        self.assertIn(b"pool: no call", self.instrument("-p . -f pool --check", 1).stdout)
        self.round_trip("-p . -f conv -f pool --describe")
        self.assertEqual(calls("common.h"), ["PARAMLOG(w)"])
        self.assertIn("struct window, size", read("a.c"))
        self.assertEqual(logged("a.c", "-include", "common.h"), ["conv w.size=0", "pool w.size=0"])

    def test_clang_does_not_take_the_precompiled_header(self):
        if not shutil.which("clang"):
            return skip_part("a header that clang precompiled", "clang")
        write("all.h", "struct window { int size; };\n")
        write("a.c", "void op(struct window w) {}\n")
        subprocess.run(["clang", "-DPARAMLOG_ENABLED=1", "all.h", "-o", "all.h.pch"], check=True)
        write("compile_commands.json", '[{"directory": ".", "file": "a.c", "command": "clang -DPARAMLOG_ENABLED=1 '
              '-Xclang -include-pch -Xclang all.h.pch -Xclang -include -Xclang all.h -c a.c"}]')
        self.instrument("-p . -f op --describe")
        self.assertIn("struct window, size", read("a.c"))

    def test_a_missing_compiler_still_gives_calls(self):
        write("a.c", "struct s { int a; };\nvoid f(struct s v) {}\n")
        write("compile_commands.json", '[{"directory": ".", "file": "a.c", "command": "absent-cc a.c"}]')
        said = self.instrument("-p . -f f --describe", 2).stderr
        self.assertIn("its types are not described: absent-cc: No such file", said)
        self.assertIn("PARAMLOG(v);", read("a.c"))


unittest.main()

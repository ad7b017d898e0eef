"""--describe takes a code base from nothing to lines with fields."""
import os
import unittest

from project import Project, instructions, logged, read, write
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
        said = self.instrument("-f early -f is_conv --describe --omit-zero --follow '*.name' "
                               "--skip layer.late --skip typo a.c net.h").stderr
        self.assertEqual(said.count("applies to nothing"), 1)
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

    def test_a_missing_compiler_still_gives_calls(self):
        write("a.c", "struct s { int a; };\nvoid f(struct s v) {}\n")
        write("compile_commands.json", '[{"directory": ".", "file": "a.c", "command": "absent-cc a.c"}]')
        said = self.instrument("-p . -f f --describe", 2).stderr
        self.assertIn("its types are not described: absent-cc: No such file", said)
        self.assertIn("PARAMLOG(v);", read("a.c"))


unittest.main()

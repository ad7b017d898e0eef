"""What a parameter becomes: by its declaration, and by each rule."""
import os
import re
import unittest
from pathlib import Path

from project import Project, calls, instructions, logged, read, snapshot, write
from support import has_cxx, skip_part

MATMUL = """static void matmul(float *y, const float *x, int n_heads, int head_size)
{
    for (int i = 0; i < n_heads * head_size; i++) {
        y[i] = 2 * x[i];
    }
}
int main(void)
{
    const float x[] = {1, 2, 3, 4};
    float y[4];
    matmul(y, x, 2, 2);
    return 0;
}
"""


def dumped(name, key):
    """The exit line's largest value and shape, and the last bytes of the file that it names."""
    os.environ["PARAMLOG_DUMP_DIR"] = "."
    try:
        line = logged(name)[-1]
    finally:
        del os.environ["PARAMLOG_DUMP_DIR"]
    fields = dict(re.findall(rf"{key}\.(\w+)=(\S+)", line))
    return fields["shape"], fields["max"], memoryview(Path(fields["file"]).read_bytes()[-16:]).cast("f").tolist()


class Declarations(Project):
    def test_no_byte_is_read_past_a_length(self):
        write("a.c", """#include <stddef.h>
struct arg { int id; };
void sgemm(const char *transa, const int *m) {}
void lsame_(const char *a, const char *b) {}
void find(size_t size, int c, const char *s) {}
void equal(const char *a, const char *b, int n) {}
void span(const char *from, const char *end) {}
void execute(int nargs, const struct arg *args) {}
void create(int ndims, const long dims[12]) {}
""")
        self.instrument("-f '*' a.c")
        self.assertEqual([call.replace("PARAMLOG_ADDRESS", "@")[9:-1] for call in calls("a.c")], [
            "@(transa), m", "@(a), @(b)", "size, c, @(s)", "@(a), @(b), n", "@(from), @(end)",
            "nargs, @(args)", "ndims, dims"])

    def test_plain_inputs_are_read_whatever_the_body_does(self):
        write("a.c", """struct node { int batch; };
static int op(struct node *n, const char *name, const int pads[2], int sums[2])
{
    const int batch = n->batch;
    for (int i = 0; i < batch; i++) { sums[i] = pads[i]; }
    return (n + 0)[0].batch - *name;
}
int main(void) { int sums[2]; return !op(&(struct node){1}, "conv", (int[]){3, 4}, sums); }
""")
        self.instrument("-f op a.c")
        self.assertEqual(calls("a.c"), ["PARAMLOG(n, name, PARAMLOG_ARRAY(pads, 2), sums)"])
        self.assertEqual(logged("a.c"), ["op n=ADDRESS name=conv pads=[3,4] sums=ADDRESS"])

    def test_a_struct_that_is_about_to_be_built_is_not_read(self):
        write("a.c", "struct net { int depth; };\nvoid net_init(int n, struct net *net, struct net *model) {}\n")
        self.assertIn("--out 'net_init.net'", self.instrument("-f '*' a.c").stderr)
        self.assertEqual(calls("a.c"), ["PARAMLOG(n, PARAMLOG_ADDRESS(net), model)"])

    def test_a_secret_is_withheld_unless_a_rule_asks(self):
        write("a.c", "static int login(const char *user, const char *password, long clientSecret, int token)\n"
                     "{\n    return user[0] + password[0] + (int)clientSecret + token;\n}\n"
                     'int main(void) { return !login("bob", "hunter2", 7, 8); }\n')
        self.assertIn("password, withheld as a secret", self.instrument("-f login a.c").stderr)
        self.assertEqual(logged("a.c"), ["login user=bob password=ADDRESS token=8"])
        self.instrument("-f login --follow login.password --follow '*.*Secret' --skip login.user a.c")
        self.assertEqual(logged("a.c"), ["login password=hunter2 clientSecret=7 token=8"])

    def test_the_programs_code_runs_only_for_inputs(self):
        if not has_cxx():
            return skip_part("C++", "a C++ compiler")
        write("a.cpp", """#include <cstdlib>
#include <list>
#include <memory>
#include <string>
struct Model {
    bool loaded;
    const char *name;
    std::string to_string() const { return loaded ? name : (std::abort(), ""); }
};
struct Holder { Model model; };
static void op_change(Model &model, Holder *holder, std::list<int> &queue, std::shared_ptr<Holder> shared, int &n)
{
    model.loaded = holder->model.loaded = queue.empty() || shared;
    n = 1;
}
template <class T> static void op_pass(T &&value) { (void)value; }
static void op_use(const Model &model, Model copy, const std::list<int> &queue) { (void)model, (void)copy, (void)queue; }
int main()
{
    Holder holder = {{false, "ready"}};
    std::list<int> queue = {1};
    int n;
    op_pass(holder.model);
    op_change(holder.model, &holder, queue, std::make_shared<Holder>(), n);
    op_use(holder.model, holder.model, queue);
}
""")
        describe = " --describe" if os.environ["with_libdw"] == "yes" else ""
        self.assertIn("--follow 'op_change.queue'", self.instrument("-f 'op_*' a.cpp" + describe).stderr)
        self.assertEqual(logged("a.cpp"), [
            "op_pass value=ADDRESS",
            "op_change model=ADDRESS holder=ADDRESS queue=ADDRESS shared=ADDRESS n=ADDRESS",
            "op_use model=ready copy=ready queue=[1]"])


class Rules(Project):
    def test_each_rule_on_parameters(self):
        source = """#define MODE_FAST 1
#define MODE_EXACT (MODE_FAST << 33L % 32)
#define MODE_NAME "no number"
#define MODE_SCALE 0.5
static int gemm_(const char *trans, const int *m, const int *none, const long *dims, int mode, int other,
                 const void *bytes, int *info, short *pivots, int *count)
{
    *info = -3, *count = 2, pivots[0] = 5, pivots[1] = 6;
    return *trans + *m + !none + (int)*dims + mode + other + !bytes;
}
#define MODE_LATER 9
int main(void)
{
    const long dims[] = {4, 5, 6};
    const int m = 2;
    int info, count;
    short pivots[2];
    return !gemm_("NX", &m, 0, dims, MODE_EXACT, 9, "AB", &info, pivots, &count);
}
"""
        write("rules", "follow gemm_.trans:1\nfollow gemm_.m\nfollow gemm_.none\nshape gemm_.dims:m\n"
                       "constants gemm_.mode=MODE_*\nconstants *.other=MODE_*\nfollow gemm_.bytes:m\n"
                       "out gemm_.info\nout gemm_.pivots\nfollow gemm_.pivots:count\nskip gemm_.count\n")
        for name in ["a.c", "a.cpp"] if has_cxx() else ["a.c"]:
            write(name, source)
            plain = instructions(name)
            self.round_trip(f"-f gemm_ --rules rules {name}")
            self.assertEqual(instructions(name), plain)
            self.assertEqual(logged(name), [
                'gemm_ event=enter trans=N m=2 none=null dims=4x5 mode=MODE_EXACT other=9 bytes="4142"',
                "gemm_ event=exit info=-3 pivots=[5,6]"])

    def test_over_a_thousand_constants(self):
        write("a.c", "".join(f"#define TAG_{i} {i}\n" for i in range(1200))
              + "static int op(int tag) { return tag; }\nint main(void) { return !op(1189); }\n")
        self.round_trip("-f op --constants 'op.tag=TAG_*' a.c")
        self.assertEqual(logged("a.c"), ["op tag=TAG_1189"])

    def test_an_output_tensor_is_dumped(self):
        write("a.c", MATMUL)
        self.round_trip("-f matmul --tensor 'matmul.?:n_heads*head_size' --out matmul.y a.c")
        self.assertEqual(dumped("a.c", "y"), ("4", "8", [2, 4, 6, 8]))

    def test_an_output_is_dumped_by_the_users_view_or_by_a_rule_on_its_type(self):
        if os.environ["with_libdw"] != "yes":
            return skip_part("--describe", "libdw")
        write("src/a.c", """struct mat { float *data; int rows, cols; };
static void fill(struct mat *m)
{
    m->data[3] = 7;
}
int main(void) { float data[4] = {0}; struct mat m = {data, 2, 2}; fill(&m); return 0; }
""")
        write("views/mat.h", """#include <paramlog/tensor.h>
static paramlog_tensor view(const struct mat *m)
{
    return (paramlog_tensor){.info = {1, PARAMLOG_F32, .shape = {m->rows * m->cols}}, .data = m->data};
}
#define PARAMLOG_VIEW struct mat, paramlog_tensor, view
#include <paramlog/describe.h>
""")
        for rule, shape in ("--include views/mat.h", "4"), ("--tensor mat.data:rows,cols", "2x2"):
            self.round_trip(f"-f fill --describe --out fill.m {rule} src/a.c")
            self.assertNotIn("PARAMLOG_STRUCT", read("src/a.c"))
            self.assertEqual(dumped("src/a.c", "m"), (shape, "7", [0, 0, 0, 7]))
            self.instrument("--remove src/a.c")

    def test_a_class_is_dumped_through_its_getters(self):
        if not has_cxx() or os.environ["with_libdw"] != "yes":
            return skip_part("a class as a tensor", "a C++ compiler and libdw")
        write("a.cpp", """namespace nn {
class Mat {
    float v_[4] = {1, 2, 3, 4};
  public:
    const float *data() const { return v_; }
    int rows() const { return 2; }
    void set(float value) { v_[0] = value; }
};
void fill(Mat &m) { m.set(9); }
}
int main() { nn::Mat m; nn::fill(m); }
""")
        self.round_trip("-f fill --describe --tensor Mat.data:rows,2 --out fill.m a.cpp")
        self.assertEqual(dumped("a.cpp", "m"), ("2x2", "9", [9, 2, 3, 4]))

    def test_fortran_text_with_declared_lengths_is_not_read(self):
        write("a.c", "int same_(const char *ca, const char *cb, int lca, int lcb) { return *ca == *cb; }\n")
        self.instrument("-f same_ a.c")
        self.assertIn("PARAMLOG(PARAMLOG_ADDRESS(ca), PARAMLOG_ADDRESS(cb), lca, lcb)", read("a.c"))

    def test_counts_and_extents_have_sums(self):
        write("a.c", "static void pad(float *y, const int *v, unsigned n, int k) { y[5] = (float)(*v + k + (int)n); }\n"
                     "int main(void) { float y[6] = {0}; pad(y, (int[]){1, 2, 3}, 2, 1); }\n")
        self.round_trip("-f pad --tensor pad.y:n+k*2-1,n --out pad.y --follow pad.v:n+k a.c")
        self.assertIn(" v=[1,2,3] ", logged("a.c")[0])
        self.assertEqual(dumped("a.c", "y"), ("3x2", "4", [0, 0, 0, 4]))

    def test_no_extent_is_guessed_among_several(self):
        write("a.c", "void gemm(int M, int N, int K, const float *A, float *C) {}\n"
                     "void bias(signed char *y, int batch, int n, const int *v, int v_len) {}\n")
        listed = self.instrument("-f '*' a.c").stderr.split("check it:\n")[1]
        for name in "gemm.A", "gemm.C", "bias.y":
            self.assertIn(f"  # --tensor '{name}:EXTENT,...'", listed)
        write("pasted", listed)
        self.instrument("-f '*' --rules pasted a.c")
        self.assertIn("PARAMLOG(M, N, K, A, C); ", read("a.c"))
        self.assertIn("PARAMLOG_ARRAY(v, v_len)", read("a.c"))

    def test_an_output_buffer_without_extents_is_pointed_out(self):
        write("a.c", "void relu(float *x, int n) {}\n")
        self.assertIn("one item of x. If it has more, add --tensor 'relu.x:n'",
                      self.instrument("-f relu --out relu.x a.c").stderr)
        self.assertNotIn("one item", self.instrument("-f relu --out relu.x --tensor relu.x:n a.c").stderr)

    def test_removing_everything_needs_no_flags(self):
        write("include/real.h", "typedef float real;\n")
        text = '#include "real.h"\nvoid relu(real *x, int n)\n{\n    x[n - 1] = ZERO;\n}\n'
        for name in "a.c", "a.cpp":
            write(name, text)
            self.instrument(f"-f relu --out relu.x --tensor relu.x:n {name} -- -Iinclude -DZERO=0")
            self.assertIn("1 removed", self.instrument(f"--remove {name}").stderr)
            self.assertEqual(read(name), text)

    def test_a_rule_that_is_wrong_is_named_and_nothing_changes(self):
        write("a.c", MATMUL)
        for rule, part in {
                "follow matmul.z": "applies to no field or parameter that is logged: matmul has y, .*n_heads",
                "follow matmull.y": "must match -f", "tensor matmul.y:n_heads/2": "products of those",
                "tensor matmul.y:d": "does not fit matmul.y: it has no parameter d",
                "shape matmul.y:n_heads": "a shape is made of integers",
                "out matmul.n_heads": "not a pointer", "follow matmul.x:0": "at least 1",
                "constants matmul.n_heads=NONE_*": "no #define", "tensor matmul.y": "write it as",
                "tensor matmul.y:1,,2": "write it as", "tensor matmul.y:1+": "write it as",
                "folow matmul.y": "unknown rule 'folow'",
                "follow \u2018matmul.y\u2019": "typographic", "omit-zero yes": "takes no value",
                "rules absent": "cannot read absent", "rules my.rules": "in a circle"}.items():
            write("my.rules", f"# A comment\n\nfollow matmul.x:n_heads\n{rule}\n")
            before = snapshot()
            self.assertRegex(self.instrument("-f matmul --rules my.rules a.c", 2).stderr, f"my.rules:4: .*{part}")
            self.assertEqual(snapshot(), before)
        self.assertIn("cannot find the header no.h", self.instrument("-f matmul --include no.h a.c", 2).stderr)

    def test_a_rules_file_may_be_saved_in_any_way(self):
        write("a.c", MATMUL)
        text = "# R\u00e8gles\ntensor matmul.y:n_heads,head_size\n\nout matmul.y # why\n"
        forms = [text.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "latin-1", "utf-16")]
        forms += [b"\xfe\xff" + text.encode("utf-16-be"), text.replace("\n", "\r\n"), text.replace("\n", "\r"),
                  text.rstrip(), text.replace(" ", "\t"), text.replace(" ", "\u00a0"),
                  "  --tensor='matmul.y: n_heads, head_size'\n--out \"matmul.y\"  "]
        for form in forms:
            write("my.rules", form)
            self.assertIn(b"PARAMLOG_OUT(PARAMLOG_TENSOR(y, n_heads, head_size))",
                          self.instrument("-f matmul --rules my.rules --diff a.c").stdout, form)


unittest.main()

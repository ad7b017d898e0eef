/* A user's program of release 0.1, in C and in C++. The logs beside it hold its line numbers, so
 * any change here needs them made again, by that release: see ../record.py.
 *
 *     program calls                       every macro
 *     program cxx                         what only C++ has
 *     program dlpack                      DLPack's tensors
 *     program settings [KEY VALUE]...     a few lines, under these settings
 *
 * A part that this build lacks exits with 77. Each macro stays on one line, since compilers number
 * a folded one differently. */
#define ARM_COMPUTE_LOGGING_ENABLED
#define PARAMLOG_LOGGER "graph"
#define PARAMLOG_MIN_LEVEL PARAMLOG_TRACE
#include <paramlog/acl.h>

#include <math.h>
#include <paramlog/check.h>
#include <paramlog/nn.h>
#include <paramlog/values.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#if __has_include(<dlpack/dlpack.h>)
#include <paramlog/dlpack.h>
#endif
#ifdef __cplusplus
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>
#endif

#if !PARAMLOG_ENABLED
#error "ARM_COMPUTE_LOGGING_ENABLED turns logging on"
#endif

/* Processors differ in the last digits of a mean or a deviation, unless these are exact. */
static const float elements[] = {1, 3, 3, 1, 1, 1, 3, 3};

static paramlog_tensor make_tensor(const char *name)
{
    paramlog_tensor t;
    memset(&t, 0, sizeof t);
    t.info.rank = 4;
    t.info.shape[0] = t.info.shape[1] = t.info.shape[3] = 2;
    t.info.shape[2] = 1;
    t.info.dtype = PARAMLOG_F32;
    t.info.layout = PARAMLOG_NCHW;
    t.name = name;
    t.data = elements;
    t.size = sizeof elements;
    return t;
}

enum source { FROM_FILE, FROM_LIST };
struct weights {
    enum source source;
    const char *path;
    const float *values;
    int count;
    int dims[2];
    int rank;
    unsigned bits : 3;
    const char *scratch;
    const struct weights *bias;
};
struct version {
    int major, minor;
};
struct blob {
    const char *name;
};
struct undescribed {
    int32_t words[3];
};

static int print_version(char *buffer, size_t size, const struct version *v)
{
    return snprintf(buffer, size, "v%d.%d", v->major, v->minor);
}

static paramlog_tensor view_blob(const struct blob *blob)
{
    return make_tensor(blob->name);
}

#define PARAMLOG_ENUM enum source, FROM_FILE, PARAMLOG_NAMED("list", FROM_LIST)
#include <paramlog/describe.h>
#define PARAMLOG_STRUCT                                                                            \
    struct weights, source, PARAMLOG_WHEN(source, FROM_FILE, path), PARAMLOG_ARRAY(values, count), \
        PARAMLOG_NAMED("shape", PARAMLOG_SHAPE(dims, rank)), bits, PARAMLOG_ADDRESS(scratch),      \
        PARAMLOG_OPTIONAL(bias)
#include <paramlog/describe.h>
#define PARAMLOG_PRINTER struct version, print_version
#include <paramlog/describe.h>
#define PARAMLOG_VIEW struct blob, paramlog_tensor, view_blob
#include <paramlog/describe.h>

static void arguments(void)
{
    const int8_t small = -128;
    const uint64_t large = UINT64_MAX;
    const bool yes = true;
    const float tenth = 0.1F, missing = NAN;
    const double tiny = 1e-300, endless = -HUGE_VAL;
    const long double wide = 2.5L;
    const char *word = "conv", *odd = "a \"b\"=\\\n\xc3\xa9\xff", *number = "12", *none = NULL;
    const int grid[2][2] = {{1, 2}, {3, 4}}, many[70] = {1, 2}, dims[] = {1, 224, 3}, level = 7;
    const char *const names[] = {"a", "b c", "", NULL};
    const struct undescribed opaque = {{0}};
    PARAMLOG();
    PARAMLOG(small, large, yes, tenth, missing, tiny, endless, wide);
    PARAMLOG(word, odd, number, none, names, grid, many, opaque, &opaque);
    PARAMLOG(level, small, small, dims[level - 6], small == 0, PARAMLOG_MAX_RANK);
    PARAMLOG(PARAMLOG_ARRAY(elements, 3), PARAMLOG_SHAPE(dims, 3), PARAMLOG_ADDRESS(word));
    PARAMLOG(PARAMLOG_NAMED("half", 0.5), PARAMLOG_NAMED("empty", PARAMLOG_ARRAY(dims, 0)));
    ARM_COMPUTE_LOG_PARAMS(word, tenth);
}

static void descriptions(void)
{
    const struct weights bias = {FROM_LIST, NULL, elements, 2, {2, 0}, 1, 5, NULL, NULL};
    const struct weights w = {FROM_FILE, "w.bin", NULL, 0, {3, 4}, 2, 1, "unread", &bias};
    const struct version opsets[] = {{1, 17}, {2, 0}};
    const struct blob blob = {"blob"};
    char text[16];
    PARAMLOG(w, &bias, opsets, blob);
    const int length = paramlog_to_string(text, sizeof text, bias);
    PARAMLOG(text, length);
}

#define LOG_DEFAULT(type, initialiser)                                                             \
    do {                                                                                           \
        const paramlog_##type type = initialiser;                                                  \
        PARAMLOG(type);                                                                            \
    } while (0)

static void built_in_types(void)
{
    const paramlog_detection_post_process_layer_info detection =
        PARAMLOG_DETECTION_POST_PROCESS_LAYER_INFO_DEFAULT;
    PARAMLOG(detection);
    LOG_DEFAULT(activation_layer_info, PARAMLOG_ACTIVATION_LAYER_INFO_DEFAULT);
    LOG_DEFAULT(bounding_box_transform_info, PARAMLOG_BOUNDING_BOX_TRANSFORM_INFO_DEFAULT);
    LOG_DEFAULT(conv2d_info, PARAMLOG_CONV2D_INFO_DEFAULT);
    LOG_DEFAULT(convolution_info, PARAMLOG_CONVOLUTION_INFO_DEFAULT);
    LOG_DEFAULT(fft2d_info, PARAMLOG_FFT2D_INFO_DEFAULT);
    LOG_DEFAULT(fully_connected_layer_info, PARAMLOG_FULLY_CONNECTED_LAYER_INFO_DEFAULT);
    LOG_DEFAULT(gemmlowp_output_stage_info, PARAMLOG_GEMMLOWP_OUTPUT_STAGE_INFO_DEFAULT);
    LOG_DEFAULT(gemm_info, PARAMLOG_GEMM_INFO_DEFAULT);
    LOG_DEFAULT(generate_proposals_info, PARAMLOG_GENERATE_PROPOSALS_INFO_DEFAULT);
    LOG_DEFAULT(lstm_info_params, PARAMLOG_LSTM_INFO_PARAMS_DEFAULT);
    LOG_DEFAULT(lstm_params, PARAMLOG_LSTM_PARAMS_DEFAULT);
    LOG_DEFAULT(normalization_layer_info, PARAMLOG_NORMALIZATION_LAYER_INFO_DEFAULT);
    LOG_DEFAULT(pad_stride_info, PARAMLOG_PAD_STRIDE_INFO_DEFAULT);
    LOG_DEFAULT(permute_order, PARAMLOG_PERMUTE_ORDER_DEFAULT);
    LOG_DEFAULT(pooling_layer_info, PARAMLOG_POOLING_LAYER_INFO_DEFAULT);
    LOG_DEFAULT(prior_box_layer_info, PARAMLOG_PRIOR_BOX_LAYER_INFO_DEFAULT);
    LOG_DEFAULT(scale_kernel_info, PARAMLOG_SCALE_KERNEL_INFO_DEFAULT);
    LOG_DEFAULT(softmax_kernel_info, PARAMLOG_SOFTMAX_KERNEL_INFO_DEFAULT);
    LOG_DEFAULT(tensor_details, PARAMLOG_TENSOR_DETAILS_DEFAULT);
    LOG_DEFAULT(weights_info, PARAMLOG_WEIGHTS_INFO_DEFAULT);
    LOG_DEFAULT(window, PARAMLOG_WINDOW_DEFAULT);
    LOG_DEFAULT(window_dimension, PARAMLOG_WINDOW_DIMENSION_DEFAULT);
}

static int scale(int value, int factor)
{
    PARAMLOG_SCOPE(value);
    return value * factor;
}

static void calls(void)
{
    const int width = 8;
    PARAMLOG_AT(PARAMLOG_TRACE, width);
    PARAMLOG_AT(PARAMLOG_DEBUG, width);
    PARAMLOG_MSG(PARAMLOG_WARN, "two words", width);
    PARAMLOG_PRINTF(PARAMLOG_ERROR, "%d of %s", width, "them");
    const int scaled = PARAMLOG_CALL(scale, width, 2);
    for (int i = 0; i < 5; i++) {
        PARAMLOG_ONCE(PARAMLOG_INFO, scaled, i);
        PARAMLOG_EVERY(PARAMLOG_INFO, 2, i);
        PARAMLOG_IF_NEW(PARAMLOG_INFO, i / 3);
    }
}

/* Each check fails, and so logs. */
static void checks(const paramlog_tensor *a)
{
    paramlog_tensor_info b = a->info;
    const paramlog_tensor *none = NULL;
    const int low = -1, order[] = {0, 2, 2};
    const unsigned high = 1;
    int held = 0;
    b.shape[1] = 1;
    b.dtype = PARAMLOG_F16;
    b.layout = PARAMLOG_NHWC;
    held += PARAMLOG_CHECK(low > 0, low);
    held += PARAMLOG_CHECK_EQ(low, high);
    held += PARAMLOG_CHECK_NE(low, -1);
    held += PARAMLOG_CHECK_LT(high, low);
    held += PARAMLOG_CHECK_LE(high, low);
    held += PARAMLOG_CHECK_GT(low, high);
    held += PARAMLOG_CHECK_GE(low, high, order);
    held += PARAMLOG_CHECK_NOT_NULL(none);
    held += PARAMLOG_CHECK_ONE_OF(b.dtype, (PARAMLOG_F32, PARAMLOG_U8));
    held += PARAMLOG_CHECK_SAME_SHAPE(a, b);
    held += PARAMLOG_CHECK_SAME_DTYPE(a, b);
    held += PARAMLOG_CHECK_SAME_LAYOUT(a, b);
    held += PARAMLOG_CHECK_NO_LARGER(a, b);
    held += PARAMLOG_CHECK_PERMUTATION(order, 3);
    PARAMLOG(held);
}

static const void *map(void *user)
{
    ++*(int *)user;
    return elements;
}

static void unmap(void *user, const void *mapped)
{
    *(int *)user += mapped == elements ? 10 : 0;
}

/* Every way in which the library is handed a tensor. `t` is the last thing in its memory. */
static void tensor_at(paramlog_tensor *t, const char *name)
{
    const paramlog_tensor *const entries[] = {t, NULL};
    const paramlog_tensor_list list = {entries, 2};
    int hooks = 0;
    *t = make_tensor(name);
    PARAMLOG(t, *t, list, PARAMLOG_ARRAY(t, 1));
    PARAMLOG_STATS(t);
    PARAMLOG_GRID(t);
    PARAMLOG_DUMP(t);
    t->device = true;
    PARAMLOG_STATS(*t);
    t->map = map;
    t->unmap = unmap;
    t->user = &hooks;
    PARAMLOG_STATS(*t);
    PARAMLOG(hooks);
    t->user = NULL;
}

/* A later library may know a longer paramlog_tensor than this program does. If it reads past the
 * end of this one, ASan sees that on the heap, and any build sees it before an unreadable page. */
static void tensors_with_nothing_after_them(void)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    paramlog_tensor *on_heap = (paramlog_tensor *)malloc(sizeof *on_heap);
    void *pages = mmap(NULL, 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!on_heap || pages == MAP_FAILED || mprotect(pages, page, PROT_READ | PROT_WRITE) != 0) {
        abort();
    }
    tensor_at(on_heap, "heap");
    tensor_at((paramlog_tensor *)(void *)((char *)pages + page) - 1, "edge");
    free(on_heap);
}

static void tensors(void)
{
    const int64_t strides[] = {4, 1, 4, 2};
    const uint8_t bytes[] = {3, 7, 7, 3, 3, 3, 7, 7};
    const float step = 0.5F, broken[] = {1, INFINITY, NAN, 0, 1, 0, NAN, NAN};
    const int32_t zero_point = 1;
    const paramlog_padding_info padding[] = {{0, 0}, {0, 0}, {1, 1}, {0, 2}};
    const paramlog_tensor_details details = PARAMLOG_TENSOR_DETAILS_DEFAULT;
    const struct blob blob = {"blob"};
    paramlog_tensor t = make_tensor("broken");
    t.data = broken;
    PARAMLOG_STATS_AT(PARAMLOG_WARN, t, step);
    t = make_tensor("strided");
    t.info.strides = strides;
    PARAMLOG_GRID_AT(PARAMLOG_DEBUG, t, step);
    t = make_tensor("quantized");
    t.info.dtype = PARAMLOG_QASYMM8;
    t.info.quantization.scale = &step;
    t.info.quantization.offset = &zero_point;
    t.info.quantization.scale_count = t.info.quantization.offset_count = 1;
    t.data = bytes;
    t.size = sizeof bytes;
    PARAMLOG_DUMP_AT(PARAMLOG_DEBUG, t, step);
    PARAMLOG_DUMP(blob);
    t = make_tensor("laid_out");
    checks(&t);
    t.info.offset = 3;
    t.info.padding = padding;
    t.info.blocking = "nChw8c";
    t.info.details = &details;
    PARAMLOG(t);
}

static int every_macro(void)
{
    arguments();
    descriptions();
    built_in_types();
    calls();
    tensors();
    tensors_with_nothing_after_them();
    return 0;
}

static void print_line(void *user, paramlog_level level, const char *line, size_t length)
{
    printf("%s %d: %.*s\n", (const char *)user, (int)level, (int)length, line);
}

static int under_settings(char **pairs)
{
    static char prefix[] = "host";
    paramlog_callback *const callback = print_line;
    const paramlog_tensor t = make_tensor("t");
    int failed = paramlog_set_callback(callback, prefix) | paramlog_set_default("level", "debug");
    for (; pairs[0]; pairs += 2) {
        failed |= paramlog_set(pairs[0], pairs[1]);
    }
    PARAMLOG_AT(PARAMLOG_TRACE, 1);
    PARAMLOG_AT(PARAMLOG_DEBUG, 2);
    PARAMLOG_AT(PARAMLOG_INFO, 3);
    PARAMLOG_AT(PARAMLOG_WARN, 4);
    PARAMLOG_AT(PARAMLOG_ERROR, 5);
    if (getenv("WITH_TENSOR")) {
        PARAMLOG_GRID(t);
        PARAMLOG_DUMP(t);
    }
    paramlog_flush();
    return failed != 0;
}

#ifdef __cplusplus
namespace nn
{
enum class mode { fast, exact };
struct conv {
    std::string name;
    std::vector<int> kernel;
    std::optional<float> scale;
    mode how;
};
} // namespace nn
#define PARAMLOG_ENUM nn::mode, nn::mode::fast, nn::mode::exact
#include <paramlog/describe.h>
#define PARAMLOG_STRUCT nn::conv, name, kernel, scale, how
#include <paramlog/describe.h>

template <class... T> static void forward_all(const T &...rest)
{
    PARAMLOG(rest...);
}

static int only_in_cxx()
{
    const nn::conv op = {"conv 1", {3, 3}, std::nullopt, nn::mode::exact};
    const auto owned = std::make_unique<nn::conv>(op);
    const std::shared_ptr<nn::conv> none;
    const std::array<double, 2> range = {0.5, 6};
    const std::vector<std::string> names = {"a", "b c"};
    PARAMLOG(op, owned, none, range, names, std::string_view("view"), std::vector<bool>{true});
    forward_all(1, std::optional<int>(2), nullptr);
    return 0;
}
#endif

#ifdef PARAMLOG_DLPACK_H
static int dlpack(void)
{
    float data[] = {9, 1, 3, 3, 1};
    int64_t shape[] = {2, 2};
    DLManagedTensor managed;
    DLTensor *t = &managed.dl_tensor;
    memset(&managed, 0, sizeof managed);
    t->data = data;
    t->device.device_type = kDLCPU;
    t->ndim = 2;
    t->dtype.code = kDLFloat;
    t->dtype.bits = 32;
    t->dtype.lanes = 1;
    t->shape = shape;
    t->byte_offset = sizeof *data;
    PARAMLOG_STATS(t, managed);
    t->dtype.lanes = 4;
    PARAMLOG(t);
    return 0;
}
#endif

int main(int argc, char **argv)
{
    const char *part = argc > 1 ? argv[1] : "calls";
#ifdef __cplusplus
    if (strcmp(part, "cxx") == 0) {
        return only_in_cxx();
    }
#endif
#ifdef PARAMLOG_DLPACK_H
    if (strcmp(part, "dlpack") == 0) {
        return dlpack();
    }
#endif
    if (strcmp(part, "settings") == 0) {
        return under_settings(argv + 2);
    }
    return strcmp(part, "calls") == 0 ? every_macro() : 77;
}

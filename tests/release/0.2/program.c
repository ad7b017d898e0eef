/* A user's program of release 0.2, in C and in C++, with what that release added to 0.1. The logs
 * beside it hold its line numbers, so any change here needs them made again, by that release: see
 * ../record.py. It takes the arguments of ../0.1/program.c. */
#define PARAMLOG_ENABLED 1
#include <paramlog.h>

#include <paramlog/check.h>
#include <paramlog/values.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#if __has_include(<dlpack/dlpack.h>)
#include <paramlog/dlpack.h>
#endif
#ifdef __cplusplus
#include <chrono>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <ostream>
#include <set>
#include <sstream>
#include <string>
#include <tuple>
#include <variant>
#include <vector>
#endif

#if PARAMLOG_VERSION_MAJOR * 10000 + PARAMLOG_VERSION_MINOR * 100 + PARAMLOG_VERSION_PATCH < 200
#error "this needs paramlog 0.2"
#endif

/* Only bare metal calls this. */
int paramlog_task_wait(void)
{
    return 0;
}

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

enum access { READ = 1, WRITE = 2, RUN = 4 };
struct margin {
    char side;
    int width;
};
struct buffer {
    enum access mode;
    int extent[4];
    uint32_t mask;
    unsigned char key[3];
    const wchar_t *title;
    struct margin margin;
};

#define PARAMLOG_FLAGS enum access, READ, WRITE, RUN
#include <paramlog/describe.h>
#define PARAMLOG_STRUCT struct margin, side, width
#include <paramlog/describe.h>
#define PARAMLOG_STRUCT                                                                            \
    struct buffer, mode, PARAMLOG_SHAPE(extent, 3), PARAMLOG_HEX(mask), PARAMLOG_HEX(key),         \
        PARAMLOG_TEXT(title), PARAMLOG_OPTIONAL(margin)
#include <paramlog/describe.h>

static void arguments(int count)
{
    PARAMLOG_ENTRY(count);
    static struct buffer b = {READ, {1, 224, 3, 9}, 0x1f, {0, 0xff, 0x1f}, L"caf\u00e9", {0, 0}};
    const enum access mode = (enum access)(READ | WRITE);
    const int empty[] = {0, 3};
    const uint16_t words[] = {1, 0xabc};
    const char *quoted = "it's";
    PARAMLOG(b, mode, PARAMLOG_SHAPE(empty, 2), quoted);
    b.margin.width = 2;
    PARAMLOG(&b, PARAMLOG_HEX(count), PARAMLOG_HEX(PARAMLOG_ARRAY(words, 2)));
    PARAMLOG(PARAMLOG_TEXT(b.title));
    for (int i = 0; i < count; i++) {
        PARAMLOG_EVERY_MS(PARAMLOG_INFO, 3600000, i);
    }
}

static void loggers(void)
{
#define PARAMLOG_LOGGER "graph"
    PARAMLOG_AT(PARAMLOG_ERROR, 1);
#undef PARAMLOG_LOGGER
    PARAMLOG_SCOPE(2);
}

static void bad_pointers(void)
{
    const char *text = (const char *)(uintptr_t)0x1000;
    const struct buffer *b = (const struct buffer *)(uintptr_t)0x1000;
    if (paramlog_set("pointers", "check") != 0) {
        abort();
    }
    PARAMLOG(text, b);
}

static int read_elements(void *user, int64_t first, int64_t count, float *out)
{
    memcpy(out, elements + first, (size_t)count * sizeof *out);
    return user != NULL;
}

static void tensors(void)
{
    const paramlog_tensor_details details = PARAMLOG_TENSOR_DETAILS_DEFAULT;
    const int64_t strides[] = {4, 2, 2, 1};
    const float step = 0.5F;
    paramlog_tensor t = make_tensor("packed");
    char text[128];
    t.type_name = "q8_b4";
    t.read = read_elements;
    t.data = NULL;
    t.stream = NULL;
    PARAMLOG_GRID(t);
    PARAMLOG_DUMP(t);
    paramlog_to_string(text, sizeof text, t);
    PARAMLOG(text);
    t.user = &t;
    PARAMLOG_STATS(t);
    t = make_tensor("renamed");
    t.type_name = "real";
    PARAMLOG_DUMP(&t);
    t.info.strides = strides;
    t.info.quantization.scale = &step;
    t.info.quantization.scale_count = 1;
    PARAMLOG(t, t.info);
    t = make_tensor("blocked");
    t.type_name = "real";
    t.info.offset = 3;
    t.info.blocking = "nChw8c";
    t.info.details = &details;
    PARAMLOG(t, t.info);
    (void)PARAMLOG_CHECK(t.size == 0, t);
}

static int every_macro(void)
{
    arguments(3);
    loggers();
    tensors();
    bad_pointers();
    return 0;
}

#ifdef __cplusplus
namespace nn
{
struct shape {
    std::vector<int> extents;
    size_t rank() const
    {
        return extents.size();
    }
};
struct padded_shape : shape {
};
template <class T, int N> struct grid {
    T cells[N];
};
struct device {
    int id;
};
inline std::ostream &operator<<(std::ostream &out, const device &d)
{
    return out << "gpu:" << d.id;
}
struct opset {
};
inline std::string to_string(const opset &)
{
    return "v17";
}
struct range {
    int end;
};
inline std::vector<int> view_range(const range *r)
{
    return {0, r->end};
}
} // namespace nn
#define PARAMLOG_STRUCT nn::shape, rank(), extents
#include <paramlog/describe.h>
#define PARAMLOG_TEMPLATE class T, int N
#define PARAMLOG_STRUCT (nn::grid<T, N>), cells
#include <paramlog/describe.h>
#define PARAMLOG_VIEW nn::range, std::vector<int>, nn::view_range
#include <paramlog/describe.h>

namespace nn
{
struct conv {
    static int run()
    {
        const padded_shape derived = {{{2, 3}}};
        const auto owned = std::make_shared<shape>(derived);
        const grid<float, 2> cells = {{0.5F, 2}};
        const device on = {1};
        const opset version = {};
        const range steps = {5};
        PARAMLOG(derived, owned, cells, on, version, steps);
        const std::map<std::string, int> attributes = {{"groups", 2}};
        const std::pair<int, bool> pair = {1, true};
        const std::tuple<int, double> tuple = {1, 0.5};
        const std::variant<int, std::string> either = "text";
        const std::set<int> set = {2, 1};
        const std::deque<int> deque = {3};
        const std::list<int> list = {4, 5};
        const std::chrono::milliseconds timeout(3);
        const std::u16string wide = u"wide";
        PARAMLOG(attributes, pair, tuple, either, set, deque, list, timeout, wide);
        return 0;
    }
};
} // namespace nn
#endif

#ifdef PARAMLOG_DLPACK_H
static int dlpack(void)
{
    float data[] = {1, 3, 3, 1};
    int64_t shape[] = {2, 2};
    DLTensor from;
    memset(&from, 0, sizeof from);
    from.data = data;
    from.device.device_type = kDLCPU;
    from.ndim = 2;
    from.dtype.code = kDLFloat;
    from.dtype.bits = 32;
    from.dtype.lanes = 1;
    from.shape = shape;
    paramlog_tensor t = paramlog_from_dlpack(&from);
    t.name = "named";
    t.info.layout = PARAMLOG_NC;
    PARAMLOG_STATS(t);
    from.device.device_type = kDLOpenCL;
    from.dtype.code = kDLInt;
    from.dtype.bits = 3;
    PARAMLOG(from);
    return 0;
}
#endif

static int under_settings(char **pairs)
{
    const paramlog_tensor first = make_tensor("ffn_up"), second = make_tensor("attention");
    int failed = 0;
    for (; pairs[0]; pairs += 2) {
        failed |= paramlog_set(pairs[0], pairs[1]);
    }
    PARAMLOG_AT(PARAMLOG_ERROR, first.name);
    PARAMLOG_STATS(first);
    PARAMLOG_STATS(second);
    return failed != 0;
}

int main(int argc, char **argv)
{
    const char *part = argc > 1 ? argv[1] : "calls";
#ifdef __cplusplus
    if (strcmp(part, "cxx") == 0) {
        return nn::conv::run();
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

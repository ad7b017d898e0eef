/* What only a real GPU can show: streams, kinds of memory, captures, errors and the kernel.
 * Its argument is "kernel" if it has been built with code for this GPU, and else "copy". */
#include "awkward_floats.h"

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <paramlog/cuda.h>
#include <string>
#include <sys/resource.h>
#include <thread>
#include <vector>

#define REQUIRE(condition) require(condition, #condition, __LINE__)
#define OK(call) REQUIRE((call) == cudaSuccess)

static const int64_t count = 5000000; /* more than one window */
static std::string logged;

static void require(bool holds, const char *text, int line)
{
    if (!holds) {
        std::printf("FAIL: line %d: %s\n%s\n", line, text, logged.c_str());
        std::exit(1);
    }
}

/* It waits first, so that a read that comes too soon sees the old values. */
__global__ void fill_late(float *out, int64_t size, float value)
{
    for (const long long start = clock64(); clock64() - start < 50000000;) {
    }
    for (int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += gridDim.x * blockDim.x) {
        out[i] = value;
    }
}

static void fill(float *out, float value, cudaStream_t stream, int64_t size = count)
{
    fill_late<<<64, 256, 0, stream>>>(out, size, value);
}

static paramlog_tensor tensor(const float *data, cudaStream_t stream, int64_t size = count)
{
    paramlog_tensor t = {};
    t.info.rank = 1;
    t.info.shape[0] = size;
    t.info.dtype = PARAMLOG_F32;
    t.data = data;
    t.stream = stream;
    return t;
}

static bool says(const paramlog_tensor &t, const std::string &part)
{
    logged.clear();
    PARAMLOG_STATS(t);
    return logged.find(part) != std::string::npos;
}

static bool holds(const paramlog_tensor &t, int value)
{
    return says(t, " t.min=" + std::to_string(value) + " t.max=" + std::to_string(value) + " ");
}

static void each_kind_of_memory_is_read_after_its_stream(cudaStream_t blocking, cudaStream_t apart)
{
    float *kinds[4];
    OK(cudaMalloc(kinds, count * sizeof(float)));
    OK(cudaMallocManaged(kinds + 1, count * sizeof(float)));
    OK(cudaMallocAsync(kinds + 2, count * sizeof(float), apart));
    OK(cudaMallocHost(kinds + 3, count * sizeof(float)));
    for (float *data : kinds) {
        fill(data, 1, apart);
        REQUIRE(holds(tensor(data, apart), 1));
        fill(data, 2, cudaStreamPerThread);
        REQUIRE(holds(tensor(data, cudaStreamPerThread), 2));
        fill(data, 3, blocking);
        paramlog_tensor t = tensor(data, nullptr);
        t.device = data == kinds[3];
        REQUIRE(holds(t, 3));
        fill(data, 4, nullptr);
        std::thread([&] { REQUIRE(holds(t, 4)); }).join(); /* that thread has no context */
        REQUIRE(says(tensor(data, apart, count * 100), "overruns CUDA's allocation"));
    }
    OK(cudaGetLastError());
}

static void captures_survive(float *data, cudaStream_t captured, cudaStream_t apart, bool blocking)
{
    const char *const refused = "being captured into a graph";
    for (const cudaStreamCaptureMode mode :
         {cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal,
          cudaStreamCaptureModeRelaxed}) {
        fill(data, 5, captured);
        OK(cudaDeviceSynchronize());
        OK(cudaStreamBeginCapture(captured, mode));
        fill(data, 6, captured);
        const auto read_every_way = [&] {
            REQUIRE(says(tensor(data, captured), refused));
            REQUIRE(holds(tensor(data, apart), 5));
            REQUIRE(blocking ? says(tensor(data, nullptr), refused)
                             : holds(tensor(data, nullptr), 5));
            OK(cudaPeekAtLastError());
        };
        read_every_way();
        std::thread(read_every_way).join();
        cudaGraph_t graph;
        cudaGraphExec_t executable;
        size_t nodes = 0;
        OK(cudaStreamEndCapture(captured, &graph));
        OK(cudaGraphGetNodes(graph, nullptr, &nodes));
        REQUIRE(nodes == 1);
        OK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
        OK(cudaGraphLaunch(executable, captured));
        REQUIRE(holds(tensor(data, captured), 6));
    }
    cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
    OK(cudaThreadExchangeStreamCaptureMode(&mode));
    REQUIRE(mode == cudaStreamCaptureModeGlobal);
}

static void a_pending_error_stays(float *data, cudaStream_t blocking)
{
    fill(data, 7, blocking);
    REQUIRE(cudaSetDevice(9999) == cudaErrorInvalidDevice);
    REQUIRE(holds(tensor(data, blocking), 7));
    cudaGraph_t graph;
    OK(cudaStreamBeginCapture(blocking, cudaStreamCaptureModeGlobal));
    REQUIRE(says(tensor(data, nullptr), "being captured")); /* the driver answers with an error */
    OK(cudaStreamEndCapture(blocking, &graph));
    PARAMLOG(cudaPeekAtLastError());
    REQUIRE(logged.find("=cudaErrorInvalidDevice") != std::string::npos);
    REQUIRE(cudaGetLastError() == cudaErrorInvalidDevice);
}

static std::string figures(const paramlog_tensor &t)
{
    REQUIRE(says(t, " t.hash="));
    return logged.substr(logged.find(" t.shape="));
}

static void the_line_is_the_hosts(cudaStream_t stream)
{
    const size_t most = 40000000; /* enough for batches of every size */
    std::vector<unsigned char> bytes(4 * most + 16);
    unsigned char *data;
    OK(cudaMalloc(&data, bytes.size()));
    for (const paramlog_data_type dtype : {PARAMLOG_F32, PARAMLOG_F16, PARAMLOG_BF16}) {
        for (unsigned round = 0; round < 5 * AWKWARD_KINDS + 1; round++) {
            const size_t size = round ? 4096 * (1 + round % 7) + round * round % 67 : most;
            const size_t skipped = round % 4 ? 0 : round % 13;
            fill_awkwardly(&bytes[skipped], size, dtype, round);
            OK(cudaMemcpyAsync(data, bytes.data(), skipped + 4 * size, cudaMemcpyDefault, stream));
            paramlog_tensor t = tensor(nullptr, stream, size);
            t.info.dtype = dtype;
            t.data = &bytes[skipped];
            const std::string expected = figures(t);
            t.data = data + skipped;
            REQUIRE(figures(t) == expected);
        }
    }
    OK(cudaFree(data));
}

/* CUDA numbers its allocations, so this is a count of them. */
static unsigned long long id_of_next_allocation()
{
    const auto ask = reinterpret_cast<int (*)(void *, int, void *)>(
        dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuPointerGetAttribute"));
    const int buffer_id = 7;
    unsigned long long id;
    void *memory;
    OK(cudaMalloc(&memory, 1));
    REQUIRE(ask(&id, buffer_id, memory) == 0);
    OK(cudaFree(memory));
    return id;
}

/* The buffer of digests is the one sign that the kernel has run. */
static void the_kernel_runs_if_it_can_even_after_a_reset(bool has_kernel)
{
    for (int value = 1; value <= 2; value++) {
        const std::vector<float> values(count, value);
        float *data;
        OK(cudaMalloc(&data, count * sizeof(float)));
        OK(cudaMemcpy(data, values.data(), count * sizeof(float), cudaMemcpyDefault));
        REQUIRE(holds(tensor(data, nullptr, 1), value));
        const unsigned long long before = id_of_next_allocation();
        REQUIRE(holds(tensor(data, nullptr), value));
        const unsigned long long after = id_of_next_allocation();
        REQUIRE(holds(tensor(data, nullptr), value));
        REQUIRE((after > before + 1) == has_kernel && id_of_next_allocation() == after + 1);
        OK(cudaGetLastError());
        OK(cudaDeviceReset());
    }
}

static void memory_does_not_grow_with_the_tensor()
{
    const int64_t size = (int64_t)1 << 29;
    float *data;
    rusage before, after;
    OK(cudaMalloc(&data, size * sizeof(float)));
    fill(data, 8, nullptr, size);
    getrusage(RUSAGE_SELF, &before);
    REQUIRE(holds(tensor(data, nullptr, size), 8));
    getrusage(RUSAGE_SELF, &after);
    REQUIRE(after.ru_maxrss - before.ru_maxrss < 32 * 1024);
}

__global__ void stop()
{
    __trap();
}

/* This ends the context, so it comes last. */
static void a_failed_kernel_is_reported_to_both(float *data, cudaStream_t stream)
{
    stop<<<1, 1, 0, stream>>>();
    REQUIRE(says(tensor(data, stream), "CUDA failed: CUDA_ERROR_LAUNCH_FAILED"));
    REQUIRE(cudaStreamSynchronize(stream) == cudaErrorLaunchFailure);
    REQUIRE(says(tensor(data, nullptr), "CUDA failed: CUDA_ERROR_LAUNCH_FAILED"));
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 2);
    paramlog_set_callback([](void *, paramlog_level, const char *line,
                             size_t length) { logged.append(line, length); },
                          nullptr);
    paramlog_set("output", "callback");
    const float one = 1;
    REQUIRE(holds(tensor(&one, nullptr, 1), 1));
    REQUIRE(!dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD)); /* that has not loaded the driver */

    const bool has_kernel = std::string(argv[1]) == "kernel";
    the_kernel_runs_if_it_can_even_after_a_reset(has_kernel);
    if (!has_kernel) {
        return 0;
    }
    cudaStream_t blocking, apart, also_apart;
    float *data;
    OK(cudaStreamCreate(&blocking));
    OK(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
    OK(cudaStreamCreateWithFlags(&also_apart, cudaStreamNonBlocking));
    OK(cudaMalloc(&data, count * sizeof(float)));
    REQUIRE(holds(tensor(&one, nullptr, 1), 1));
    captures_survive(data, blocking, apart, true); /* the kernel's first use in this context */
    each_kind_of_memory_is_read_after_its_stream(blocking, apart);
    captures_survive(data, also_apart, apart, false);
    a_pending_error_stays(data, blocking);
    the_line_is_the_hosts(apart);
    memory_does_not_grow_with_the_tensor();
    a_failed_kernel_is_reported_to_both(data, apart);
}

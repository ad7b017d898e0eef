/* Logs a tensor that lives in an OpenCL buffer, on a device that is the CPU. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <paramlog/values.h>

enum { SKIPPED = 77 };

struct buffer {
    cl_command_queue queue;
    cl_mem memory;
    size_t size;
};

static const void *map_buffer(void *user)
{
    const struct buffer *b = user;
    return clEnqueueMapBuffer(b->queue, b->memory, CL_TRUE, CL_MAP_READ, 0, b->size, 0, NULL, NULL,
                              NULL);
}

static void unmap_buffer(void *user, const void *mapped)
{
    const struct buffer *b = user;
    clEnqueueUnmapMemObject(b->queue, b->memory, (void *)(uintptr_t)mapped, 0, NULL, NULL);
    clFinish(b->queue);
}

static cl_device_id find_device(void)
{
    cl_platform_id platforms[16];
    cl_uint count = 0;
    cl_device_id device = NULL;
    clGetPlatformIDs(16, platforms, &count);
    for (cl_uint i = 0; i < count && i < 16 && !device; i++) {
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL);
    }
    return device;
}

int main(void)
{
    cl_device_id device = find_device();
    if (!device) {
        return SKIPPED;
    }
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    struct buffer b = {clCreateCommandQueue(context, device, 0, NULL), NULL, 6 * sizeof(float)};
    b.memory = clCreateBuffer(context, CL_MEM_READ_WRITE, b.size, NULL, NULL);
    /* Not waited for: the blocking map is what orders the read after it. */
    clEnqueueFillBuffer(b.queue, b.memory, (const float[]){1, 3}, 2 * sizeof(float), 0, b.size, 0,
                        NULL, NULL);

    paramlog_tensor t = {.info = {.rank = 2, .shape = {2, 3}, .dtype = PARAMLOG_F32},
                         .data = b.memory,
                         .size = b.size,
                         .device = true};
    PARAMLOG_STATS(t);
    t.map = map_buffer;
    t.unmap = unmap_buffer;
    t.user = &b;
    PARAMLOG_DUMP(t);
    PARAMLOG_GRID(t);

    cl_uint still_mapped = 1;
    clGetMemObjectInfo(b.memory, CL_MEM_MAP_COUNT, sizeof still_mapped, &still_mapped, NULL);
    clReleaseMemObject(b.memory);
    clReleaseCommandQueue(b.queue);
    clReleaseContext(context);
    return still_mapped != 0;
}

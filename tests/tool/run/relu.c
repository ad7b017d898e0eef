/* A leaky ReLU with oneDNN 2, which knows nothing of paramlog. Its argument is the slope. */
#include <dnnl.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    float data[] = {-4, 4};
    dnnl_engine_t engine;
    dnnl_stream_t stream;
    dnnl_memory_desc_t layout;
    dnnl_memory_t memory;
    dnnl_eltwise_desc_t operation;
    dnnl_primitive_desc_t choice;
    dnnl_primitive_t relu;
    if (argc != 2 || dnnl_engine_create(&engine, dnnl_cpu, 0) ||
        dnnl_stream_create(&stream, engine, dnnl_stream_default_flags) ||
        dnnl_memory_desc_init_by_tag(&layout, 2, (dnnl_dims_t){1, 2}, dnnl_f32, dnnl_nc) ||
        dnnl_memory_create(&memory, &layout, engine, data) ||
        dnnl_eltwise_forward_desc_init(&operation, dnnl_forward_inference, dnnl_eltwise_relu,
                                       &layout, strtof(argv[1], NULL), 0) ||
        dnnl_primitive_desc_create(&choice, &operation, NULL, engine, NULL) ||
        dnnl_primitive_create(&relu, choice) ||
        dnnl_primitive_execute(
            relu, stream, 2, (dnnl_exec_arg_t[]){{DNNL_ARG_SRC, memory}, {DNNL_ARG_DST, memory}}) ||
        dnnl_stream_wait(stream)) {
        return EXIT_FAILURE;
    }
    printf("%g %g\n", data[0], data[1]);
    return EXIT_SUCCESS;
}

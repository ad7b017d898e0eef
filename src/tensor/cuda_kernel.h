/* Has the kernel of <paramlog/cuda.h> digest a tensor where it lies. Whatever goes wrong, the
 * digests just end early: the reader copies the rest, and reports the error if it lasts. */
#ifndef PLG_CUDA_KERNEL_H
#define PLG_CUDA_KERNEL_H

#include "tensor/cuda_driver.h"
#include "tensor/reader.h"

#include <paramlog/detail/tasks.h>

struct plg_cuda_kernel {
    struct plg_digester digester; /* first, so that its hook finds the rest */
    const struct plg_cuda_driver *driver;
    paramlog_cuda_finder_ *find;
    const struct plg_reader *reader;
    void *context, *stream;
    int ordinal; /* of the GPU */
    /* The rest starts as zeros. */
    void *function;
    struct plg_pinned *pinned;
    struct paramlog_digest_job_ job;
    int64_t left;   /* elements that have not been queued */
    size_t batch;   /* the chunks that were queued last, or 0 for the copy of the rest */
    bool is_queued; /* the GPU may be writing to `job.digests` */
};

/* Gives the reader a digester, which does nothing until it is asked. The caller has filled in the
 * first part of `kernel`, and its context stays current until plg_end_kernel. */
void plg_offer_kernel(struct plg_cuda_kernel *kernel, struct plg_reader *reader);
void plg_end_kernel(struct plg_cuda_kernel *kernel);

#endif

/* A shortcut through the steps of a paramlog_tensor_info, the type that most calls log several of.
 * It writes just what those steps would, for a tensor that is dense and has at most one scale. */
#ifndef PLG_CAPTURE_TENSOR_H
#define PLG_CAPTURE_TENSOR_H

#include "record/steps.h"

#include <paramlog/tensor.h>
#include <stdbool.h>
#include <string.h>

#define PLG_TENSOR_ROOM 128

/* It may be a packed member, or another type with the same steps. */
struct __attribute__((may_alias, packed)) plg_any_info {
    paramlog_tensor_info info;
};

static inline unsigned char *plg_pack_one_or_none(unsigned char *out, const void *item, bool one)
{
    *out = one;
    if (one) {
        memcpy(out + 1, item, 4);
        return out + 5;
    }
    return out + 1;
}

/* The end, or NULL if the tensor needs its steps. Each member is read once. */
static inline __attribute__((always_inline)) unsigned char *
plg_pack_tensor(unsigned char *out, const unsigned char *bytes, uint32_t last_guards)
{
    const struct plg_any_info *any = (const void *)bytes;
    const size_t rank = (uint32_t)any->info.rank;
    if (rank > PARAMLOG_MAX_RANK ||
        ((uintptr_t)any->info.strides | (uint64_t)any->info.offset | (uintptr_t)any->info.padding |
         (uintptr_t)any->info.blocking | (uintptr_t)any->info.details)) {
        return NULL;
    }
    const unsigned char *shape = bytes + offsetof(paramlog_tensor_info, shape);
    *out = (unsigned char)rank;
    memcpy(out + 1, shape, 32);
    if (__builtin_expect(rank > 4, 0)) {
        memcpy(out + 33, shape + 32, 32);
    }
    out += 1 + 8 * rank;
    memcpy(out, bytes + offsetof(paramlog_tensor_info, dtype), 8);
    out[8] = 0; /* no strides */

    const void *scale = any->info.quantization.scale, *offset = any->info.quantization.offset;
    const size_t scales = any->info.quantization.scale_count,
                 offsets = any->info.quantization.offset_count;
    const ptrdiff_t axis = any->info.quantization.axis;
    if (scales > (scale != NULL) || offsets > (offset != NULL)) {
        return NULL;
    }
    const bool quantized = (uintptr_t)scale | (uintptr_t)offset | (uintptr_t)axis;
    out[9] = quantized;
    out += 10;
    if (quantized) {
        out = plg_pack_one_or_none(plg_pack_one_or_none(out, scale, scales), offset, offsets);
        memcpy(out, &axis, sizeof axis);
        out += sizeof axis;
    }
    memset(out, 0, PLG_TENSOR_GUARDS_MAX);
    return out + last_guards;
}

#endif

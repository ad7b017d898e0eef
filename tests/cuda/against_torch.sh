# shellcheck shell=bash
# PyTorch's tensors on a GPU, handed over through DLPack, have the figures that PyTorch gives.
# shellcheck source=tests/cuda/common.sh
source "${top_srcdir:?}/tests/cuda/common.sh"
need_gpu
if ! torch=$("${python:?}" -c 'import torch; assert torch.cuda.is_available(); print(torch.__path__[0])'); then
    echo "SKIP: needs PyTorch with CUDA"
    exit 77
fi

cat >log_dlpack.cu <<'END'
#include <ATen/dlpack.h>
#include <paramlog/cuda.h>
#include <paramlog/dlpack.h>
extern "C" void stats(const DLManagedTensor *t) { PARAMLOG_STATS(t); }
extern "C" void grid(const DLManagedTensor *t) { PARAMLOG_GRID(t); }
extern "C" void dump_after(const DLManagedTensor *given, cudaStream_t stream)
{
    paramlog_tensor t = paramlog_from_dlpack(&given->dl_tensor);
    t.stream = stream;
    PARAMLOG_DUMP(t);
}
END
"${nvcc_on[@]}" -isystem "$torch/include" -shared -Xcompiler=-fPIC -arch=native \
    log_dlpack.cu -o log_dlpack.so
for mapped in False True; do
    rm -f log
    PYTORCH_CUDA_ALLOC_CONF=expandable_segments:$mapped PARAMLOG_OUTPUT=log PARAMLOG_MODE=sync \
        PARAMLOG_FORMAT=json PARAMLOG_DUMP_DIR=. PARAMLOG_DUMP_LIMIT=1T \
        "$python" "$top_srcdir/tests/cuda/torch_side.py"
done

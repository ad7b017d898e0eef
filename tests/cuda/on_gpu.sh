# shellcheck shell=bash
# Runs on_gpu.cu and the manual's example, where there is a GPU.
# shellcheck source=tests/cuda/common.sh
source "${top_srcdir:?}/tests/cuda/common.sh"
need_gpu

# Machine code runs only on GPUs of its own generation.
foreign=90
if nvidia-smi --query-gpu=compute_cap --format=csv,noheader | grep -q '^9'; then
    foreign=80
fi
source=$top_srcdir/tests/cuda/on_gpu.cu
"${nvcc_on[@]}" -O2 -arch=native --use_fast_math "$source" -o program
"${nvcc_on[@]}" -gencode "arch=compute_$foreign,code=sm_$foreign" "$source" -o foreign
./program kernel
./foreign copy

# block LANGUAGE: what the page has in that kind of block.
block() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{//!p}" "$top_srcdir/docs/cuda.md"
}
block cuda >app.cu
"${nvcc_on[@]}" -arch=native app.cu -o app
./app 2>log
same "$(block text | sed 's/\.\.\.//g' | grep -cFf - log)" 2

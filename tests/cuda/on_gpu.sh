# shellcheck shell=bash
# Runs on_gpu.cu and the manual's example, where there is a GPU.
# shellcheck source=tests/cuda/common.sh
source "${top_srcdir:?}/tests/cuda/common.sh"
need_gpu

"${nvcc_on[@]}" -arch=native "$top_srcdir/tests/cuda/on_gpu.cu" -o program
./program

# block LANGUAGE: what the page has in that kind of block.
block() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{//!p}" "$top_srcdir/docs/cuda.md"
}
block cuda >app.cu
"${nvcc_on[@]}" -arch=native app.cu -o app
./app 2>log
same "$(block text | sed 's/\.\.\.//g' | grep -cFf - log)" 2

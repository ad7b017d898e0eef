# shellcheck shell=bash
# The committed list of CUDA's vector types is what its generator prints.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"
need python3

python3 "$top_srcdir/build-aux/generate-cuda-vectors.py" |
    diff - "$top_srcdir/include/paramlog/detail/cuda_vectors.h" || fail "cuda_vectors.h is out of date"

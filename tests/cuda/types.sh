# shellcheck shell=bash
# <paramlog/cuda.h> compiles without a warning, on and off, and logs CUDA's types. No GPU is needed.
# shellcheck source=tests/cuda/common.sh
source "${top_srcdir:?}/tests/cuda/common.sh"

source=$top_srcdir/tests/cuda/types.cu
# The nvcc on PATH may be a script that runs the real one, so it is asked where the toolkit is.
cuda=$(nvcc --dryrun -E "$source" 2>&1 | sed -n 's/^#\$ TOP=//p')

"${nvcc_on[@]}" "$source" -o in_cuda
build gcc -O2 -std=c11 -isystem "$cuda/include" -xc "$source" -xnone -o in_c \
    -L"$cuda/lib64" -Wl,-rpath,"$cuda/lib64" -lcudart -ldl

for program in in_c in_cuda; do
    PARAMLOG_OUTPUT=$program.log "./$program"
    sed 's/.* caller=[^ ]* //' "$program.log" >log
    same "$(sed -n 1p log)" "grid.x=4 grid.y=2 grid.z=1 pair.x=-1 pair.y=2 point.x=0.5 point.y=1 \
point.z=2 error=cudaErrorInvalidValue unknown=\"987\""
    same "$(sed -n 2p log)" \
        "launch.block.x=8 launch.block.y=1 launch.block.z=1 launch.input=0x1000 status=0x2000"
    contains "$(sed -n 5p log)" " launch.input=0x1000 grid.x=4 "
    contains "$(sed -n 6p log)" " t.mean=2 "
    contains "$(sed -n 7p log)" ' t.error="'
    contains "$(sed -n 7p log)" CUDA # it has no driver, or one that does not know the address
done
same "$(sed -n 8p log)" "h=-1.5 b=3003121700 hh.x=-1.5 hh.y=65504 bb.x=0.25 bb.y=3003121700 \
list.0=-1.5 list.1=-1.5 weights=0x3000 owned=0x4000"
contains "$(sed -n 9p log)" ".dtype=f16 "
contains "$(sed -n 9p log)" ".mean=-1.5 "
contains "$(sed -n 9p log)" " b.dtype=bf16 "

# nvcc's pass for the GPU has already compiled it as with logging off.
gcc -std=c11 "${strict[@]}" -isystem "$cuda/include" -xc -c "$source" -o off.o
nm off.o | no_match -i 'paramlog\|cuda\|dl'

# Only a file that nvcc compiles with logging on has the kernel.
contains "$(nm in_cuda)" paramlog_digest_kernel_
nm in_c | no_match paramlog_digest_kernel_
"${nvcc[@]}" -E "$source" | no_match paramlog_digest_kernel_

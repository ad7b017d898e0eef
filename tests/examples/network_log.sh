#!/usr/bin/env bash
# The example network's log, as Miller reads it, says what the network did.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"
network=$top_builddir/examples/network/network
unset "${!PARAMLOG_@}"

! "$network" --threads 0 2>errors || fail "--threads 0 was accepted"
contains "$(<errors)" "--threads takes 1 to 64, not '0'"
! "$network" --size 2 2>too_small || fail "--size 2 was accepted"
contains "$(<too_small)" "--size 2 is too small"

PARAMLOG_OUTPUT=log "$network" --threads 3 --frames 2 >results 2>errors
same "$(<errors)" ""
if [[ ${gate:?} == off ]]; then
    [[ ! -e log ]] || fail "logging is off, yet there is a log"
    skip_part "reading the log" --enable-logging
    exit
fi
need mlr

# table FUNCTION KEYS: the distinct values of the keys in that function's lines, with their counts.
table() {
    mlr --idkvp --ifs ' ' --onidx --ofs ' ' filter "\$func == \"$1\"" 'then' \
        count-distinct -f "$2" 'then' sort -f "${2%%,*}" log
}

same "$(grep -c '' log)" $((3 * (8 + 2)))
same "$(table conv_configure name,input.shape,weights.shape,conv_info.stride_x,conv_info.pad_left)" \
    "conv1 1x32x32x3 8x3x3x3 2 1 3
conv2 1x16x16x8 16x3x3x8 1 1 3
conv3 1x8x8x16 16x3x3x16 2 0 3
conv4 1x4x4x16 8x1x1x16 1 0 3"
same "$(table conv_configure name,biases)" "conv4 null 3"
same "$(table pool_configure name,input.name,pool_info.pool_type,pool_info.pool_size.width)" \
    "pool1 conv2 max 2 3
pool2 conv4 avg 3 3"
same "$(table permute_configure input.shape,order,output.shape)" "1x2x2x8 [0,3,1,2] 1x8x2x2 3"
same "$(table lstm_configure forget_gate.bias.shape,lstm_params.input_to_input_weights.shape)" \
    "6 6x32 3"
same "$(table lstm_configure lstm_params.cell_clip,lstm_params.has_cifg_opt)" "1.5 false 3"

# Each thread has its own id, and its lines keep their order.
# shellcheck disable=SC2016 # these are Miller's variables
same "$(mlr --idkvp --ifs ' ' --onidx --ofs ' ' put '$step = $name ?? $frame' 'then' \
    cut -f tid,step 'then' nest --ivar , -f step 'then' count-distinct -f step log)" \
    "conv1,conv2,pool1,conv3,conv4,pool2,permute,lstm,0,1 3"

# The last scores that were logged are those that were printed, to the six places of the latter.
sed -nE 's/.* stream=(.) frame=1 scores=\[(.*)\]$/\1,\2/p' log | sort | cut -d, -f2- |
    tr , '\n' >logged
cut -d: -f2 results | xargs -n 1 printf '%s\n' >printed
same "$(paste logged printed | LC_ALL=C awk '($1 - $2) ^ 2 < 1e-12' | grep -c .)" $((3 * 6))

contains "$(grep level=error too_small)" 'msg="the window does not fit" name=pool1 '

PARAMLOG_LEVEL=debug "$network" --frames 1 >/dev/null 2>log
same "$(table network_run layer.output.name,layer.output.shape | tail -n 4)" \
    "lstm 6 1
permute 1x8x2x2 1
pool1 1x8x8x16 1
pool2 1x2x2x8 1"

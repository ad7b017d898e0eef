#!/usr/bin/env bash
# The example agrees with NumPy, and paramlog diff finds the bugs that are planted in it.
: "${top_srcdir:?run this through make check}" "${top_builddir:?}"
# shellcheck source=tests/support/common.sh
source "$top_srcdir/tests/support/common.sh"
unset "${!PARAMLOG_@}"

program=$top_builddir/examples/ggml/transformer
if [[ ! -x $program ]] || ! "${python:?}" -c 'import numpy'; then
    echo "SKIP: needs ggml (GGML_PREFIX) and NumPy"
    exit 77
fi

expected=$("$python" "$top_srcdir/examples/ggml/reference.py")
same "$(PARAMLOG_DUMP_DIR=good "$program" model.bin 2>good.log)" "$expected"
if [[ ${gate:?} == off ]]; then
    same "$(<good.log)" ''
    exit
fi
same "$(grep -c ' node.file=' good.log) nodes" "${expected%;*}"
contains "$(grep 'node.name=blk.0.ffn_up ' good.log)" ' op=MUL_MAT a.shape=256x128 a.dtype=q4_0 '
contains "$(grep 'node.name=blk.0.v_turned ' good.log)" ' node.strides=[32,1,128] '
contains "$(grep 'node.name=blk.0.v_turned ' good.log)" ' a.strides=[32,128,1] '

# The quantized weights, read through the hook, are the model's floats to within a step.
"$python" - <<'END'
import re
import numpy as np
floats, steps = np.fromfile("model.bin", "f4")[12:], {"q8_0": 1 / 127, "q4_0": 1 / 7}
for line in filter(lambda line: "weight.min" in line, open("good.log")):
    t = dict(re.findall(r"weight\.(\w+)=(\S+)", line))
    w, floats = np.split(floats, [np.prod([int(n) for n in t["shape"].split("x")])])
    step = steps[t["dtype"]] * abs(w).max()
    assert abs(float(t["min"]) - w.min()) < step and abs(float(t["max"]) - w.max()) < step, line
    assert abs(float(t["std"]) - w.std()) < step / 50, line
assert not floats.size
END

PARAMLOG_DUMP_DIR=hard "$top_builddir/examples/ggml/tensors" 2>hard.log
contains "$(grep 't.name=empty ' hard.log)" ' t.shape=[0,600000] '
contains "$(grep 't.name=empty_q ' hard.log)" ' t.nan=0 '
same "$(grep -c error= hard.log) $(grep -c 'unallocated t.error=' hard.log)" "1 1"
contains "$(tail -n 1 hard.log)" ' turned.strides=[1,2] '
"$python" - <<'END'
import numpy as np
load = lambda name: np.load(f"hard/{name}-0.npy")
assert load("ids").tolist() == [[1, 2], [3, 2**63 - 1]]
assert abs(load("wide").ravel() - np.arange(2 * 32 * 64) * 37 % 101).max() < 0.5
for turned in "wide_012 wide_102 wide_021 wide_210 square_021 ids_10".split():
    name, axes = turned.split("_")
    assert np.array_equal(load(turned), load(name).transpose([int(a) for a in axes])), turned
END

if [[ ${with_libzip:?} != yes ]]; then
    skip_part "the comparison" libzip
    exit
fi
contains "$("$top_builddir/paramlog" diff reference.npz good.log --nmse 0.05)" "No difference"
contains "$("$top_builddir/paramlog" diff reference.npz good.log || true)" "No error stands out"

for planted in scale=scaled mask=masked heads=by_token activation=ffn_act; do
    bug=${planted%=*}
    PARAMLOG_DUMP_DIR=$bug "$program" model.bin "$bug" 2>"$bug.log" >/dev/null
    report=$("$top_builddir/paramlog" diff reference.npz "$bug.log" || true)
    contains "$(grep -e '<- largest jump' <<<"$report")" " blk.2.${planted#*=} "
done

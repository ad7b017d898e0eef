"""<paramlog/arm_compute.h> on the real library, built for arm64 and run under QEMU.

ARM_COMPUTE_PREFIX is where Debian's packages are: /usr, or what fetch.sh prints. Release 24.11 of
Debian 13 also needs that system's C library, in the root that QEMU_LD_PREFIX names.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from manual import BLOCK, COMMAND, check_command, write_packages
from support import BUILD, SOURCE, Scratch, skip, skip_part

try:
    import numpy as np
except ImportError:
    skip("NumPy")

TARGET = "aarch64-linux-gnu"
PREFIX = Path(os.environ.get("ARM_COMPUTE_PREFIX") or "/usr")
INCLUDE, LIB = PREFIX / "include" / TARGET, PREFIX / "lib" / TARGET
CXX = [f"{TARGET}-g++", "-std=c++14", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]
LINK = [*LIB.glob("libarm_compute_core.so"), f"-Wl,-rpath,{LIB},--allow-shlib-undefined"]
os.environ.setdefault("QEMU_LD_PREFIX", f"/usr/{TARGET}")

# The built-in types have these, and a release does not.
LACKING_IN_BOTH = {"constant_weights"}
LACKING_IN_20_08 = {
    "convolution_info", "conv2d_info", "weight_format", "fast_math", "enable_fast_math", "fixed_format",
    "pretranspose_a", "use_inf_as_limit", "use_kernel_indices", "softmax_kernel_info.axis",
    "scale_kernel_info.data_layout", "ncdhw", "ndhwc", "depth", "swish", "gelu", "format.s64", "format.u64"}

STEPS = [1, 2, 3, 4, 5, 6, "ceil"]
RELU = ["lu_bounded_relu", 6, -1, True]
# The values of a struct's first fields, in the order of the built-in type.
FIELDS = {
    "pad_stride_info": STEPS,
    "activation_layer_info": RELU,
    "window": [[[2, 224, 4], [0, 0, 0], *[[0, 1, 1]] * 4], [False, True, False, False, False, False]],
    "window_dimension": [2, 224, 4],
    "size2d": [1, 2],
    "coordinates2d": [-1, 2],
    "rectangle": [1, 2, 3, 4],
    "border_size": [1, 2, 3, 4],
    "uniform_quantization_info": [0.5, 3],
    "weights_info": [True, 3, 5, 64, False],
    "gemmlowp_output_stage_info": ["none", 0, 0, 0, -2**31, 2**31 - 1, [7, 8], []],
    "gemm_info": [True, False, False, 3, True, False],
    "scale_kernel_info": ["area", "constant", ["unknown", 0], "center", True, False],
    "fft2d_info": [0, 1, "forward"],
    "pooling_layer_info": ["l2", [0, 0], "nhwc", [1, 1, 0, 0, 0, 0, "floor"], False, True, False],
    "normalization_layer_info": ["cross_map", 3, 1, 2, 4, False],
    "roi_pooling_layer_info": [1, 2, 0.5, 3],
    "prior_box_layer_info": [[1, 2], [3], 0.5, True, False, [4], [1, 2, 0.5], [5, 6], [7, 8]],
    "bounding_box_transform_info": [1, 2, 3, True, [4, 5, 6, 7], False, 8],
    "generate_proposals_info": [1, 2, 3, 4, 5, 6, 7, 8, 9],
    "detection_post_process_layer_info": [1, 2, 3, 4, 5, [6, 7, 8, 9], True, 10, False],
    "convolution_info": [STEPS, 2, RELU, [3, 4]],
    "conv2d_info": [STEPS, [3, 4], RELU, True, 2],
}


def plain(shape, dtype="f32", layout="nchw"):
    return {"shape": shape, "dtype": dtype, "layout": layout}


IMAGE = plain([2, 224, 224, 3], "qasymm8", "nhwc") | {
    "quantization": {"scale": [0.5], "offset": [10], "axis": 0}}
WHOLE = {
    "tensor_shape": [3, 4, 5],
    "empty_shape": [0],
    "valid_region": {"anchor": [0, 2, 1], "shape": [3, 4, 5]},
    "coordinates": [0, -1, 2],
    "bi_strides": [],
    "permutation_vector": [2, 0, 1],
    "multiples": [1, 2],
    "padding_list": [{"before": 1, "after": 2}, {"before": 3, "after": 4}],
    "pixel_value": {"type": "unknown", "bits": 0x3F800000},
    "quantization_info": {"scale": [0.5], "offset": [10]},
    "own_text": "SQUARED_DIFF",
    **dict.fromkeys(["tensor", "tensor_info", "derived_info", "cl_tensor", "unready"], IMAGE),
    "tensor_list": [IMAGE, None],
    "tensor_info_list": [None, IMAGE],
    "pack": {"size": 3, "entries": [{"id": 0, "tensor": IMAGE}, {"id": 1030, "tensor": plain([2])}]},
    "one_image": plain([1, 6, 8, 3], layout="nhwc"),
    **dict.fromkeys(["unset", "pooled"], plain([0], "unknown")),
    **dict.fromkeys(["unset_part", "unset_part_info", "no_info"], plain([0], "unknown", "unknown")),
    "only_type": plain([0], "s16"),
    "part_of_unset": plain([3, 2], "unknown"),
    "future_type": plain([2], "20"),  # our own type 20 is bool
    "only_info": plain([5, 4]),
    "requests": 0,
    "weights": plain([4, 2, 3, 3]),
    "biases": None,
    "lstm_output": plain([2, 4]),
}

SIZE, LARGER = {"width": 1, "height": 2, "depth": 3}, {"width": 4, "height": 5, "depth": 6}
SIDES = {"left": 1, "right": 2, "top": 3, "bottom": 4}
FACES = SIDES | {"front": 5, "back": 6}
WHOLE_IF_RECENT = {
    "size3d": SIZE,
    "padding2d": SIDES,
    "conv3d_info": {"stride": SIZE, "padding": FACES, "dilation": LARGER, "round_type": "ceil",
                    "act_info": dict(zip(["activation", "a", "b", "enabled"], RELU)), "enable_fast_math": True},
    "pooling3d_info": {"pool_type": "avg", "pool_size": LARGER, "stride": SIZE, "padding": FACES,
                       "exclude_padding": True, "is_global_pooling": False, "fp_mixed_precision": False,
                       "round_type": "floor"},
    "matmul_info": {"adj_lhs": False, "adj_rhs": True},
    "matmul_settings": {"fast_math": True, "fixed_format": False},
}


def run(*command, **options):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


def table(name):
    return [row.split("\t") for row in (SOURCE / "tests/types" / name).read_text().splitlines()]


def without_keys(value):
    if isinstance(value, dict):
        value = list(value.values())
    return [without_keys(item) for item in value] if isinstance(value, list) else value


def check_nothing_is_left_when_off():
    Path("off.cpp").write_text("""#include <paramlog/arm_compute.h>
        namespace arm_compute { class ITensor; }
        extern "C" void only(const arm_compute::ITensor *input)
        { ARM_COMPUTE_LOG_PARAMS(input); PARAMLOG_DUMP(input); }""")
    run(*CXX, f"-I{SOURCE}/include", "-c", "off.cpp")
    assert run(f"{TARGET}-nm", "-j", "off.o").split() == ["only"]


def build_and_run():
    """Returns the text of the log."""
    Path("library.c").write_text("#define PARAMLOG_IMPLEMENTATION\n#include <paramlog.h>\n")
    run(f"{TARGET}-gcc", f"-I{BUILD}/single", "-DPARAMLOG_ENABLED=1", "-c", "library.c")
    # With its assertions on, a getter that is called too early throws, and the value is null.
    run(*CXX, "-DARM_COMPUTE_LOGGING_ENABLED", "-DARM_COMPUTE_ASSERTS_ENABLED", f"-I{SOURCE}/include",
        "-isystem", INCLUDE, SOURCE / "tests/arm_compute/program.cpp",
        "library.o", LIB / "libarm_compute.so", *LINK, "-pthread", "-o", "program")
    settings = {"PARAMLOG_OUTPUT": "log", "PARAMLOG_FORMAT": "json", "PARAMLOG_DUMP_DIR": "dumps"}
    run("qemu-aarch64", "./program", env=os.environ | settings)
    return Path("log").read_text()


def check_guide():
    """Follows the guide as on an Arm machine: g++ cross-compiles, and ./app starts QEMU."""
    page = SOURCE / "docs/guide-logging.md"
    blocks = dict(BLOCK.findall(page.read_text()))
    Path("app.cpp").write_text(blocks["c++ arm64"])
    write_packages("library.o")
    compiler = f"""g++() {{
        {shlex.join([*CXX, "-isystem", str(INCLUDE), f"-L{LIB}"])} "$@" {shlex.join(map(str, LINK))} &&
            mv app app.arm64 && echo 'exec qemu-aarch64 app.arm64' >app && chmod +x app
    }}"""
    commands = COMMAND.findall(blocks["console arm64"])
    assert commands
    for command, shown in commands:
        check_command(command, shown, page.name, compiler)


def check_keys_and_names(logged):
    lacking = LACKING_IN_BOTH | (set() if logged["recent"] else LACKING_IN_20_08)

    def present(owner, names):
        return [name for name in names if not {name, f"{owner}.{name}"} & lacking]

    structs = table("structs.tsv")
    for name in {row[0] for row in structs} - lacking - {"padding_info"}:
        keys = present(name, [row[1] for row in structs if row[0] == name])
        keys += ["accumulate"] * (name == "gemm_info" and logged["recent"])
        assert list(logged[name]) == keys, (name, list(logged[name]), keys)
    for name in FIELDS.keys() - lacking:
        assert without_keys(logged[name])[:len(FIELDS[name])] == FIELDS[name], (name, logged[name])

    for name, _, enumerators in table("enums.tsv"):
        if name in logged and name != "weight_format":
            *names, unnamed = logged[name]
            ours = present(name, enumerators.lower().split())
            # Two of our lists go on after the library's.
            assert names == (ours[:len(names)] if name in ("data_type", "data_layout") else ours), names
            assert unnamed == 21, (name, unnamed)
    assert not logged["recent"] or logged["weight_format"] == "ohwio8i4_bf16"

    taken = {cell.split(":")[1] for row in table("configure-calls.tsv") for cell in row[1:]}
    assert taken - logged.keys() == {"bool", "int32_t", "uint32_t", "float"}, taken - logged.keys()


def counting(*shape):
    return (np.arange(np.prod(shape)) % 101).reshape(shape).astype(np.float32)


def check_values(logged, lines):
    block, scales = counting(2, 3, 4, 5), np.array([1, 2, 3])
    patches = np.lib.stride_tricks.sliding_window_view(counting(2, 6, 6), (3, 3), axis=(1, 2))
    convolved = np.einsum("cyxij,kcij->kyx", patches, counting(4, 2, 3, 3))
    for name, expected in {
            "padded": block,
            "padded_row": counting(5),
            "part": block[:, 1:3, 2:3, 1:4],
            "odd_strides": counting(2, 3),
            "by_pointer": counting(2, 3),
            "by_reference": counting(2, 3),
            "asymmetric": (block - 10) / 2,
            "symmetric": block / 2,
            "not_quantized": block,
            "kernels": counting(2, 3, 3, 2) * scales[:2].reshape(2, 1, 1, 1),
            "depthwise": counting(1, 3, 3, 3) * scales,
            "rows": counting(3, 2) * scales.reshape(3, 1),
            "result": convolved.reshape(4, 2, 2, 2, 2).max(axis=(2, 4))}.items():
        tensor = logged[name]
        np.testing.assert_array_equal(np.load(tensor["file"]), expected.astype(np.float32), name, strict=True)
        np.testing.assert_allclose([tensor[key] for key in ("min", "max", "mean")],
                                   [expected.min(), expected.max(), expected.mean()], 1e-6, err_msg=name)

    assert without_keys(logged["padded"]["padding"]) == [[0, 0], [0, 0], [1, 3], [4, 2]]
    assert not logged["padded"].keys() & {"strides", "offset"}
    assert logged["part"]["strides"] == [3 * 8 * 11, 8 * 11, 11, 1]
    rows = [line["grid"] for line in lines if "row" in line.get("grid", {})]
    assert [(row["channel"], *map(float, row["row"].split())) for row in rows] == [(0, 0, 2, 4), (1, 1, 3, 5)]

    for name in ["throwing", "unallocated", "unmapped", "null_tensor", "square", "complex"]:
        assert "error" in logged[name] and "mean" not in logged[name], (name, logged[name])
    with_lists = [line["uniform_with_list"] for line in lines if "uniform_with_list" in line]
    assert [(tensor["quantization"], "error" in tensor, "mean" in tensor) for tensor in with_lists] == [
        ({"scale": [1, 2], "offset": [0], "axis": -1}, True, False),
        ({"scale": [1], "offset": [1, 2], "axis": -1}, True, False)], with_lists


for program in [CXX[0], "qemu-aarch64"]:
    if not shutil.which(program):
        skip(program)
if not (INCLUDE / "arm_compute").is_dir():
    skip("libarm-compute-dev:arm64, or ARM_COMPUTE_PREFIX from tests/arm_compute/fetch.sh")

with Scratch():
    check_nothing_is_left_when_off()
    text = build_and_run()
    assert not re.search(r'"<[^"]*>"|"0x', text), "a value shows only its size or its address"
    lines = [json.loads(line).get("args", {}) for line in text.splitlines()]
    logged = {key: value for line in lines for key, value in line.items()}
    check_keys_and_names(logged)
    for name, expected in (WHOLE | (WHOLE_IF_RECENT if logged["recent"] else {})).items():
        assert logged[name] == expected, (name, logged[name])
    assert logged["accepted"]["error_code"] == "ok", logged["accepted"]
    assert logged["refused"]["error_code"] == "runtime_error", logged["refused"]
    assert "validate_arguments" in logged["refused"]["error_description"], logged["refused"]
    assert logged["rgb"]["details"].items() >= {"num_channels": 3, "format": "rgb888"}.items()
    assert logged["lstm"].items() >= {"input_to_input_weights": plain([4, 8]), "has_cifg_opt": False,
                                      "cell_to_input_weights": None}.items()
    check_values(logged, lines)
    if os.environ["gate"] == "on":
        check_guide()
    else:
        skip_part("the guide", "--enable-logging")

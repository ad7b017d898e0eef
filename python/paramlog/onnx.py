"""Saves an ONNX model's inputs and the outputs of its nodes, as ONNX Runtime computes them."""

import graphlib
import heapq
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import onnx
import onnx.inliner
import onnxruntime  # type: ignore[import-untyped]

from ._archive import FilePath, leaves, writing

__all__ = ["save"]

# ONNX Runtime's names for the types that NumPy lacks start like this. A float holds any of them.
_NARROW_TYPES = tuple(
    f"tensor({name}" for name in ("bfloat16", "float8", "float4", "int4", "uint4", "int2", "uint2")
)


def save(
    path: FilePath,
    model: FilePath | onnx.ModelProto | onnxruntime.InferenceSession,
    inputs: Mapping[str, Any],
    *,
    options: onnxruntime.SessionOptions | None = None,
) -> list[Any]:
    """Runs the model, saves to the .npz file `path`, and returns the model's outputs.

    The file has the inputs, and then the outputs of every node but Constant, under their names in
    the graph. Functions are inlined. Types that NumPy lacks become float32, in the result too. The
    real values of a quantized model are the outputs of its DequantizeLinear nodes.

    The run has a session of its own, with no optimisations, since they fuse nodes away. It is on
    the CPU, or on the providers of a session that is given as the model. `options` is for custom
    operators and the like, and is changed.
    """
    providers: list[Any] = ["CPUExecutionProvider"]
    source: Any = model
    if isinstance(model, onnxruntime.InferenceSession):
        settings = model.get_provider_options()
        providers = [(name, settings.get(name, {})) for name in model.get_providers()]
        source = model._model_path or model._model_bytes  # There is no public way to ask.
    options = options or onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    proto = _load(source, options)
    graph = proto.graph
    results = [output.name for output in graph.output]

    with writing(path) as archive:
        names = [value.name for value in graph.input if value.name in inputs]
        for node in _in_order(graph):
            if node.op_type != "Constant":
                names += filter(None, node.output)  # An optional output that is unused has no name.
            if any(_subgraphs(node)):
                label = node.name or node.output[0]
                archive.not_saved[label] = f"the nodes inside this {node.op_type} cannot be watched"
        names = list(dict.fromkeys(names + results))
        graph.output.extend(onnx.ValueInfoProto(name=name) for name in names if name not in results)

        session = onnxruntime.InferenceSession(proto.SerializeToString(), options, providers)
        narrow = [out.name for out in session.get_outputs() if out.type.startswith(_NARROW_TYPES)]
        widened = {name: _widen(graph, name) for name in narrow}
        if widened:
            del session  # The weights need not be in memory twice.
            session = onnxruntime.InferenceSession(proto.SerializeToString(), options, providers)
        fetched = session.run([widened.get(name, name) for name in names], dict(inputs))
        values = dict(zip(names, fetched, strict=True))
        for name, value in values.items():
            for index, leaf in leaves(value):
                archive.add(name + index, leaf)
    return [values[name] for name in results]


def _load(source: FilePath | bytes | onnx.ModelProto, options: Any) -> onnx.ModelProto:
    """Gives a copy of the model, with its functions inlined.

    External weights stay in their files, since a serialised model holds at most 2 GiB.
    """
    if isinstance(source, onnx.ModelProto):
        source = source.SerializeToString()
    if isinstance(source, bytes):
        proto = onnx.load_model_from_string(source)
    else:
        proto = onnx.load_model(source, load_external_data=False)
        folder = str(Path(source).absolute().parent)
        key = "session.model_external_initializers_file_folder_path"
        options.add_session_config_entry(key, folder)
    return onnx.inliner.inline_local_functions(proto) if proto.functions else proto


def _subgraphs(node: onnx.NodeProto) -> Iterator[onnx.GraphProto]:
    for attribute in node.attribute:
        yield from [attribute.g] if attribute.HasField("g") else attribute.graphs


def _reads(node: onnx.NodeProto) -> Iterator[str]:
    """Gives the node's inputs, and those that its subgraphs take from around them."""
    yield from node.input
    for graph in _subgraphs(node):
        own = {name for inner in graph.node for name in inner.output}
        own.update(value.name for value in (*graph.input, *graph.initializer))
        yield from (name for inner in graph.node for name in _reads(inner) if name not in own)


def _in_order(graph: onnx.GraphProto) -> Iterator[onnx.NodeProto]:
    """Keeps the file's order, but puts a node after its inputs, which not all converters do."""
    makers = {name: i for i, node in enumerate(graph.node) for name in node.output if name}
    sorter: graphlib.TopologicalSorter[int] = graphlib.TopologicalSorter()
    for i, node in enumerate(graph.node):
        sorter.add(i, *(makers[name] for name in _reads(node) if name in makers))
    sorter.prepare()
    ready: list[int] = []
    while sorter.is_active():
        for i in sorter.get_ready():
            heapq.heappush(ready, i)
        first = heapq.heappop(ready)
        sorter.done(first)
        yield graph.node[first]


def _widen(graph: onnx.GraphProto, name: str) -> str:
    """Adds an output that has this value as floats, and returns its name."""
    wide = f"paramlog.float:{name}"
    graph.node.append(onnx.helper.make_node("Cast", [name], [wide], to=onnx.TensorProto.FLOAT))
    graph.output.add(name=wide)
    return wide

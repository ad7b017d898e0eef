"""Saves a PyTorch model's inputs and the outputs of its modules, in their order."""

import functools
import inspect
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch

from ._archive import Archive, FilePath, leaves, writing

__all__ = ["recording", "save"]


def save(path: FilePath, model: torch.nn.Module, /, *args: Any, **kwargs: Any) -> Any:
    """Records `model(*args, **kwargs)`, without gradients, and returns its result."""
    with recording(path, model), torch.no_grad():
        return model(*args, **kwargs)


@contextmanager
def recording(path: FilePath, model: torch.nn.Module) -> Iterator[None]:
    """Saves to the .npz file `path` all that the model computes within the block.

    Meanwhile the model is in evaluation mode, and runs uncompiled. It is then left as it was.

    A module is saved as it returns, so a block comes after its parts. A direct call of its
    `forward` counts too. Each tensor goes at once, from any device, to a temporary directory beside
    the file, so later changes in place do not reach it. Sparse tensors become dense, quantized ones
    hold their real values, a nested one is saved in its parts, and None is left out.
    """
    if not isinstance(model, torch.nn.Module) or isinstance(model, torch.jit.ScriptModule):
        raise TypeError(f"the model must be an eager torch.nn.Module, not a {type(model).__name__}")
    with writing(path) as archive, ExitStack() as undo:
        undo.enter_context(torch.compiler.set_stance("force_eager"))
        undo.callback(_restore_modes, [(module, module.training) for module in model.modules()])
        model.eval()
        # The first call of the model takes this back.
        archive.not_saved["input[...]"] = "the model's own forward was never called"
        for full_name, module in model.named_modules():
            # torch.compile wraps a module in another, which holds it as _orig_mod.
            name = ".".join(part for part in full_name.split(".") if part != "_orig_mod")
            if isinstance(module, torch.nn.DataParallel):
                raise TypeError("the replicas of a DataParallel have no order: pass its .module")
            if isinstance(module, torch.jit.ScriptModule):
                archive.not_saved[name] = "TorchScript modules cannot be watched"
            elif "_orig_mod" not in dict(module.named_children()):
                _watch(archive, name, module, undo)
        yield


def _restore_modes(modes: list[tuple[torch.nn.Module, bool]]) -> None:
    """Parents come first, since train() sets the children too."""
    for module, training in modes:
        if module.training != training:
            module.train(training)


def _watch(archive: Archive, name: str, module: torch.nn.Module, undo: ExitStack) -> None:
    """Records each call of one module. The model itself has no name.

    A hook sees the output as the model's own hooks leave it, and makes PyTorch's transformer layers
    run their parts one by one. But hooks miss `module.forward(x)`, so that method is wrapped too.
    """
    forward = module.forward
    hooked_threads: set[int] = set()

    def before(*_: object) -> None:
        hooked_threads.add(threading.get_ident())

    def after(_module: object, _args: object, output: object) -> None:
        found = list(leaves(output))
        for index, value in found:
            _add(archive, (name or "return") + (index if len(found) > 1 else ""), value)

    @functools.wraps(forward)
    def watched(*args: Any, **kwargs: Any) -> Any:
        hooked = threading.get_ident() in hooked_threads
        hooked_threads.discard(threading.get_ident())
        if not name:
            archive.not_saved.pop("input[...]", None)
            for index, value in leaves(_by_parameter(forward, args) | kwargs):
                _add(archive, f"input{index}", value)
        output = forward(*args, **kwargs)
        if not hooked:
            after(module, args, output)
        return output

    undo.enter_context(module.register_forward_pre_hook(before))
    undo.enter_context(module.register_forward_hook(after))
    attributes = vars(module)
    if "forward" in attributes:
        undo.callback(attributes.update, forward=forward)
    else:
        undo.callback(attributes.pop, "forward")
    attributes["forward"] = watched


def _by_parameter(function: Callable[..., Any], args: tuple[Any, ...]) -> dict[str, Any]:
    """Keys arguments by the names of their parameters, or by position where they have none."""
    parameters = inspect.signature(function).parameters.values()
    names = [p.name for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    return {names[i] if i < len(names) else str(i): value for i, value in enumerate(args)}


def _add(archive: Archive, name: str, value: object) -> None:
    if not isinstance(value, torch.Tensor):
        archive.add(name, value)
    elif value.is_nested:
        for i, part in enumerate(value.unbind()):
            _add(archive, f"{name}[{i}]", part)
    else:
        try:
            array = _plain(value).numpy(force=True)
        except (RuntimeError, TypeError) as error:  # such as a meta tensor, which has no values
            archive.not_saved[name] = str(error).partition("\n")[0]
        else:
            archive.add(name, array)


def _plain(tensor: torch.Tensor) -> torch.Tensor:
    """Gives the same values, dense, on the CPU, and in a type that NumPy has."""
    tensor = tensor.detach().cpu()
    if tensor.is_quantized:
        return tensor.dequantize()
    tensor = tensor.to_dense()
    if tensor.dtype == torch.complex32:
        return tensor.to(torch.complex64)
    if tensor.is_floating_point() and tensor.dtype not in (torch.float16, torch.float64):
        return tensor.float()
    return tensor

"""Saves a PyTorch model's inputs and the outputs of its modules, in their order."""

import functools
import hashlib
import inspect
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import numpy as np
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
    `forward` counts too. Its first argument is saved as it starts, if that has floats which the
    model has just computed outside any module, such as a residual sum.

    Each tensor goes at once, from any device, to a temporary directory beside the file, so later
    changes in place do not reach it. Sparse tensors become dense, quantized ones hold their real
    values, a nested one is saved in its parts, and None is left out.
    """
    if not isinstance(model, torch.nn.Module) or isinstance(model, torch.jit.ScriptModule):
        raise TypeError(f"the model must be an eager torch.nn.Module, not a {type(model).__name__}")
    with writing(path) as archive, ExitStack() as undo:
        undo.enter_context(torch.compiler.set_stance("force_eager"))
        undo.callback(_restore_modes, [(module, module.training) for module in model.modules()])
        model.eval()
        saver = _Saver(archive)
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
                _watch(saver, name, module, undo)
        yield


def _restore_modes(modes: list[tuple[torch.nn.Module, bool]]) -> None:
    """Parents come first, since train() sets the children too."""
    for module, training in modes:
        if module.training != training:
            module.train(training)


def _watch(saver: "_Saver", name: str, module: torch.nn.Module, undo: ExitStack) -> None:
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
            saver.add((name or "return") + (index if len(found) > 1 else ""), value)

    @functools.wraps(forward)
    def watched(*args: Any, **kwargs: Any) -> Any:
        hooked = threading.get_ident() in hooked_threads
        hooked_threads.discard(threading.get_ident())
        if not name:
            saver.start_pass(_by_parameter(forward, args) | kwargs)
        elif args or kwargs:
            saver.add_if_new(f"{name}[input]", [*args, *kwargs.values()][0])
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


class _Saver:
    """Adds tensors to an archive, and knows which values this pass of the model has added."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._digests: set[bytes] = set()

    def start_pass(self, arguments: dict[str, Any]) -> None:
        """Each pass saves the same names, even if it repeats the values of an earlier one."""
        self._digests.clear()
        self._archive.not_saved.pop("input[...]", None)
        for index, value in leaves(arguments):
            self.add(f"input{index}", value)

    def add(self, name: str, value: object) -> None:
        if not isinstance(value, torch.Tensor):
            self._archive.add(name, value)
        elif value.is_nested:
            for i, part in enumerate(value.unbind()):
                self.add(f"{name}[{i}]", part)
        else:
            try:
                array = _plain(value).numpy(force=True)
            except (RuntimeError, TypeError) as error:  # such as a meta tensor, which has no values
                self._archive.not_saved[name] = str(error).partition("\n")[0]
            else:
                self._digests.add(_digest(array))
                self._archive.add(name, array)

    def add_if_new(self, name: str, value: object) -> None:
        """Leaves out a tensor that has been added, in any order, and a slice of one.

        A repeat would make the file larger, and give a dump two partners to choose from.
        """
        if not isinstance(value, torch.Tensor) or not value.is_floating_point():
            return
        # What cannot be read is left out in silence, since the user did not ask for it.
        with suppress(RuntimeError, TypeError):
            array = _plain(value).numpy(force=True)
            if _digest(array) in self._digests:
                return
            memory = value.new_empty(0).set_(value.untyped_storage())
            is_slice = memory.numel() > value.numel()
            if not is_slice or _digest(_plain(memory).numpy(force=True)) not in self._digests:
                self.add(name, value)


def _digest(array: np.ndarray) -> bytes:
    """Is the same for the same values in any shape and order."""
    return hashlib.sha256(np.sort(array, axis=None).tobytes()).digest()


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

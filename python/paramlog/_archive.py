"""Writes arrays to a .npz file in the order in which they come, one in memory at a time.

The safetensors package would not do: it sorts its keys, and so loses the order of the run.
"""

import dataclasses
import os
import re
import shutil
import tempfile
import threading
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from . import NotSavedWarning

FilePath = str | os.PathLike[str]


def leaves(value: object, index: str = "") -> Iterator[tuple[str, object]]:
    """Gives each value within tuples, lists, mappings and dataclasses, with an index: `[1][key]`."""
    if isinstance(value, Mapping):
        members = dict(value)
    elif dataclasses.is_dataclass(value):
        members = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif isinstance(value, list) and value and all(isinstance(v, int | float) for v in value):
        yield index, np.array(value)
        return
    elif isinstance(value, tuple | list):
        members = dict(zip(getattr(value, "_fields", range(len(value))), value, strict=True))
    else:
        if value is not None:
            yield index, value
        return
    for key, member in members.items():
        yield from leaves(member, f"{index}[{key}]")


class Archive:
    """Keeps each array in a file until the end, when it is known which names came only once."""

    def __init__(self, folder: Path) -> None:
        self.names: list[str] = []
        self.not_saved: dict[str, str] = {}  # the reason for each name
        self._folder = folder
        self._lock = threading.Lock()

    def add(self, name: str, value: object) -> None:
        """Stores the value as it is now, so the caller may overwrite it afterwards."""
        if not isinstance(value, np.ndarray | np.generic | int | float | complex):
            self.not_saved[name] = f"a {type(value).__name__} is not a tensor"
            return
        array = np.asarray(value, order="C")
        if array.dtype.kind not in "biufc":
            self.not_saved[name] = "its elements are not numbers"
            return
        with self._lock:
            np.save(self._folder / f"{len(self.names)}.npy", array)
            self.names.append(name)

    def _keys(self) -> Iterator[str]:
        """Numbers the names that repeat as dumps are numbered, and makes every key distinct."""
        totals = Counter(self.names)
        seen: Counter[str] = Counter()
        taken = set()
        for name in self.names:
            key = f"{name}-{seen[name]}" if totals[name] > 1 else name
            seen[name] += 1
            # A zip file ends a name at a NUL, and readers take "._x" for the attributes of "x".
            key = re.sub(r"\0|(?<![^/])\.(?=_)", "_", key)
            while key in taken or (key != name and totals[key] == 1):
                key += "~"
            taken.add(key)
            yield key

    def pack(self) -> Path:
        packed = self._folder / "packed.npz"
        with zipfile.ZipFile(packed, "w") as archive:
            for number, key in enumerate(self._keys()):
                part = self._folder / f"{number}.npy"
                # ZipFile.write would drop the slash that ONNX names start with.
                member = zipfile.ZipInfo(f"{key}.npy")
                member.file_size = part.stat().st_size
                with part.open("rb") as source, archive.open(member, "w") as target:
                    shutil.copyfileobj(source, target, 1 << 20)
                part.unlink()
        return packed


@contextmanager
def writing(path: FilePath) -> Iterator[Archive]:
    """The file appears when the block ends. After an exception, an earlier file is left as it was."""
    target = Path(path).resolve()
    if target.suffix != ".npz":
        raise ValueError(f"{path}: a reference is a .npz file, so its name must end in .npz")
    target.parent.mkdir(parents=True, exist_ok=True)
    # This is beside the target because /tmp is often small, or in memory.
    with tempfile.TemporaryDirectory(prefix=f".{target.name}.", dir=target.parent) as folder:
        archive = Archive(Path(folder))
        yield archive
        reasons = "".join(f"\n  {name}: {reason}" for name, reason in archive.not_saved.items())
        if not archive.names:
            raise ValueError(f"{path}: the model did not run, or gave no tensor{reasons}")
        archive.pack().replace(target)
    if reasons:
        warnings.warn(f"{path} lacks these:{reasons}", NotSavedWarning, stacklevel=1)

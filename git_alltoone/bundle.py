"""All our modules' bytecode in one file, which a wheel carries for the Python that built it.

A command loads about 140 small modules, and finding and opening a file for each would add a fifth to its
time. A checkout has no bundle, and nor has another version of Python: they import as usual.
"""

import marshal
import mmap
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from importlib.machinery import ModuleSpec
    from types import CodeType, ModuleType
else:
    ModuleSpec = type(sys.__spec__)  # importlib itself is slow to import.

NAME = f"bundle.{sys.implementation.cache_tag}"


def bundled(modules: "Mapping[str, CodeType]") -> bytes:
    """The size of an index, the index, and the code. A code's file is named from the package's parent."""
    index, body = {}, bytearray()
    for name, code in modules.items():
        index[name] = (len(body), len(data := marshal.dumps(code)), code.co_filename)
        body += data
    return len(head := marshal.dumps(index)).to_bytes(4) + head + body


class Bundle:
    """A finder and loader for `sys.meta_path`."""

    def __init__(self, path: str) -> None:
        self._parent = os.path.dirname(os.path.dirname(path))
        with open(path, "rb") as file:  # Mapped, so a server that runs through an upgrade keeps its version.
            self._data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._start = 4 + int.from_bytes(self._data[:4])
        self._index = marshal.loads(self._data[4 : self._start])

    def find_spec(self, name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        if name not in self._index:
            return None
        spec = ModuleSpec(name, self, origin=(source := self._source(name)))  # type: ignore[arg-type]
        if source.endswith("__init__.py"):
            spec.submodule_search_locations = [os.path.dirname(source)]
        return spec

    def create_module(self, spec: "ModuleSpec") -> None:
        return None

    def exec_module(self, module: "ModuleType") -> None:
        module.__file__ = self._source(module.__name__)
        exec(self.get_code(module.__name__), vars(module))

    def get_code(self, name: str) -> "CodeType":
        start, size, __ = self._index[name]
        code: CodeType = marshal.loads(self._data[self._start + start : self._start + start + size])
        return code

    def _source(self, name: str) -> str:
        return f"{self._parent}/{self._index[name][2]}".replace("/", os.sep)


def use_bundle() -> None:
    if os.path.exists(path := os.path.join(os.path.dirname(__file__), NAME)):
        sys.meta_path.insert(0, Bundle(path))

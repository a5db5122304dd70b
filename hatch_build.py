"""Adds the bundle of bytecode to a wheel. git_alltoone/bundle.py says what it is for."""

import runpy
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any  # noqa: TID251

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class AddBundle(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._folder = TemporaryDirectory()
        # An editable install must follow its source, and bytecode changes until a Python's final release.
        if version == "editable" or sys.version_info.releaselevel != "final":
            return
        root, modules = Path(self.root), {}
        for path in sorted(root.glob("git_alltoone/**/*.py")):
            source = path.relative_to(root).as_posix()
            name = source.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            modules[name] = compile(path.read_bytes(), source, "exec", dont_inherit=True, optimize=0)
        bundle = runpy.run_path(str(root / "git_alltoone/bundle.py"))
        (file := Path(self._folder.name, bundle["NAME"])).write_bytes(bundle["bundled"](modules))
        build_data["force_include"][str(file)] = f"git_alltoone/{file.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._folder.cleanup()

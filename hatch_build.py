"""Puts compiled code for every CPU level into the wheel, so that the engine starts at once."""

import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompiledCode(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        sys.path.insert(0, self.root)
        from compiler.building import CompileError, compile_in_child
        from compiler.cache import INSTALLED_CODE, SOURCE_ROOT, code_name
        from compiler.cpu import CpuLevel, buildable_levels
        from engine.resources import usable_cores
        from search.core import PROGRAM

        self._folder = tempfile.TemporaryDirectory(prefix="kingsnake-")
        folder, destination = Path(self._folder.name), INSTALLED_CODE.relative_to(SOURCE_ROOT)

        def build(level: CpuLevel) -> None:
            try:
                compile_in_child(PROGRAM, level, folder)
            except CompileError as error:  # the engine will compile on its first start instead
                self.app.display_warning(f"no stored code for {level.name}: {error}")
                return
            name = code_name(PROGRAM, level)
            build_data["force_include"][str(folder / name)] = (destination / name).as_posix()

        with ThreadPoolExecutor(usable_cores()) as pool:
            list(pool.map(build, buildable_levels()))
        # The code suits any Python, but only this system.
        platform = self.build_config.builder.get_best_matching_tag().rpartition("-")[2]
        build_data["pure_python"], build_data["tag"] = False, f"py3-none-{platform}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version != "editable":
            self._folder.cleanup()

# SPDX-License-Identifier: GPL-2.0-only
"""A scenario's Python plugins, which are loaded afresh for each run and leave nothing behind."""

from __future__ import annotations

import importlib.util
import os
import pkgutil
import sys
import traceback
from collections.abc import Sequence
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from ..errors import Error
from ..native import bindings
from . import reads, registry


class _UncachedLoader(SourceFileLoader):
    """Python's cache of bytecode misses an edit that keeps a file's size and second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class PluginScope:
    """Until it is closed, plugins can be loaded, and can import the modules beside them."""

    current: PluginScope | None = None

    def __init__(self) -> None:
        # A KeyboardInterrupt may have kept the last one from closing.
        if PluginScope.current is not None:
            PluginScope.current.close()
        self._hidden: dict[str, ModuleType] = {}
        self._folders: list[str] = []
        self._modules: set[str] = set()
        self._plugins: set[Path] = set()
        self._classes_before = dict(registry.classes)
        PluginScope.current = self
        sys.meta_path.insert(0, self)

    def close(self) -> None:
        if PluginScope.current is not self:
            return
        sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not self]
        reads.forget(self._note_read)
        for slot, cls in list(registry.classes.items()):
            if cls.__module__ in self._modules:
                registry.assign(slot, None)
        for slot, cls in self._classes_before.items():
            if slot not in registry.classes:
                registry.assign(slot, cls)
        for name in self._modules:
            sys.modules.pop(name, None)
        sys.modules.update(self._hidden)
        PluginScope.current = None

    def load(self, path: Path) -> None:
        if path in self._plugins:
            return
        if not self._plugins:
            reads.listen(self._note_read)
        self._plugins.add(path)
        if str(path.parent) not in self._folders:
            self._add_folder(path.parent)
        name = f"ns3dml_plugin_{len(self._plugins)}"
        loader = _UncachedLoader(name, str(path))
        spec = ModuleSpec(name, loader, origin=str(path))
        spec.has_location = True
        self._modules.add(name)
        sys.modules[name] = importlib.util.module_from_spec(spec)
        before = dict(registry.classes)
        loader.exec_module(sys.modules[name])
        for slot, earlier in before.items():
            later = registry.classes.get(slot, object)
            if earlier.__module__ in self._modules and _locate(earlier) != _locate(later):
                raise Error(f"the {slot.role} name '{slot.name}' is taken by an earlier plugin")

    def _note_read(self, name: str) -> None:
        """The results get a copy of each file that a plugin reads from its own folder."""
        path = name.removeprefix(reads.FILE)
        if path == name or path.startswith(reads.INSTALLED):
            return
        frames = traceback.walk_stack(sys._getframe())
        if not any(frame.f_globals.get("__name__") in self._modules for frame, _ in frames):
            return
        file = Path(os.path.normpath(path))
        for plugin in self._plugins:
            if file.is_relative_to(plugin.parent):
                # Hidden files are a user's settings and keys, which must not be published.
                parts = file.relative_to(plugin.parent).parts
                if not any(part.startswith(".") for part in parts):
                    bindings.note_plugin_file(os.fsencode(plugin), os.fsencode(file))

    def _add_folder(self, folder: Path) -> None:
        """Python would hand out a module that it has already, from whichever folder."""
        importlib.invalidate_caches()
        names = {module.name for module in pkgutil.iter_modules([str(folder)])}
        names -= {*sys.stdlib_module_names, "ns3dml", "__main__"}
        if shared := names & self._modules:
            raise _describe_clash(min(shared))
        loaded = {name: it for name, it in sys.modules.items() if name.partition(".")[0] in names}
        # Compiled code cannot be loaded twice.
        compiled = {name.partition(".")[0] for name, it in loaded.items() if _is_compiled(it)}
        for name in loaded:
            if name.partition(".")[0] not in compiled:
                self._hidden[name] = sys.modules.pop(name)
        self._folders.append(str(folder))

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """The import system asks this first."""
        package = name.rpartition(".")[0]
        if name in sys.stdlib_module_names or (package and package not in self._modules):
            return None
        for folder in [] if package else self._folders:
            reads.note(reads.MODULE + os.path.join(folder, name))
        spec = PathFinder.find_spec(name, path or self._folders)
        # A folder without __init__.py counts last, as it does on sys.path.
        if spec is None or (spec.loader is None and not package and _is_installed(name, self)):
            return None
        found = (PathFinder.find_spec(name, [folder]) for folder in self._folders)
        if not package and sum(bool(each and each.loader) for each in found) > 1:
            raise _describe_clash(name)
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = _UncachedLoader(name, spec.loader.path)
        self._modules.add(name)
        return spec


def _describe_clash(module: str) -> Error:
    return Error(f"the folders of two plugins each hold a module '{module}'; rename one")


def _is_compiled(module: ModuleType) -> bool:
    return isinstance(getattr(module, "__loader__", None), ExtensionFileLoader)


def _is_installed(name: str, scope: PluginScope) -> bool:
    specs = (finder.find_spec(name, None) for finder in sys.meta_path if finder is not scope)
    return any(spec and spec.loader for spec in specs)


def _locate(cls: type) -> tuple[str | None, str]:
    """The same for a plugin that another plugin imports too."""
    return getattr(sys.modules.get(cls.__module__), "__file__", None), cls.__qualname__


def describe_failure(error: BaseException, path: Path) -> str:
    """With the last line that it passed of the user's code, which lies beside `path`."""
    frames = traceback.extract_tb(error.__traceback__)
    near = [frame for frame in frames if Path(frame.filename).parent == path.resolve().parent]
    place = f"{Path(near[-1].filename).name}:{near[-1].lineno}: " if near else ""
    return place + (str(error) if isinstance(error, Error) else f"{type(error).__name__}: {error}")


def load(given: bytes) -> None:
    """The core calls this for each plugin that ends in `.py`."""
    path = Path(os.fsdecode(given)).resolve()
    if PluginScope.current is None:
        raise Error("a plugin is loaded by the scenario that names it")
    try:
        PluginScope.current.load(path)
    except (Exception, SystemExit) as error:
        cause = describe_failure(error, path)
        raise Error(f"cannot load '{os.fsdecode(given)}': {cause}") from error

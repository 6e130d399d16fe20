# SPDX-License-Identifier: GPL-2.0-only
"""Makes Python classes known to scenarios by name."""

import functools
import inspect
import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from ..errors import Error
from ..native import bindings
from .adapters import CompressorAdapter, ControlAdapter, InterferenceAdapter, PolicyAdapter
from .compressor import Compressor
from .congestion import CongestionControl
from .interference import InterferenceModel
from .parameters import Parameter, find_parameters
from .policies import PlacementPolicy, PriorityPolicy, QueuePolicy

_Class = TypeVar("_Class", bound=type)


class _Role(NamedTuple):
    base: type
    # A name in a family is one ns-3 TypeId, `family::name`.
    family: str


class Slot(NamedTuple):
    role: str
    name: str

    @property
    def type_name(self) -> str:
        return f"{_ROLES[self.role].family}::{self.name}"


_ROLES = {
    "queue": _Role(QueuePolicy, "policy"),
    "placement": _Role(PlacementPolicy, "policy"),
    "priority": _Role(PriorityPolicy, "policy"),
    "compressor": _Role(Compressor, "compressor"),
    "interference": _Role(InterferenceModel, "interference"),
    "cc": _Role(CongestionControl, "cc"),
}
_ADAPTERS = {
    "policy": PolicyAdapter,
    "compressor": CompressorAdapter,
    "interference": InterferenceAdapter,
    "cc": ControlAdapter,
}
_KEYS_OF_EVERY_COMPRESSOR = {"kind", "valuebytes", "densepull", "speed"}

classes: dict[Slot, type] = {}


def register(name: str) -> Callable[[_Class], _Class]:
    """A class decorator: makes a policy, an algorithm or an interference model known as `name`.

    An earlier definition of the class, or one with that name in one of its roles, is forgotten.
    """
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z0-9][\w-]*", name, re.ASCII):
        raise Error('register takes a name of letters, digits, - and _: @register("mine")')

    def decorate(cls: _Class) -> _Class:
        slots = _find_slots(cls, name)
        replaced = [classes[slot] for slot in slots if slot in classes]
        for slot, earlier in list(classes.items()):
            if slot.name == name and (earlier in replaced or repr(earlier) == repr(cls)):
                assign(slot, None)
        for slot in slots:
            assign(slot, cls)
        return cls

    return decorate


def _find_slots(cls: type, name: str) -> list[Slot]:
    slots = [Slot(key, name) for key, role in _ROLES.items() if issubclass(cls, role.base)]
    if not slots:
        bases = ", ".join(role.base.__name__ for role in _ROLES.values())
        raise Error(f"{cls.__name__} must derive from one of {bases}")
    if inspect.isabstract(cls):
        missing = ", ".join(sorted(vars(cls)["__abstractmethods__"]))
        raise Error(f"{cls.__name__} lacks {missing}")
    for parameter in find_parameters(cls) if issubclass(cls, Compressor) else ():
        if parameter.replace("_", "").lower() in _KEYS_OF_EVERY_COMPRESSOR:
            raise Error(f"{cls.__name__}: every compressor has '{parameter}'; choose another name")
    # In any role of the family, since `scheduler: NAME` fills them all.
    families = {_ROLES[slot.role].family for slot in slots}
    for key, role in _ROLES.items():
        is_taken = Slot(key, name) not in classes and bindings.is_users_name(key, name)
        if role.family in families and is_taken:
            raise Error(f"the {key} name '{name}' is taken by a C++ class")
    return slots


def assign(slot: Slot, cls: type | None) -> None:
    """Gives the name to `cls`, or with None frees it."""
    if cls is None:
        bindings.remove_name(slot.role, slot.name, slot.type_name)
        del classes[slot]
        return
    help_texts = {
        name: f"Takes {parameter.takes}. Default: {parameter.default}."
        for name, parameter in find_parameters(cls).items()
    }
    bindings.add_name(slot.role, slot.name, slot.type_name, help_texts)
    classes[slot] = cls


# The core calls what follows.


def _find_parameter(type_name: str, name: str) -> list[Parameter]:
    found = (find_parameters(cls) for slot, cls in classes.items() if slot.type_name == type_name)
    return [parameters[name] for parameters in found if name in parameters]


def accepts(type_name: str, name: str, text: str) -> bool:
    try:
        return bool([parameter.parse(text) for parameter in _find_parameter(type_name, name)])
    except ValueError:
        return False


def describe(type_name: str, name: str) -> str:
    found = _find_parameter(type_name, name)
    return found[0].takes if found else "nothing, since no class has this parameter now"


def create_adapter(type_name: str, settings: dict[str, str]) -> object:
    family, _, name = type_name.partition("::")
    by_role = {slot.role: cls for slot, cls in classes.items() if slot.type_name == type_name}

    # A class that fills several roles is one object.
    @functools.cache
    def instantiate(cls: type) -> Any:
        parameters = find_parameters(cls) if settings else {}
        given = parameters.keys() & settings.keys()
        return cls(**{key: parameters[key].parse(settings[key]) for key in given})

    def get_object(role: str) -> Any:
        if role not in by_role:
            raise Error(f"no {role} is registered as '{name}'")
        return instantiate(by_role[role])

    return _ADAPTERS[family](get_object)

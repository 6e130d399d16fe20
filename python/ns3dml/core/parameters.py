# SPDX-License-Identifier: GPL-2.0-only
"""A class's parameters: the arguments of its constructor, which a scenario may set."""

import inspect
import math
import re
from collections.abc import Callable
from dataclasses import dataclass

from ..errors import Error


def _parse_flag(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise ValueError(text)
    return text.lower() == "true"


def _parse_real(text: str) -> float:
    if math.isnan(float(text)):
        raise ValueError(text)
    return float(text)


_KINDS: dict[str, tuple[Callable[[str], object], str]] = {
    "bool": (_parse_flag, "true or false"),
    "int": (int, "a whole number"),
    "float": (_parse_real, "a plain number"),
    "str": (str, "text"),
}


@dataclass(frozen=True)
class Parameter:
    parse: Callable[[str], object]
    takes: str
    default: object


def find_parameters(cls: type) -> dict[str, Parameter]:
    """Those that are a bool, int, float or str, by their annotation or else by their default."""
    parameters = {}
    for name, argument in inspect.signature(cls).parameters.items():
        if argument.kind not in (argument.POSITIONAL_OR_KEYWORD, argument.KEYWORD_ONLY):
            continue
        if argument.default is argument.empty:
            raise Error(f"{cls.__name__}: the constructor's argument '{name}' needs a default")
        # As text, since it may be given so. A type that may be None counts as the type.
        named = set(re.findall(r"\w+", inspect.formatannotation(argument.annotation)))
        named -= {"typing", "Optional", "Union", "None", "NoneType"}
        annotated = _KINDS.get(named.pop()) if len(named) == 1 else None
        kind = annotated or _KINDS.get(type(argument.default).__name__)
        if kind:
            parameters[name] = Parameter(*kind, argument.default)
    return parameters

"""Dataclasses to JSON values and back, by their fields' type hints. A new field needs no change here.

Only the hints decide what is built, so a file can never name a class or a function of its own choosing.
"""

import dataclasses
import sys
from collections.abc import Callable, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from model.arrays import Floats, Ints
from model.i18n import _
from model.limits import InputError

_ARRAY_TYPES: dict[Any, str] = {Floats: "<f8", Ints: "<i8"}


def require(condition: object, place: str) -> None:
    if not condition:
        raise InputError(_("“{place}” has an impossible value").format(place=place))


def encode(value: Any, hint: Any, keep: Callable[[np.ndarray], str]) -> Any:
    """`keep` stores an array outside the document, and returns the name to find it by."""
    origin, parts = get_origin(hint), get_args(hint)
    if value is None:
        return None
    if hint in _ARRAY_TYPES:
        return keep(np.ascontiguousarray(value, _ARRAY_TYPES[hint]))
    if origin in (Union, UnionType):
        options = _options(hint)
        if len(options) == 1:
            return encode(value, next(iter(options.values())), keep)
        return {"type": type(value).__name__.lower()} | encode(value, type(value), keep)
    if dataclasses.is_dataclass(value):
        return {name: encode(getattr(value, name), part, keep) for name, part in _fields(hint).items()}
    if origin is tuple and parts == (str, ...):  # there may be a million labels
        return list(value)
    if origin is tuple:
        return [encode(item, part, keep) for item, part in zip(value, _item_hints(hint, len(value)), strict=True)]
    if origin is Mapping:
        return {str(key): encode(item, parts[1], keep) for key, item in value.items()}
    return value if origin is Literal else hint(value)  # NumPy's scalars become Python's


def decode(value: Any, hint: Any, fetch: Callable[[str, str], np.ndarray], place: str = "") -> Any:
    """`fetch` finds an array by its name and type. `place` says where in the document this is."""
    origin, parts = get_origin(hint), get_args(hint)
    if hint in (str, bool, int, float):
        return _scalar(value, hint, place)
    if hint in _ARRAY_TYPES:
        return fetch(_scalar(value, str, place), _ARRAY_TYPES[hint])
    if origin is Literal:
        require(any(type(value) is type(part) and value == part for part in parts), place)
        return value
    if origin in (Union, UnionType):
        return None if value is None and NoneType in parts else decode(*_choose(value, hint, place), fetch, place)
    require(isinstance(value, list if origin is tuple else dict), place)
    if origin is tuple:
        if parts == (str, ...):
            require(all(type(item) is str for item in value), place)
            return tuple(value)
        hints = _item_hints(hint, len(value))
        require(len(hints) == len(value), place)
        return tuple(decode(item, hints[i], fetch, f"{place}[{i}]") for i, item in enumerate(value))
    if origin is Mapping:
        return {_key(key, parts[0], place): decode(item, parts[1], fetch, place) for key, item in value.items()}
    return _instance(value, hint, fetch, f"{place}." if place else "")


def _scalar(value: Any, hint: type, place: str) -> Any:
    if hint is float:
        require(type(value) in (int, float) and abs(value) <= sys.float_info.max, place)  # NaN fails this too
        return float(value)
    require(type(value) is hint and not (isinstance(value, int) and abs(value) >= 2**63), place)
    return value


def _key(text: str, hint: type, place: str) -> Any:
    require(hint is str or (text.isdecimal() and len(text) < 19), place)
    return hint(text)


def _choose(value: Any, union: Any, place: str) -> tuple[Any, Any]:
    """The value without its "type", and the member of the union that this names."""
    options = _options(union)
    if len(options) == 1:
        return value, next(iter(options.values()))
    require(isinstance(value, dict) and value.get("type") in list(options), f"{place}.type")
    return {name: item for name, item in value.items() if name != "type"}, options[value["type"]]


def _instance(value: dict[str, Any], kind: Any, fetch: Callable[[str, str], np.ndarray], prefix: str) -> Any:
    hints = _fields(kind)
    if unknown := sorted(value.keys() - hints.keys()):
        raise InputError(
            _("this version of Descent Lab does not know “{place}”").format(place=prefix + unknown[0][:40])
        )
    for field in dataclasses.fields(kind):
        if field.name not in value and field.default is field.default_factory is dataclasses.MISSING:
            raise InputError(_("“{place}” is missing").format(place=prefix + field.name))
    return kind(**{name: decode(item, hints[name], fetch, prefix + name) for name, item in value.items()})


@cache
def _fields(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {field.name: hints[field.name] for field in dataclasses.fields(kind)}


def _options(union: Any) -> dict[str, Any]:
    return {part.__name__.lower(): part for part in get_args(union) if part is not NoneType}


def _item_hints(hint: Any, count: int) -> tuple[Any, ...]:
    parts = get_args(hint)
    return parts[:1] * count if parts[-1] is ... else parts

"""Copies nested data with a change to each part."""

from collections.abc import Mapping

import attrs


def rebuilt(thing, change):
    """`change` applied to everything inside, and then to the thing itself."""
    if attrs.has(type(thing)):
        fields = attrs.fields(type(thing))
        thing = type(thing)(**{f.alias: rebuilt(getattr(thing, f.name), change) for f in fields})
    elif isinstance(thing, Mapping):
        thing = {rebuilt(key, change): rebuilt(value, change) for key, value in thing.items()}
    elif isinstance(thing, tuple | list | frozenset):
        make = getattr(thing, "_make", type(thing))
        thing = make(rebuilt(item, change) for item in thing)
    return change(thing)

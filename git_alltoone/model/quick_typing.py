"""Stand-ins for four names of `typing`, which are quick to import. Type checkers see the real names.

Importing the real module, and running the `eval` behind each of its named tuples, adds 17% to the CPU time of
`resume` (the median of 40 alternating runs, with Python 3.11 on Linux).

Every package that `resume`, the write verbs or the driver load takes these names from here, in all of its
modules. ruff holds that rule, and pyproject.toml lists the other packages, which use `typing`.
"""

TYPE_CHECKING = False

__all__ = ["TYPE_CHECKING", "Any", "NamedTuple", "TypeVar"]

if TYPE_CHECKING:
    from typing import Any, NamedTuple, TypeVar  # noqa: TID251
else:
    from collections import _tuplegetter  # What the real ones read their fields with.

    Any = object

    def TypeVar(name: str, *constraints: object) -> type:
        return object

    class NamedTuple(tuple):
        def __init_subclass__(cls) -> None:
            cls._fields = tuple(cls.__annotations__)
            cls._field_defaults = {name: vars(cls)[name] for name in cls._fields if name in vars(cls)}
            for place, name in enumerate(cls._fields):
                setattr(cls, name, _tuplegetter(place, None))
            defaults = tuple(cls._field_defaults.values())
            cls._rest = {
                len(cls._fields) - len(defaults) + at: defaults[at:] for at in range(len(defaults) + 1)
            }

        def __new__(cls, *values: object, **named: object) -> tuple:
            if not named and len(values) in cls._rest:
                return tuple.__new__(cls, values + cls._rest[len(values)])
            defaults, rest = cls._field_defaults, cls._fields[len(values) :]
            values += tuple([named.pop(name) if name in named else defaults[name] for name in rest])
            if named or len(values) != len(cls._fields):
                raise TypeError(f"{cls.__name__} takes {', '.join(cls._fields)}")
            return tuple.__new__(cls, values)

        _make = classmethod(tuple.__new__)

        def _replace(self, **changes: object) -> tuple:
            new = tuple.__new__(type(self), map(changes.pop, self._fields, self))
            if changes:
                raise TypeError(f"{type(self).__name__} takes {', '.join(self._fields)}")
            return new

        def _asdict(self) -> dict[str, object]:
            return dict(zip(self._fields, self, strict=True))

        def __getnewargs__(self) -> tuple:
            return tuple(self)

        def __repr__(self) -> str:
            return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in self._asdict().items())})"

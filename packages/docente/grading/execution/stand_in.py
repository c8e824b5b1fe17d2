"""What a check holds in place of an object that lives in the student's process."""

from collections.abc import Callable, Iterator
from typing import Any, Protocol

import numpy as np

BINARY = "eq ne lt le gt ge add sub mul matmul truediv floordiv mod pow and or xor lshift rshift"
OTHERS = "neg pos abs invert round int float contains next reversed setitem delitem enter exit"


class Line(Protocol):
    """The way to the student's process."""

    # The check has done something that only the object itself could answer.
    is_blurred: bool

    def ask(self, action: str, *arguments: Any) -> Any: ...


class StandIn:
    """Forwards calls and attributes. Comparisons are never forwarded: an object could lie."""

    _line: Line
    _number: int

    def __init__(self, line: Line, number: int) -> None:
        self.__dict__.update(_line=line, _number=number)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            self._line.is_blurred = True
            raise AttributeError(name)
        return self._line.ask("getattr", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._line.ask("setattr", self, name, value)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._line.ask("call", self, args, kwargs)

    def _run_beside(self, function: Callable[..., Any], *args: Any) -> Any:
        """Calls a function of `corso` on this object, in the student's process."""
        return self._line.ask("call", function, (self, *args), {})

    def __getitem__(self, key: Any) -> Any:
        return self._line.ask("getitem", self, key)

    def __iter__(self) -> Iterator[Any]:
        iterator = self._line.ask("iter", self)
        while item := self._line.ask("next", iterator):
            yield item[0]

    def __len__(self) -> int:
        return self._line.ask("len", self)

    def __bool__(self) -> bool:
        return self._line.ask("bool", self)

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        array = self._line.ask("array", self)
        if type(array) is not np.ndarray or array.dtype == object:
            raise TypeError("l'oggetto non contiene numeri")
        return np.asarray(array, dtype)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """isinstance asks for this when the type alone does not say yes."""
        self._line.is_blurred = True
        return StandIn

    def __repr__(self) -> str:
        self._line.is_blurred = True
        return "<un oggetto del tuo codice>"

    def __hash__(self) -> int:
        self._line.is_blurred = True
        return self._number


def _declined(self: StandIn, *_: Any) -> Any:
    self._line.is_blurred = True
    return NotImplemented


def _refused(self: StandIn, *_: Any) -> Any:
    self._line.is_blurred = True
    raise TypeError("l'oggetto non è un valore")


for _name in BINARY.split():
    setattr(StandIn, f"__{_name}__", _declined)
    setattr(StandIn, f"__r{_name}__", _declined)
for _name in OTHERS.split():
    setattr(StandIn, f"__{_name}__", _refused)

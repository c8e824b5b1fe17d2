"""What a check holds in place of an object that lives in the student's process."""

import builtins
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..lesson import Lesson

Ask = Callable[..., Any]


class StandIn:
    """Forwards calls and attributes. Comparisons are never forwarded: the judge makes them."""

    def __init__(self, ask: Ask, number: int) -> None:
        self.__dict__.update(_ask=ask, _number=number)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self._ask("getattr", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._ask("setattr", self, name, value)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._ask("call", self, args, kwargs)

    def _run_beside(self, function: Callable[..., Any], *args: Any) -> Any:
        """Calls a function of `corso` on this object, in the student's process."""
        return self._ask("call", function, (self, *args), {})

    def __getitem__(self, key: Any) -> Any:
        return self._ask("getitem", self, key)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._ask("list", self))

    def __len__(self) -> int:
        return self._ask("len", self)

    def __bool__(self) -> bool:
        return self._ask("bool", self)

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        array = self._ask("array", self)
        if not isinstance(array, np.ndarray) or array.dtype == object:
            raise TypeError("l'oggetto non contiene numeri")
        return np.asarray(array, dtype)

    def __repr__(self) -> str:
        return "<un oggetto del tuo codice>"


class Namespace(dict[str, Any]):
    """A check's globals: a name that it does not define is looked up in the student's."""

    def __init__(self, ask: Ask, lesson: Lesson) -> None:
        super().__init__(__name__="__main__")
        self.ask, self.lesson = ask, lesson

    def __missing__(self, name: str) -> Any:
        if hasattr(builtins, name):
            raise KeyError(name)
        # A check that forgets to import numpy gets the judge's, not one that a student patched.
        if name in self.lesson.imported_names:
            imported: dict[str, Any] = {}
            exec("\n".join(self.lesson.imports), imported)
            return imported[name]
        return self.ask("lookup", name)

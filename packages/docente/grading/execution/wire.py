"""How values travel from the student's process to the judge: as JSON, never as a pickle.

The bytes of any arrays follow the JSON, after a zero.
"""

import json
import pickle
import zlib
from collections.abc import Callable, KeysView, ValuesView
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

RAW_KINDS = "biufcmMU"
SCALARS = (type(None), bool, int, float, str)
PLAIN = (*SCALARS, complex, bytes, list, tuple, set, frozenset, dict, np.ndarray)
TABLES = (pd.DataFrame, pd.Series, pd.Index)
MUTABLE = (list, dict, set, np.ndarray, pd.DataFrame, pd.Series)


def dumps(value: Any, refer: Callable[[Any], int], blurred: Callable[[], None]) -> bytes:
    """Whatever is not data stays behind, and travels as the number that `refer` gives it.

    Data of a special type arrives as the nearest plain one, and `blurred` is told.
    """
    blocks = bytearray()

    def plain(item: Any) -> Any:
        if type(item) in (type(None), bool, float, str):
            return item
        tagged = nearest(item)
        is_reference = type(tagged) is dict and "reference" in tagged
        if not (type(item) in PLAIN or is_reference or _survives(item, tagged, blocks)):
            blurred()
        return tagged

    def nearest(item: Any) -> Any:
        if isinstance(item, np.ndarray) and item.dtype.kind in RAW_KINDS:
            start = len(blocks)
            blocks.extend(np.asarray(item).tobytes())
            return {"numbers": [start, len(blocks), item.dtype.str, item.shape]}
        if isinstance(item, np.generic) and item.dtype.kind in RAW_KINDS and item.itemsize:
            return {"scalar": [plain(np.asarray(item))]}
        if isinstance(item, int) and item.bit_length() > 64:
            return {"integer": [hex(item)]}
        if isinstance(item, SCALARS):
            return item
        if isinstance(item, Decimal | Fraction):
            return float(item)
        if isinstance(item, list | range | KeysView | ValuesView):
            return [plain(each) for each in item]
        for kind in (tuple, set, frozenset, bytes):
            if isinstance(item, kind):
                return {kind.__name__: plain(list(item))}
        if isinstance(item, dict):
            return {"dict": plain(list(item.items()))}
        if isinstance(item, complex):
            return {"complex": [item.real, item.imag]}
        if isinstance(item, pd.DataFrame):
            columns = [column.to_numpy() for _, column in item.items()]
            return {"table": plain([columns, item.index, item.columns])}
        if isinstance(item, pd.Series):
            return {"series": plain([item.to_numpy(), item.index, item.name])}
        if isinstance(item, pd.Index):
            return {"index": plain([item.tolist(), list(item.names)])}
        if isinstance(item, np.ndarray):
            return {"objects": [plain(np.asarray(item).ravel().tolist()), item.shape]}
        return {"reference": [refer(item)]}

    return b"\0".join([json.dumps(plain(value)).encode(), blocks])


def _survives(item: Any, tagged: Any, blocks: bytearray) -> bool:
    """Whether a NumPy scalar or a table comes out as it went in, column types included."""
    if type(item) not in (*TABLES, pd.RangeIndex):
        return isinstance(item, np.generic)
    back = _read(json.dumps(tagged).encode(), blocks, lambda _: None)
    kinds = [
        str(getattr(each, "dtypes", None) if each.ndim > 1 else each.dtype) for each in (item, back)
    ]
    return item.equals(back) and kinds[0] == kinds[1]


def loads(data: bytes, stand_in: Callable[[int], Any]) -> Any:
    text, _, blocks = data.partition(b"\0")
    return _read(text, blocks, stand_in)


def _read(text: bytes, blocks: bytes | bytearray, stand_in: Callable[[int], Any]) -> Any:
    unread = len(blocks)

    def numbers(start: int, end: int, dtype: str, shape: list[int]) -> np.ndarray:
        nonlocal unread
        block = memoryview(blocks)[start:end]
        # A short message that names the same bytes many times must not fill the judge's memory.
        unread -= len(block)
        if unread < 0 or np.dtype(dtype).kind not in RAW_KINDS:
            raise ValueError(dtype)
        return np.frombuffer(block, dtype).reshape(shape).copy()

    readers: dict[str, Any] = {
        "scalar": lambda array: array[()],
        "integer": lambda digits: int(digits, 16),
        "tuple": lambda *items: items,
        "set": lambda *items: set(items),
        "frozenset": lambda *items: frozenset(items),
        "bytes": lambda *items: bytes(items),
        "dict": lambda *pairs: dict(pairs),
        "complex": complex,
        "table": _table,
        "series": lambda values, index, name: pd.Series(values, index, name=name),
        "index": lambda values, names: pd.Index(values).set_names(names),
        "numbers": numbers,
        "objects": lambda items, shape: np.fromiter(items, object).reshape(shape),
        "reference": stand_in,
    }

    def read(tagged: dict[str, list[Any]]) -> Any:
        ((kind, parts),) = tagged.items()
        return readers[kind](*parts)

    return json.loads(text, object_hook=read)


def _table(columns: list[np.ndarray], index: pd.Index, names: pd.Index) -> pd.DataFrame:
    return pd.DataFrame(dict(enumerate(columns)), index).set_axis(names, axis=1)


def overwrite(original: Any, changed: Any) -> None:
    """Does to the judge's argument what the student's code did to its copy."""
    if isinstance(original, np.ndarray):
        if original.shape != changed.shape:
            original.resize(changed.shape, refcheck=False)
        np.copyto(original, changed)
    elif isinstance(original, MUTABLE):
        if isinstance(original, dict):
            original.clear()
        kind: Any = type(original)
        kind.__init__(original, changed)


def state(value: Any) -> int | None:
    """Changes when the value does."""
    try:
        if type(value) is np.ndarray and value.dtype.kind in RAW_KINDS:
            return zlib.crc32(value.tobytes()) + hash(value.shape)
        return zlib.crc32(pickle.dumps(value))
    except Exception:
        return None


class Copies:
    """Values that have a twin in the other process, where one kernel would have a single one."""

    def __init__(self) -> None:
        self.known: dict[int, tuple[Any, int | None]] = {}

    def add(self, *values: Any) -> None:
        for value in values:
            if type(value) is tuple:
                self.add(*value)
            elif issubclass(type(value), MUTABLE) and id(value) not in self.known:
                self.known[id(value)] = value, state(value)

    def have_changed(self) -> bool:
        known, self.known = self.known, {}
        return any(state(value) != before for value, before in known.values())

"""How values travel from the student's process to the judge: as JSON, never as a pickle."""

import base64
import json
from collections.abc import Callable, KeysView, ValuesView
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

NUMERIC = "biufc"


def dumps(value: Any, refer: Callable[[Any], int]) -> bytes:
    """Whatever is not plain data stays behind, and travels as the number `refer` gives it."""

    def plain(item: Any) -> Any:
        if isinstance(item, np.generic):
            item = item.item()
        if item is None or isinstance(item, bool | int | float | str):
            return item
        if isinstance(item, Decimal | Fraction):
            return float(item)
        if isinstance(item, list | range | KeysView | ValuesView):
            return [plain(each) for each in item]
        if isinstance(item, tuple):
            return {"tuple": plain(list(item))}
        if isinstance(item, set | frozenset):
            return {"set": plain(list(item))}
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
        if isinstance(item, np.ndarray) and item.dtype.kind in NUMERIC:
            data = base64.b64encode(np.asarray(item).tobytes()).decode()
            return {"numbers": [data, item.dtype.str, item.shape]}
        if isinstance(item, np.ndarray):
            return {"objects": [plain(np.asarray(item).ravel().tolist()), item.shape]}
        return {"reference": [refer(item)]}

    return json.dumps(plain(value)).encode()


def loads(data: bytes, stand_in: Callable[[int], Any]) -> Any:
    readers: dict[str, Any] = {
        "tuple": lambda *items: items,
        "set": lambda *items: set(items),
        "dict": lambda *pairs: dict(pairs),
        "complex": complex,
        "table": _table,
        "series": lambda values, index, name: pd.Series(values, index, name=name),
        "index": lambda values, names: pd.Index(values).set_names(names),
        "numbers": _numbers,
        "objects": lambda items, shape: np.fromiter(items, object).reshape(shape),
        "reference": stand_in,
    }

    def read(tagged: dict[str, list[Any]]) -> Any:
        ((kind, parts),) = tagged.items()
        return readers[kind](*parts)

    return json.loads(data, object_hook=read)


def _numbers(data: str, dtype: str, shape: list[int]) -> np.ndarray:
    if np.dtype(dtype).kind not in NUMERIC:
        raise ValueError(dtype)
    return np.frombuffer(base64.b64decode(data), dtype).reshape(shape).copy()


def _table(columns: list[np.ndarray], index: pd.Index, names: pd.Index) -> pd.DataFrame:
    return pd.DataFrame(dict(enumerate(columns)), index).set_axis(names, axis=1)
